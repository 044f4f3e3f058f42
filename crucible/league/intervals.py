"""Ratios and their contrasts over shared seeds, with errors from the jackknife.

For a plain mean this is the paired t interval. For a ratio, such as HP lost a decision, it allows
for the decisions of one run being alike.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

POWER = 0.8
FEWEST_ALIKE = 5  # So many seeds that all agree are beyond chance at 5%, by the sign test.

_NO_SPREAD = 1e-9

Pairs = Sequence[tuple[float, float]]
"""A numerator and a denominator for each seed."""


@dataclass(frozen=True)
class Found:
    """With too little to go by, `error` is None."""

    value: float
    error: float | None
    count: int

    def interval(self, level: float) -> tuple[float, float] | tuple[None, None]:
        from scipy.special import stdtrit  # Slow to import.

        if self.error is None:
            return None, None
        reach = float(stdtrit(self.count - 1, (1 + level) / 2)) * self.error
        return round(self.value - reach, 6), round(self.value + reach, 6)

    def count_to_clear(self, bound: float, level: float) -> int | None:
        """How many seeds would likely put the interval to one side, if the value is the truth."""
        if self.error is None or abs(self.value - bound) < _NO_SPREAD:
            return None
        sureness = NormalDist().inv_cdf((1 + level) / 2)
        errors = sureness + NormalDist().inv_cdf(POWER)
        count = self.count * (errors * self.error / (self.value - bound)) ** 2
        return max(math.ceil(count + sureness**2 / 2), self.count + 1)  # Guenther's, for the t.


def contrast(terms: Sequence[tuple[int, Pairs]]) -> Found | None:
    """The sum of ratios, each with a sign. Their seeds are the same, and in the same order."""
    count, value = len(terms[0][1]), 0.0
    without_each = np.zeros(count)
    for sign, pairs in terms:
        above, below = np.array(pairs, float).reshape(-1, 2).T
        top, bottom = math.fsum(above), math.fsum(below)
        if bottom == 0:
            return None
        value += sign * top / bottom
        with np.errstate(all="ignore"):
            without_each += sign * (top - above) / (bottom - below)
    if count < 2 or not np.isfinite(without_each).all():
        return Found(round(value, 6), None, count)
    mean = math.fsum(without_each) / count
    error = math.sqrt((count - 1) / count * math.fsum((without_each - mean) ** 2))
    if error < _NO_SPREAD:
        return Found(round(value, 6), 0.0 if count >= FEWEST_ALIKE else None, count)
    return Found(round(value, 6), error, count)
