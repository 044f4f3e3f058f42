"""Win rates and their 95% intervals."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from statistics import NormalDist
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

_Counts = TypeVar("_Counts", float, NDArray[np.float64])


@dataclass(frozen=True)
class Sample:
    """Independent battles against one opponent. A tie is half a point."""

    points: float
    battles: int
    weight: float = 1.0


@dataclass(frozen=True)
class Estimate:
    rate: float
    low: float
    high: float


def estimate(samples: Sequence[Sample], are_drawn: bool = False) -> Estimate:
    """The weighted mean of the samples' win rates, with a Wilson interval.

    Unequal weights or counts tell less than as many equal battles would, so the interval is that
    of the effective number (Kish's). It errs wide: it takes no credit for ties, or for opponents
    being fixed. If they `are_drawn` from a field, and weigh the same, it is for that whole field.
    """
    if are_drawn:
        return clustered([(each.points, each.battles) for each in samples])
    total = math.fsum(sample.weight for sample in samples)
    rate = math.fsum(each.weight * (each.points / each.battles) for each in samples) / total
    effective = 1 / math.fsum((each.weight / total) ** 2 / each.battles for each in samples)
    return wilson(rate, effective)


@lru_cache(maxsize=4096)  # Most Pairings of a run have one of a few scores.
def wilson(rate: float, count: float, level: float = 0.95) -> Estimate:
    from statsmodels.stats.proportion import proportion_confint  # Slow to import.

    low, high = proportion_confint(rate * count, count, alpha=round(1 - level, 9), method="wilson")
    return Estimate(rate, max(min(float(low), rate), 0.0), min(max(float(high), rate), 1.0))


def exact_bounds(points: _Counts, battles: _Counts, risk: float) -> tuple[_Counts, _Counts]:
    """Clopper and Pearson's. Each fails at most `risk` of the time, however few the battles."""
    from statsmodels.stats.proportion import proportion_confint  # Slow to import.

    low, high = proportion_confint(points, battles, alpha=2 * risk, method="beta")
    return low, high


def total(amounts: Iterable[float | None]) -> float | None:
    """What is unknown is not zero."""
    listed = [*amounts]
    return None if None in listed else round(math.fsum(filter(None, listed)), 10)


def whole_total(counts: Iterable[int | None]) -> int | None:
    found = total(counts)
    return None if found is None else int(found)


def warm_up() -> None:
    """Import statsmodels now, while there is something else to wait for."""
    estimate([Sample(1, 2)])


def battles_for(error: float, weights: Sequence[float]) -> int:
    """The battles against each opponent that hold an interval within `error`, whatever the rate."""
    effective = (NormalDist().inv_cdf(0.975) / (2 * error)) ** 2
    total = math.fsum(weights)
    return math.ceil(effective * math.fsum((weight / total) ** 2 for weight in weights))


def clustered(counts: Sequence[tuple[float, int]]) -> Estimate:
    """From the successes and trials of each cluster, such as the Scenarios of one replay or the
    battles against one drawn opponent."""
    rate = sum(successes for successes, _ in counts) / sum(count for _, count in counts)
    return wilson(rate, effective_count(counts))


def effective_count(counts: Sequence[tuple[float, int]]) -> float:
    """A cluster's trials are alike. So many independent ones would tell as much (Korn and
    Graubard)."""
    from scipy import special  # Slow to import.

    total, clusters = sum(count for _, count in counts), len(counts)
    if clusters < 2:
        return 1
    rate = sum(successes for successes, _ in counts) / total
    squares = math.fsum((successes - rate * count) ** 2 for successes, count in counts)
    variance = squares * clusters / (clusters - 1) / total**2
    effective = min(rate * (1 - rate) / variance, total) if variance > 0 else total
    student = special.ndtri(0.975) / special.stdtrit(clusters - 1, 0.975)
    return max(float(effective * student**2), 1)
