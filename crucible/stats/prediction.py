"""A win rate against Teams that are known only roughly, from battles against guesses at them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from crucible.stats.rates import Estimate, exact_bounds
from crucible.stats.sequential import ALPHA, PLAIN_Z

_QUANTILES = (np.arange(200) + 0.5) / 200


@dataclass(frozen=True)
class Guessed:
    """The scores against one Team, in equal runs against each of so many `guesses` at its sets.

    A Team that is known has one guess.
    """

    scores: Sequence[float]
    guesses: int = 1
    weight: float = 1.0
    effective: float | None = None  # The battles that the scores are worth, if that is fewer.


def predicted(opponents: Sequence[Guessed]) -> Estimate:
    """The weighted win rate, with a 95% interval for that against the true Teams.

    The dice's part is exact, for the effective number of battles. The other part takes each true
    Team for one more guess, so more battles do not shrink it.
    """
    total = math.fsum(each.weight for each in opponents)
    met = [each for each in opponents if each.scores]
    if not met:
        return Estimate(0.5, 0.0, 1.0)
    weights = np.array([each.weight for each in met])
    shares = weights / weights.sum()
    counts = np.array([each.effective or len(each.scores) for each in met])
    rate = min(math.fsum(shares * [np.mean(each.scores) for each in met]), 1.0)
    effective = 1 / math.fsum(shares**2 / counts)
    low, high = exact_bounds(rate * effective, effective, ALPHA / 2)
    doubts = _doubts(met) / weights.sum() ** 2
    low, high = rate - _widened(rate - low, doubts), rate + _widened(high - rate, doubts)
    unknown = 1 - math.fsum(weights) / total  # Against these, every battle failed.
    return Estimate(rate, max(low - unknown, 0.0), min(high + unknown, 1.0))


def _doubts(opponents: Sequence[Guessed]) -> NDArray[np.float64]:
    """Equally likely values of the variance that their true sets add to a weighted sum of rates.

    It is the spread of the guesses' win rates, less the dice's part in that. A few guesses tell it
    only roughly, so these are the quantiles of its generalised pivot. One way of guessing can err
    alike for every Team, so it is averaged over them, and does not shrink with their number.
    """
    from scipy.special import chdtri  # Slow to import.

    rows = []
    for each in opponents:
        if (count := min(each.guesses, len(each.scores) // 2)) > 1:
            runs = np.array_split(np.array(each.scores), count)
            spread = np.var([run.mean() for run in runs], ddof=1)
            dice = np.mean([run.var(ddof=1) / len(run) for run in runs])
            rows.append((each.weight, count, spread, dice))
    if not rows:
        return np.zeros(1)
    weights, counts, spreads, of_dice = np.array(rows).T
    freedom = weights.sum() ** 2 / math.fsum(weights**2 / (counts - 1))  # Satterthwaite's.
    parts = weights.sum() * weights * (1 + 1 / counts)
    spread = math.fsum(parts * spreads) * freedom / chdtri(freedom, _QUANTILES)
    return np.asarray(np.maximum(spread - math.fsum(parts * of_dice), 0))


def _widened(margin: float, doubts: NDArray[np.float64]) -> float:
    """The 95% margin of an error that has the dice's `margin`, and any one of those variances."""
    from scipy.optimize import brentq  # Slow to import.
    from scipy.special import ndtr

    if not (margin and doubts.any()):
        return margin
    errors = np.sqrt((margin / PLAIN_Z) ** 2 + doubts)
    return float(brentq(lambda end: ndtr(-end / errors).mean() - ALPHA / 2, 0, 2 * errors.max()))
