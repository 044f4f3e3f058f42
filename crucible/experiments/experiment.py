"""The battle service: scores for Teams against opponents, within one budget.

Advice reaches battles only through an Experiment's `play`, so a test can give it made-up Outcomes.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, NamedTuple, Self

import numpy as np

from crucible.arena.battle import BattleSettings, Outcome, ScheduledBattle
from crucible.dex.team import Team
from crucible.experiments.records import FailureRow
from crucible.pilots.net.fitted import MIDGAME_VARIANCE, OPENING_VARIANCE
from crucible.pilots.registry import NET, SEARCH
from crucible.results.battles import header, opponent_rows
from crucible.run.budget import BattleBudget
from crucible.run.entries import sole_pilot
from crucible.run.runner import Gather, Runner
from crucible.run.schedule import against_gauntlet, battles_of
from crucible.stats import sequential
from crucible.stats.rates import Estimate, Sample, estimate
from crucible.stats.sequential import PLAIN_Z, Difference, Scores
from crucible.teams import Gauntlet, Opponent

Play = Callable[[Sequence[ScheduledBattle], BattleSettings, Gather | None], Sequence[Outcome]]
"""Plays battles, and charges them to the budget. `Runner.play` is the real one."""


class ShortBattles(NamedTuple):
    """Battles that `net` stops early and judges. Figures: scripts/validate/screening.py."""

    turns: int
    variance: float  # Of one score.


OPENINGS = ShortBattles(turns=10, variance=OPENING_VARIANCE)
MIDGAMES = ShortBattles(turns=24, variance=MIDGAME_VARIANCE)

_WHOLE_VARIANCE = 0.22


@dataclass(frozen=True)
class Experiment:
    """Those that are made from one share its budget."""

    play: Play
    settings: BattleSettings
    budget: BattleBudget
    seed: str

    @classmethod
    def on(cls, runner: Runner) -> Self:
        return cls(runner.play, runner.settings, runner.budget, runner.run.seed)

    def with_dice(self, name: str) -> Self:
        """Each step of a run names its own, so that what chose a winner never also measures it."""
        return replace(self, seed=f"{self.seed}/{name}")

    def with_settings(self, **changes: Any) -> Self:
        return replace(self, settings=replace(self.settings, **changes))

    def shortened(self, turns: int) -> Self:
        """`net` plays so many turns, and then scores its chance of winning."""
        net = sole_pilot(NET.name)
        return self.with_settings(pilots=(net, net), arena="engine", judged_after=turns)

    @property
    def cost(self) -> Fraction:
        """What one battle counts as."""
        return self.budget.cost_of(self.settings)

    def outcomes(self, battles: Sequence[ScheduledBattle]) -> Sequence[Outcome]:
        return self.play(battles, self.settings, None)

    def scores(self, battles: Sequence[ScheduledBattle]) -> Scores:
        return scores_of(self.outcomes(battles))

    def observe(self, battles: Sequence[ScheduledBattle], gather: Gather) -> Sequence[Outcome]:
        """`gather` is shown each battle's evidence."""
        return self.play(battles, replace(self.settings, evidence=True), gather)


def scores_of(outcomes: Iterable[Outcome]) -> Scores:
    return np.array([math.nan if each.score is None else each.score for each in outcomes])


def can_be_short(settings: BattleSettings) -> bool:
    pilot = settings.pilots[0]
    return pilot.is_ours and pilot.name.partition(":")[0] in (NET.name, SEARCH.name)


