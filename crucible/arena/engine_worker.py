"""The engine arena's worker process."""

import gc
import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

from mypy_extensions import u64

from crucible.arena.battle import Intervention
from crucible.arena.bout import Bout, chances, play_until_one_ends
from crucible.arena.tally import Tally, tallies_of
from crucible.dex.team import Team
from crucible.dex.view import Chooser, View
from crucible.pilots.registry import RULES, ViewPilot, pilot_named
from crucible.util.processes import Parent

AT_ONCE = 16  # Battles, for a Pilot that thinks in batches. More would not fit in the cache.


_Named = str | Callable[[View], Chooser]  # The name of one of ours, or a maker of Relays.


class Played(NamedTuple):
    winner: int  # As the engine gives it.
    turns: int
    capped: bool
    most_kos: tuple[int, int]
    log: str  # If it was asked for.
    chance: float | None  # Player 1's, if it was stopped before its end.


@dataclass(frozen=True)
class Series:
    """Battles between the same two Teams, each from the same side."""

    teams: tuple[Team, Team]
    pilots: tuple[_Named, _Named]
    seeds: list[tuple[int, int, int]]  # The dice, and each side's Pilot's seed.
    turn_cap: int
    keep_logs: bool
    evidence: bool
    judged_after: int | None = None
    interventions: tuple[Intervention, ...] = ()

    @property
    def seated(self) -> list[ViewPilot]:
        return [*map(_seated, self.pilots)]

    @property
    def is_played_together(self) -> bool:
        return any(pilot.choose_all for pilot in self.seated)


class SeriesResult(NamedTuple):
    played: list[Played | str]  # A battle that raised gives the reason.
    tallies: tuple[Tally, Tally] | None


def main(_: str) -> None:
    parent = Parent()
    gc.freeze()  # The dex is large, and need not be searched for garbage.
    parent.serve(play)


def play(batch: list[Series]) -> list[SeriesResult]:
    """A battle that raises takes no other down with it, and leaves no evidence."""
    try:
        return _play(batch)
    except Exception as error:
        if len(batch) > 1:
            return [play([series])[0] for series in batch]
        if len(batch[0].seeds) == 1:
            return [SeriesResult([f"The engine raised {type(error).__name__}: {error}"], None)]
        return [_joined(play(_split(batch[0], 1)))]


def _play(batch: list[Series]) -> list[SeriesResult]:
    if not batch[0].is_played_together:
        return [_SeriesInPlay(series).play_alone() for series in batch]
    size = math.ceil(sum(len(series.seeds) for series in batch) / AT_ONCE)
    splits = [_split(series, size) for series in batch]
    answers = iter(_play_together([part for parts in splits for part in parts]))
    return [_joined([next(answers) for _ in parts]) for parts in splits]


def _play_together(batch: list[Series]) -> list[SeriesResult]:
    answers: dict[int, SeriesResult] = {}
    waiting = enumerate(map(_SeriesInPlay, batch))
    tables: dict[int, _SeriesInPlay] = {}
    while tables := tables | dict(itertools.islice(waiting, AT_ONCE - len(tables))):
        play_until_one_ends([table.bout for table in tables.values()])
        stopped = {place: table.bout for place, table in tables.items() if table.bout.has_stopped()}
        short = {place: bout for place, bout in stopped.items() if not bout.battle.is_over()}
        judged = dict(zip(short, chances([*short.values()]), strict=True))
        for place in stopped:
            if not tables[place].go_on(judged.get(place)):
                answers[place] = tables.pop(place).answer()
    return [answers[place] for place in range(len(batch))]


class _SeriesInPlay:
    """A Series under way."""

    def __init__(self, series: Series) -> None:
        self._series, self._played = series, list[Played]()
        self.bout = Bout(*series.teams, series.turn_cap, *series.seated)
        self.bout.keeps_log = series.keep_logs
        self.bout.last_turn = series.judged_after or series.turn_cap
        for side, intervention in enumerate(series.interventions):
            for place in intervention.weakened:
                self.bout.weaken(side, place)
            for place in intervention.worn_down:
                self.bout.wear_down(side, place)
        self._begin()

    def play_alone(self) -> SeriesResult:
        while True:
            self.bout.finish()
            if not self.go_on():
                return self.answer()

    def go_on(self, chance: float | None = None) -> bool:
        """Note the battle that has ended, and begin the next. False if there is none."""
        battle = self.bout.battle
        most_kos = battle.ledger.end_battle()
        self._played.append(
            Played(battle.winner, battle.turn, battle.capped, most_kos, self.bout.log(), chance)
        )
        if has_more := len(self._played) < len(self._series.seeds):
            self._begin()
        return has_more

    def answer(self) -> SeriesResult:
        series, ledger = self._series, self.bout.battle.ledger
        return SeriesResult(
            [*self._played], tallies_of(ledger, series.teams) if series.evidence else None
        )

    def _begin(self) -> None:
        dice, first, second = self._series.seeds[len(self._played)]
        self.bout.begin(u64(dice), u64(first), u64(second), False)


def _seated(pilot: _Named) -> ViewPilot:
    if isinstance(pilot, str):
        return pilot_named(pilot) or RULES
    return ViewPilot(name="relay", version=0, chooser=pilot, seconds=0.0, reads_chronicle=True)


def _split(series: Series, most: int) -> list[Series]:
    count = math.ceil(len(series.seeds) / most)
    ends = [len(series.seeds) * part // count for part in range(count + 1)]
    return [replace(series, seeds=series.seeds[a:b]) for a, b in itertools.pairwise(ends)]


def _joined(answers: list[SeriesResult]) -> SeriesResult:
    tallies = [answer.tallies for answer in answers if answer.tallies]
    for first, second in tallies[1:]:
        tallies[0][0].add(first)
        tallies[0][1].add(second)
    return SeriesResult(
        [each for answer in answers for each in answer.played], next(iter(tallies), None)
    )
