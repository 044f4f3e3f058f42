"""Win rates and their 95% intervals, against Teams that are known or only guessed at."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from statistics import NormalDist
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from crucible.stats.sequential import ALPHA, PLAIN_Z

_Counts = TypeVar("_Counts", float, NDArray[np.float64])

_QUANTILES = (np.arange(200) + 0.5) / 200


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