class Trials:
    """Teams against the same opponents, with the same dice: those that `evaluate` would use with
    the Experiment's seed. It remembers its scores, and plays no battle twice.

    With `short`, and a Pilot that is built on `net`, they are short battles instead. Those tell far
    more in a second than whole ones, but miss some of what happens late. So they only ever choose.
    """

    def __init__(
        self,
        experiment: Experiment,
        opponents: Sequence[Opponent],
        short: ShortBattles | None = None,
    ) -> None:
        self.short = short if can_be_short(experiment.settings) else None
        self.experiment = experiment.shortened(self.short.turns) if self.short else experiment
        self.opponents = _distinct(opponents)
        self.weights = np.array([opponent.weight for opponent in self.opponents])
        self.are_drawn = any(opponent.is_drawn for opponent in self.opponents)
        self._known: dict[str, Scores] = defaultdict(lambda: np.empty((len(self.opponents), 0)))

    @property
    def cost(self) -> Fraction:
        """What one battle against each opponent counts as."""
        return len(self.opponents) * self.experiment.cost

    def affordable(self, battles: int) -> int:
        """How many times over those pay for a battle against each opponent."""
        return max(battles // self.cost, 0)

    @property
    def variance(self) -> float:
        """Roughly, of one score."""
        return self.short.variance if self.short else _WHOLE_VARIANCE

    def scores(self, teams: Sequence[Team], each: int) -> list[Scores]:
        """In the first `each` battles against each opponent."""
        if behind := {team.digest: team for team in teams if self.played(team) < each}:
            self._catch_up(behind, each)
        return [self._known[team.digest][:, :each] for team in teams]

    def played(self, team: Team) -> int:
        """Its battles against each opponent."""
        return int(self._known[team.digest].shape[1])

    def gain(self, base: Team, variant: Team, z: float = PLAIN_Z) -> Difference:
        """Over all the battles that the variant has played."""
        before, after = self.scores([base, variant], self.played(variant))
        return sequential.difference(before, after, self.weights, z, self.are_drawn)

    def strength(self, team: Team) -> tuple[Estimate, int]:
        """Over all the whole battles that it has finished, with their number."""
        scores = self._known[team.digest]
        counts = np.count_nonzero(~np.isnan(scores), axis=1)
        columns = zip(np.nansum(scores, axis=1), counts, self.weights, strict=True)
        samples = [Sample(float(won), int(n), float(weight)) for won, n, weight in columns if n]
        found = estimate(samples, self.are_drawn) if samples else Estimate(0.5, 0.0, 1.0)
        return found, int(counts.sum())

    def _catch_up(self, behind: dict[str, Team], each: int) -> None:
        rows = len(self.opponents)
        battles = [battle for team in behind.values() for battle in self._next(team, each)]
        fresh = self.experiment.scores(battles)
        for digest, team in behind.items():
            own, fresh = np.split(fresh, [rows * (each - self.played(team))])
            self._known[digest] = np.hstack([self._known[digest], own.reshape(rows, -1)])

    def _next(self, team: Team, each: int) -> list[ScheduledBattle]:
        """The battles that it has yet to play, one opponent after another."""
        are_many = self.are_drawn or any(opponent.relief for opponent in self.opponents)

        def column(index: int) -> list[ScheduledBattle]:
            foes = [opponent.team_in(index) for opponent in self.opponents]
            pairings = against_gauntlet([team], foes, are_many)
            return battles_of(pairings, range(index, index + 1), self.experiment.seed)

        rows = zip(*map(column, range(self.played(team), each)), strict=True)
        return [battle for row in rows for battle in row]


def _distinct(opponents: Sequence[Opponent]) -> list[Opponent]:
    """Copies of an opponent would replay the same dice, so the first takes their weight."""
    firsts: dict[tuple[str, ...], Opponent] = {}
    for opponent in opponents:
        key = tuple(team.digest for team in (opponent.team, *opponent.relief))
        first = firsts.get(key)
        firsts[key] = replace(first, weight=first.weight + opponent.weight) if first else opponent
    return list(firsts.values())


def battle_cap(given: int | None, settings: BattleSettings, usual: Mapping[str, int]) -> int:
    """`usual` is by pace, and may have a larger figure for the fastest Pilots."""
    if given is not None:
        return given
    is_fastest = settings.pace == "fast" and not can_be_short(settings)
    return usual["rules" if is_fastest and "rules" in usual else settings.pace]


def trials_fields(runner: Runner, gauntlet: Gauntlet, teams: Sequence[Team]) -> dict[str, Any]:
    """The fields of `TrialsRecord` that say what was played."""
    settings, pilot = runner.settings, runner.settings.pilots[0]
    return header(settings.format, settings.turn_cap, runner.run.seed, teams) | {
        "reproducible": pilot.is_ours and not runner.failures,
        "turns": runner.turns,
        "arena": settings.arena,
        "pilot": pilot.name,
        "pilot_version": pilot.version,
        "gauntlet_version": gauntlet.version or None,
        "drawn": gauntlet.is_drawn,
        "max_battles": runner.budget.most,
        "battles_run": runner.budget.spent,
        "failed": [FailureRow(reason=why, battles=n) for why, n in sorted(runner.failures.items())],
        "opponents": opponent_rows(gauntlet.opponents),
    }
