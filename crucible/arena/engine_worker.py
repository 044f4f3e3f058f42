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


def play(series: Series) -> list[Played]:
    bout = Bout(*series.teams, series.turn_cap)
    battle, played = bout.battle, []
    for dice, first_seed, second_seed in series.seeds:
        bout.begin(u64(dice), u64(first_seed), u64(second_seed), False)
        steps = []
        while series.keep_steps and not battle.is_over():
            steps.append(bout.advance())
        bout.finish()
        played.append((battle.winner, battle.turn, battle.capped, steps))
    return played
