"""The engine arena's worker process."""

import gc
from dataclasses import dataclass, replace
from typing import NamedTuple

from mypy_extensions import u64

from crucible.arena.bout import Bout
from crucible.arena.child import Parent
from crucible.arena.relayed_bout import play_out
from crucible.arena.tally import Tally, tallies_of
from crucible.dex.team import Team
from crucible.pilots.registry import RULES, policy_named


class Played(NamedTuple):
    winner: int  # As the engine gives it.
    turns: int
    capped: bool
    most_kos: tuple[int, int]
    steps: list[tuple[int, int]]  # The choices made, if they were asked for.


@dataclass(frozen=True)
class Series:
    """Battles between the same two Teams, each from the same side."""

    teams: tuple[Team, Team]
    pilots: tuple[str | int, str | int]  # The name of one of ours, or the seat of a Decider.
    seeds: list[tuple[int, int, int]]  # The dice, and each side's Pilot's seed.
    turn_cap: int
    keep_steps: bool
    evidence: bool


class Answer(NamedTuple):
    played: list[Played | str]  # A battle that raised gives the reason.
    tallies: tuple[Tally, Tally] | None


def main(_: str) -> None:
    parent = Parent()
    gc.freeze()  # The dex is large, and need not be searched for garbage.
    parent.serve(lambda batch: [play(series) for series in batch])


def play(series: Series) -> Answer:
    """A battle that raises takes no other down with it, and leaves no evidence."""
    try:
        first, second = (
            policy_named(pilot) if isinstance(pilot, str) else RULES for pilot in series.pilots
        )
        assert first
        assert second
        bout = Bout(*series.teams, series.turn_cap, first, second)
        played = [_play_one(bout, seeds, series) for seeds in series.seeds]
    except Exception as error:
        if len(series.seeds) == 1:
            return Answer([f"The engine raised {type(error).__name__}: {error}"], None)
        return _joined([play(replace(series, seeds=[seeds])) for seeds in series.seeds])
    tallies = tallies_of(bout.battle.ledger, series.teams) if series.evidence else None
    return Answer([*played], tallies)


def _play_one(bout: Bout, seeds: tuple[int, int, int], series: Series) -> Played:
    battle, is_relayed = bout.battle, any(isinstance(pilot, int) for pilot in series.pilots)
    bout.is_chronicled |= is_relayed
    bout.begin(u64(seeds[0]), u64(seeds[1]), u64(seeds[2]), False)
    steps = play_out(bout, series.pilots) if is_relayed else []
    while series.keep_steps and not battle.is_over():
        steps.append(bout.advance())
    bout.finish()
    return Played(battle.winner, battle.turn, battle.capped, battle.ledger.end_battle(), steps)


def _joined(answers: list[Answer]) -> Answer:
    first, second = Tally(), Tally()
    for answer in answers:
        if answer.tallies:
            first.add(answer.tallies[0])
            second.add(answer.tallies[1])
    return Answer([answer.played[0] for answer in answers], (first, second))
