"""The battles that a run may play, and how many it has."""

import contextlib
import math
from collections.abc import Iterator
from fractions import Fraction

from crucible.arena.battle import USUAL_TURNS, BattleSettings
from crucible.errors import UsageError
from crucible.remedies import Remedy

_SETTING_UP = 4  # Beginning and judging a battle take as long as so many turns.
_LEAST_AFFORDED = 0.4  # Of a default budget, however long the battles are.


class BattleBudget:
    """It is in whole battles, of about so many `turns`.

    A short battle counts as the part of a whole one that it takes, so the counts measure time.
    """

    def __init__(self, most: int, turns: int = USUAL_TURNS) -> None:
        self.most = most
        self.expected = most  # What the run is likely to spend in all, for its progress.
        self._limit, self._turns, self._spent = most, turns, Fraction(0)

    @property
    def spent(self) -> int:
        return math.ceil(self._spent)

    @property
    def left(self) -> int:
        return self._limit - self.spent

    def share(self, fraction: float) -> int:
        """Of all the battles."""
        return int(self.most * fraction)

    def cost_of(self, settings: BattleSettings) -> Fraction:
        """What one battle counts as."""
        if settings.judged_after is None:
            return Fraction(1)
        return min(Fraction(settings.judged_after + _SETTING_UP, self._turns), Fraction(1))

    def spend(self, cost: Fraction) -> None:
        self._spent += cost

    def expect(self, battles: int) -> None:
        """Only about so many more will be played."""
        self.expected = self.spent + battles

    @contextlib.contextmanager
    def limited_to(self, battles: int) -> Iterator[None]:
        """For one step of a run. Inside, only so many are `left`, and the rest are kept back."""
        usual, self._limit = self._limit, min(self.spent + battles, self._limit)
        try:
            yield
        finally:
            self._limit = usual


def even(battles: float) -> int:
    """Rounded down, so that as many are played from each side."""
    return int(battles) // 2 * 2


def for_length(battles: int, turns: float) -> int:
    """A Team whose battles are long gets fewer by default, so that its answer is no later."""
    return int(battles * max(USUAL_TURNS / max(turns, USUAL_TURNS), _LEAST_AFFORDED))


def require_budget(max_battles: int, least: int) -> None:
    if max_battles < least:
        raise UsageError(
            f"{max_battles:,} battles are too few for each Team to meet each opponent. "
            + Remedy.ALLOW_MORE_BATTLES.given(f"{least:,}")
        )
