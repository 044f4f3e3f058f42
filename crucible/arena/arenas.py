"""The arenas by name."""

from collections.abc import Generator, Sequence
from typing import Protocol

from crucible.arena import engine, showdown
from crucible.arena.battle import Batch, ScheduledBattle, Terms
from crucible.arena.question import Consult


class Arena(Protocol):
    def prepare(self, terms: Terms, concurrency: int) -> None: ...

    def play(
        self,
        battles: Sequence[ScheduledBattle],
        terms: Terms,
        concurrency: int,
        consult: Consult | None = None,
    ) -> Generator[Batch, None, None]: ...


ARENAS: dict[str, Arena] = {"showdown": showdown, "engine": engine}
