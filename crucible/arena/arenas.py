"""Who plays a run's battles."""

from collections.abc import Generator, Sequence
from typing import Protocol

from crucible.arena import engine, players
from crucible.arena.battle import Batch, BattleSettings, Consult, ScheduledBattle


class Arena(Protocol):
    def prepare(self, settings: BattleSettings, concurrency: int) -> None: ...

    def play(
        self,
        battles: Sequence[ScheduledBattle],
        settings: BattleSettings,
        concurrency: int,
        consult: Consult | None = None,
    ) -> Generator[Batch, None, None]: ...


def arena_for(settings: BattleSettings) -> Arena:
    return players if settings.seats_players else engine
