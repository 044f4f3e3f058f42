"""Successive halving: many entrants play a little, and fewer and fewer play on.

A race only chooses. Its winner was also the luckiest, so no figure from one is ever reported.
See Karnin, Koren and Somekh, "Almost Optimal Exploration in Multi-Armed Bandits" (2013).
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from crucible.run.budget import BattleBudget

_T = TypeVar("_T")


@dataclass(frozen=True)
class Round(Generic[_T]):
    """`score` is given the entrants and the battles that it may spend. Any that it gives no score
    are out. The best go on, to fill its `places`, once `adjust` has dropped or moved up any."""

    score: Callable[[Sequence[_T], int], Mapping[_T, float]]
    places: int | None
    adjust: Callable[[list[_T]], list[_T]] = list


def race(entrants: Iterable[_T], rounds: Sequence[Round[_T]], budget: BattleBudget) -> list[_T]:
    """The winners, best first. Each round is offered an equal share of the battles that are left.

    Of two with equal scores, the one that was scored first stays ahead.
    """
    running = list(entrants)
    for done, each in enumerate(rounds):
        scores = each.score(running, budget.left // (len(rounds) - done))
        ranked = sorted(scores, key=scores.__getitem__, reverse=True)
        running = each.adjust(ranked)[: each.places]
    return running
