"""Arithmetic on odds that is the same on every machine, as `math.exp` and `sum` are not."""

import math
from typing import Final

from mypy_extensions import i64, u64

from crucible.dex.scramble import GOLDEN, MASK, scrambled

# Its quantiles, rounded so that they are the same on every machine.
_GUMBEL: Final = [round(-64.0 * math.log(-math.log((at + 0.5) / 256))) / 64.0 for at in range(256)]


def gumbel(seed: u64, number: i64) -> float:
    """Add one to each score, and the highest is a draw from their softmax."""
    return _GUMBEL[i64(scrambled((seed + u64(number + 1) * GOLDEN) & MASK) >> 56)]


def exp(power: float) -> float:
    """To about one part in a million, for a power that is not far from 0."""
    small = max(power, -40.0) / 1024.0
    result = 1.0 + small * (1.0 + small * (0.5 + small / 6.0))
    for _ in range(10):
        result *= result
    return result


def chance_from(log_odds: float) -> float:
    return 1.0 / (1.0 + exp(-log_odds))


def softmax(scores: list[float]) -> list[float]:
    best = max(scores)
    odds = [exp(score - best) for score in scores]
    whole = total(odds)
    return [each / whole for each in odds]


def total(values: list[float]) -> float:
    whole = 0.0
    for value in values:
        whole += value
    return whole


def index_at(odds: list[float], point: float) -> i64:
    """Which lies at `point`, from 0 up to 1, when the odds are laid end to end."""
    left = point * total(odds)
    last: i64 = 0
    for index in range(len(odds)):
        if odds[index] > 0.0:
            left, last = left - odds[index], index
            if left < 0.0:
                break
    return last
