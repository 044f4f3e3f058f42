"""The differences that choices make: contrasts over shared seeds, and the effects of treatments.

A contrast of ratios has its error from the jackknife. For a plain mean this is the paired t
interval. For a ratio, such as HP lost a decision, it allows for the decisions of one run being
alike. A count of successes has Wilson's interval.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from crucible.stats import rates
from crucible.stats.sequential import ALPHA

POWER = 0.8

_NO_SPREAD = 1e-9

Matrix = NDArray[np.float64]
Pairs = Sequence[tuple[float, float]]
"""A numerator and a denominator for each seed."""


@dataclass(frozen=True)
class Ratio:
    """With too little to go by, `error` is None. `extremes` are what one seed might give."""

    value: float
    error: float | None
    count: int
    extremes: tuple[float, float]
    is_tally: bool = False

    def interval(self, level: float) -> tuple[float, float] | tuple[None, None]:
        from scipy.special import stdtrit  # Slow to import.

        if self.is_tally:
            rate = rates.wilson(self.value, self.count, level)
            return round(rate.low, 6), round(rate.high, 6)
        if self.error is None:
            return None, None
        if self.error == 0:  # Every seed agreed, yet so many might not, and be at either extreme.
            unseen = rates.wilson(0, self.count, level).high
            low, high = (self.value + unseen * (end - self.value) for end in self.extremes)
            return round(low, 6), round(high, 6)
        reach = float(stdtrit(self.count - 1, (1 + level) / 2)) * self.error
        return round(self.value - reach, 6), round(self.value + reach, 6)

    def count_to_clear(self, bound: float, level: float) -> int | None:
        """How many seeds would likely put the interval to one side, if the value is the truth."""
        if self.error is None or abs(self.value - bound) < _NO_SPREAD:
            return None
        sureness = NormalDist().inv_cdf((1 + level) / 2)
        if self.error == 0:
            end = self.extremes[bound > self.value]
            count = sureness**2 * (end - bound) / (bound - self.value)
        else:
            errors = sureness + NormalDist().inv_cdf(POWER)
            count = self.count * (errors * self.error / (self.value - bound)) ** 2
            count += sureness**2 / 2  # Guenther's, for the t.
        return max(math.ceil(count), self.count + 1)


def contrast(terms: Sequence[tuple[int, Pairs]], most: float = math.inf) -> Ratio | None:
    """The sum of ratios, each with a sign. Their seeds are the same, and in the same order.

    A ratio runs from 0 to `most`. With no such limit, the greatest that was seen stands in.
    """
    count, value, greatest = len(terms[0][1]), 0.0, 1.0
    without_each = np.zeros(count)
    for sign, pairs in terms:
        above, below = np.array(pairs, float).reshape(-1, 2).T
        top, bottom = math.fsum(above), math.fsum(below)
        if bottom == 0:
            return None
        value += sign * top / bottom
        greatest = max(greatest, float((above / np.maximum(below, 1)).max()))
        with np.errstate(all="ignore"):
            without_each += sign * (top - above) / (bottom - below)
    span = most if math.isfinite(most) else greatest
    gains = sum(sign > 0 for sign, _ in terms)
    extremes = (gains - len(terms)) * span, gains * span
    is_tally = most == len(terms) == 1 and {*terms[0][1]} <= {(0, 1), (1, 1)}
    return Ratio(round(value, 6), _jackknife(without_each), count, extremes, is_tally)


def _jackknife(without_each: Matrix) -> float | None:
    count = len(without_each)
    if count < 2 or not np.isfinite(without_each).all():
        return None
    mean = math.fsum(without_each) / count
    error = math.sqrt((count - 1) / count * math.fsum((without_each - mean) ** 2))
    return error if error > _NO_SPREAD else 0.0


class Effect(NamedTuple):
    mean: float
    margin: float  # Of its 95% interval. It is infinite if the rows were too few to tell.


def effects(treatments: Matrix, outcomes: Matrix, blocks: Sequence[int]) -> list[Effect]:
    """Of each column of `treatments`, which were given at random, within each block of rows.

    If every row has exactly one treatment, each effect is against their mean. An outcome that is
    NaN is left out. The errors are White's, which allow for a treatment that changes the variance,
    or the ordinary ones where those are larger, since White's run small on few rows.
    """
    import pandas as pd  # These are slow to import.
    from scipy.linalg import orth
    from scipy.special import stdtrit
    from statsmodels.regression.linear_model import OLS

    count = treatments.shape[1]
    rows = pd.DataFrame(np.column_stack([treatments, outcomes]), index=[*blocks]).dropna()
    within = (rows - rows.groupby(level=0).transform("mean")).to_numpy()
    given, outcome = within[:, :-1], within[:, -1]
    means, variances = np.zeros(count), np.zeros(count)
    freedom = len(rows) - rows.index.nunique() - count
    if given.any():
        # Treatments may add up to a constant, so fit only the mixes of them that do vary.
        mixes = orth(given.T, rcond=1e-9)
        model = OLS(outcome, given @ mixes, hasconst=False)
        model.df_resid = max(freedom, 1)
        fit = model.fit()
        white, ordinary = (
            np.diag(mixes @ cov @ mixes.T) for cov in (fit.cov_HC1, fit.cov_params())
        )
        means, variances = mixes @ fit.params, np.maximum(white, ordinary)
    margins = np.full(count, math.inf)
    if freedom > 0:
        margins = stdtrit(freedom, 1 - ALPHA / 2) * np.sqrt(variances)
    # Rounded, so that the last bits of a linear algebra library change no result. Adding 0.0
    # makes -0.0 plain zero, for the same reason.
    return [Effect(*map(float, pair)) for pair in np.round([means, margins], 6).T + 0.0]
