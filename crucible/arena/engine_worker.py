"""The engine arena's worker process."""

import gc
from dataclasses import dataclass

from mypy_extensions import u64

from crucible.arena.bout import Bout
from crucible.arena.child import Parent
from crucible.dex.team import Team

Steps = list[tuple[int, int]]
Played = tuple[int, int, bool, Steps]
"""The winner as the engine gives it, the turns, whether the cap ended it, and the choices made."""


@dataclass(frozen=True)
class Series:
    """Battles between the same two Teams, each from the same side."""

    teams: tuple[Team, Team]
    seeds: list[tuple[int, int, int]]  # The dice, and each side's Pilot's seed.
    turn_cap: int
    keep_steps: bool


def main(_: str) -> None:
    parent = Parent()
    gc.freeze()  # The dex is large, and need not be searched for garbage.
    parent.serve(lambda batch: [play(series) for series in batch])


def play(series: Series) -> list[Played | str]:
    """A battle that raises gives the reason, and takes no other down with it."""
    played: list[Played | str] = []
    bout = None
    for seeds in series.seeds:
        try:
            bout = bout or Bout(*series.teams, series.turn_cap)
            played.append(_play_one(bout, seeds, series.keep_steps))
        except Exception as error:
            played.append(f"The engine raised {type(error).__name__}: {error}")
    return played


def _play_one(bout: Bout, seeds: tuple[int, int, int], keep_steps: bool) -> Played:
    battle, steps = bout.battle, []
    bout.begin(u64(seeds[0]), u64(seeds[1]), u64(seeds[2]), False)
    while keep_steps and not battle.is_over():
        steps.append(bout.advance())
    bout.finish()
    return battle.winner, battle.turn, battle.capped, steps
