"""Verdicts that stay valid however often the scores are looked at, and however many variants.

The looks are fixed beforehand, each at twice the battles of the last. The 5% chance of error is
shared equally among them and among the variants (Bonferroni), so every interval that is ever
computed holds at once, and it is safe to stop on any of them.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import Literal

import numpy as np
from numpy.typing import NDArray

ALPHA = 0.05
PLAIN_Z = NormalDist().inv_cdf(1 - ALPHA / 2)  # For one interval, looked at once.
FIRST_LOOK = 500  # Battles a Team.

# A better variant plays on until its gain is known to two points, or to a quarter of itself.
_CLOSE_ENOUGH, _SHARE_OF_GAIN = 0.02, 0.25
_NEAR_THE_FLOOR, _AT_THE_FLOOR = 0.75, 0.95  # The share of an error that battles cannot shrink.

Scores = NDArray[np.float64]
"""A row for each opponent, and a column for each battle. One that failed is NaN."""
ScoresOf = Callable[[Sequence[int], int], Sequence[Scores]]
"""Those Teams' Scores in so many battles an opponent. Team 0 is the base."""
Verdict = Literal["better", "worse", "equivalent", "undecided"]


@dataclass(frozen=True)
class Difference:
    mean: float
    low: float
    high: float
    battles: int  # That both Teams finished.
    floor: float = 0.0  # The error that is in which opponents were drawn. Battles cannot shrink it.


@dataclass(frozen=True)
class Judgement:
    difference: Difference
    verdict: Verdict
    each: int  # Battles an opponent.
    is_final: bool = False  # More battles would hardly change it.


def judge(
    play: ScoresOf,
    variants: int,
    weights: Scores,
    *,
    budget: int,
    margin: float,
    are_drawn: bool = False,
    first_look: int | None = FIRST_LOOK,
    is_settled: Callable[[int, Judgement], bool] | None = None,
) -> list[Judgement]:
    """Each variant against the base, in at most `budget` battles, the base's included.

    `is_settled` is asked about a variant by its place among them, in place of the usual rule.
    With no `first_look` it looks once, at the end, which gives the narrowest intervals.
    """
    settled = is_settled or (lambda _, judgement: _is_settled(judgement))
    opponents, step = len(weights), 1 if are_drawn else 2  # With so many, pairs would waste much.
    looks = [budget] if first_look is None else _looks(first_look, budget, opponents)
    z = z_for(len(looks) * variants)
    judgements: dict[int, Judgement] = {}
    unsettled, played = list(range(1, variants + 1)), 0
    for look in looks:
        cost = (len(unsettled) + 1) * opponents
        each = min(look, played + budget // cost // step * step)
        if not unsettled or each == played:
            break
        budget -= (each - played) * cost
        played = each
        base, *others = play([0, *unsettled], each)
        for variant, scores in zip(unsettled, others, strict=True):
            found = difference(base, scores, weights, z, are_drawn)
            verdict = verdict_on(found, margin)
            judgements[variant] = Judgement(found, verdict, each, _is_final(found, verdict, margin))
        unsettled = [one for one in unsettled if not settled(one - 1, judgements[one])]
        unsettled = [one for one in unsettled if not judgements[one].is_final]
    return [judgements[variant] for variant in range(1, variants + 1)]


def z_for(intervals: int) -> float:
    """The standard errors at which so many intervals all hold at once."""
    return NormalDist().inv_cdf(1 - ALPHA / (2 * intervals))


def least_budget(variants: int, opponents: int) -> int:
    """A battle from each side, for each Team and opponent."""
    return 2 * (variants + 1) * opponents


def difference(
    base: Scores, variant: Scores, weights: Scores, z: float, are_drawn: bool = False
) -> Difference:
    """The weighted mean of paired differences, give or take `z` standard errors.

    The variance is padded as Agresti and Coull pad it. Otherwise a change that had not yet
    mattered in any battle would seem to be known exactly. If the opponents `are_drawn` from a
    field, the interval is for that whole field: it comes from how their own means differ.
    """
    paired = variant - base
    counts = np.count_nonzero(~np.isnan(paired), axis=1)
    met = counts > 0
    if not met.any():
        return Difference(0.0, -1.0, 1.0, 0)
    paired, counts, shares = paired[met], counts[met], weights[met] / weights[met].sum()
    means = np.nansum(paired, axis=1) / counts
    spreads = (np.nansum(paired**2, axis=1) - counts * means**2) / np.maximum(counts - 1, 1)
    per_battle = shares**2 / counts
    mean, of_dice = math.fsum(shares * means), max(math.fsum(per_battle * spreads), 0.0)
    variance, padding = of_dice, (z * math.fsum(per_battle)) ** 2
    if are_drawn and len(means) == 1:
        return Difference(mean, -1.0, 1.0, int(counts.sum()))
    if are_drawn:
        from scipy.special import ndtr, stdtrit  # Slow to import.

        between = math.fsum((shares * (means - mean)) ** 2) * len(means) / (len(means) - 1)
        variance, z = max(between, of_dice), float(stdtrit(len(means) - 1, ndtr(z)))
    error = z * math.sqrt(variance + padding)
    floor = z * math.sqrt(variance - of_dice) if counts.min() > 1 else 0.0
    low, high = max(mean - error, -1.0), min(mean + error, 1.0)
    return Difference(mean, low, high, int(counts.sum()), floor)


def _looks(first_look: int, budget: int, opponents: int) -> list[int]:
    """Battles an opponent, up to what one variant could afford. Each is even, for the sides."""
    looks = [2 * math.ceil(first_look / (2 * opponents))]
    while 2 * opponents * looks[-1] < budget:
        looks.append(2 * looks[-1])
    return looks


def verdict_on(found: Difference, margin: float = 0.0) -> Verdict:
    if -margin <= found.low and found.high <= margin:
        return "equivalent"
    return "better" if found.low > 0 else "worse" if found.high < 0 else "undecided"


def _is_final(found: Difference, verdict: Verdict, margin: float) -> bool:
    """Near the floor, an undecided variant plays on only if a verdict is still within reach."""
    error = (found.high - found.low) / 2
    if found.floor < _NEAR_THE_FLOOR * error:
        return False
    could_move = math.sqrt(max(error**2 - found.floor**2, 0.0)) / 2
    is_out_of_reach = max(abs(found.mean) + could_move, margin) < found.floor
    return verdict != "undecided" or is_out_of_reach or found.floor >= _AT_THE_FLOOR * error


def _is_settled(judgement: Judgement) -> bool:
    found = judgement.difference
    if judgement.verdict == "better":
        return found.mean - found.low <= max(_CLOSE_ENOUGH, _SHARE_OF_GAIN * found.mean)
    return judgement.verdict != "undecided"
