"""Teams against the same opponents with the same dice, and each variant against its base."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from crucible.arena.battle import USUAL_TURNS, BattleSettings, ScheduledBattle
from crucible.dex.team import Team
from crucible.errors import UsageError
from crucible.evaluation.standings import by_archetype, by_foe
from crucible.experiments import spreads
from crucible.experiments.comparison import (
    BaseRow,
    FailureRow,
    GainRow,
    GroupGainRow,
    VariantRow,
)
from crucible.pilots.registry import NET, SEARCH
from crucible.results.battles import header, opponent_rows
from crucible.run import checks
from crucible.run.entries import sole_pilot
from crucible.run.options import TrialOptions
from crucible.run.runner import Runner
from crucible.run.schedule import against_gauntlet, battles_of
from crucible.sets.edits import changes
from crucible.stats import sequential
from crucible.stats.rates import Estimate, Sample, estimate
from crucible.stats.sequential import PLAIN_Z, Difference, Judgement, Scores
from crucible.teams import Gauntlet, Opponent


class ShortBattles(NamedTuple):
    """Battles that `net` stops early and judges. Figures: scripts/check_screening.py."""

    turns: int
    variance: float  # Of one score.


OPENINGS = ShortBattles(turns=10, variance=0.012)
MIDGAMES = ShortBattles(turns=24, variance=0.045)

_WHOLE_VARIANCE = 0.22
_LEAST_AFFORDED = 0.4  # Of a default budget, however long the battles are.


def can_be_short(settings: BattleSettings) -> bool:
    pilot = settings.pilots[0]
    return pilot.is_ours and pilot.name.partition(":")[0] in (NET.name, SEARCH.name)


def short_settings(settings: BattleSettings, turns: int) -> BattleSettings:
    net = sole_pilot(NET.name)
    return replace(settings, pilots=(net, net), arena="engine", judged_after=turns)


class Trials:
    """The battles are those that `evaluate` would play with this seed.

    With `short`, and a Pilot that is built on `net`, they are short battles instead. Those tell far
    more in a second than whole ones, but miss some of what happens late. So they only ever choose.
    """

    def __init__(
        self,
        runner: Runner,
        opponents: Sequence[Opponent],
        seed: str,
        short: ShortBattles | None = None,
    ) -> None:
        self.short = short if can_be_short(runner.settings) else None
        self.opponents = _distinct(opponents)
        self.weights = np.array([opponent.weight for opponent in self.opponents])
        self.are_drawn = any(opponent.is_drawn for opponent in self.opponents)
        self._runner, self._seed = runner, seed
        self._known: dict[str, Scores] = defaultdict(lambda: np.empty((len(self.opponents), 0)))

    @property
    def _settings(self) -> BattleSettings:
        settings = self._runner.settings
        return short_settings(settings, self.short.turns) if self.short else settings

    @property
    def cost(self) -> Fraction:
        """What one battle against each opponent counts as."""
        return len(self.opponents) * self._runner.cost_of(self._settings)

    @property
    def variance(self) -> float:
        """Roughly, of one score."""
        return self.short.variance if self.short else _WHOLE_VARIANCE

    def scores(self, teams: Sequence[Team], each: int) -> list[Scores]:
        """In the first `each` battles against each opponent."""
        if behind := {team.digest: team for team in teams if self.played(team) < each}:
            self._catch_up(behind, each)
        return [self._known[team.digest][:, :each] for team in teams]

    def scores_in(self, battles: Sequence[ScheduledBattle]) -> Scores:
        """Of any battles, which are not remembered."""
        with self._runner.with_settings(self._settings):
            outcomes = self._runner.play(battles)
        return np.array([math.nan if one.score is None else one.score for one in outcomes])

    def _catch_up(self, behind: dict[str, Team], each: int) -> None:
        rows = len(self.opponents)
        fresh = self.scores_in([one for team in behind.values() for one in self._next(team, each)])
        for digest, team in behind.items():
            own, fresh = np.split(fresh, [rows * (each - self.played(team))])
            self._known[digest] = np.hstack([self._known[digest], own.reshape(rows, -1)])

    def _next(self, team: Team, each: int) -> list[ScheduledBattle]:
        """The battles that it has yet to play, one opponent after another."""
        are_many = self.are_drawn or any(opponent.relief for opponent in self.opponents)

        def column(index: int) -> list[ScheduledBattle]:
            foes = [opponent.team_in(index) for opponent in self.opponents]
            pairings = against_gauntlet([team], foes, are_many)
            return battles_of(pairings, range(index, index + 1), self._seed)

        rows = zip(*map(column, range(self.played(team), each)), strict=True)
        return [battle for row in rows for battle in row]

    def difference(self, base: Scores, variant: Scores, z: float = PLAIN_Z) -> Difference:
        return sequential.difference(base, variant, self.weights, z, self.are_drawn)

    def strength(self, team: Team) -> tuple[Estimate, int]:
        """Over all the whole battles that it has finished, with their number."""
        scores = self._known[team.digest]
        counts = np.count_nonzero(~np.isnan(scores), axis=1)
        columns = zip(np.nansum(scores, axis=1), counts, self.weights, strict=True)
        samples = [Sample(float(won), int(n), float(weight)) for won, n, weight in columns if n]
        found = estimate(samples, self.are_drawn) if samples else Estimate(0.5, 0.0, 1.0)
        return found, int(counts.sum())

    def played(self, team: Team) -> int:
        """Its battles against each opponent."""
        return int(self._known[team.digest].shape[1])


def _distinct(opponents: Sequence[Opponent]) -> list[Opponent]:
    """Copies of an opponent would replay the same dice, so the first takes their weight."""
    firsts: dict[tuple[str, ...], Opponent] = {}
    for opponent in opponents:
        key = tuple(team.digest for team in (opponent.team, *opponent.relief))
        first = firsts.get(key)
        firsts[key] = replace(first, weight=first.weight + opponent.weight) if first else opponent
    return list(firsts.values())


def battle_cap(options: TrialOptions, settings: BattleSettings, usual: Mapping[str, int]) -> int:
    """`usual` is by pace, and may have a larger figure for the fastest Pilots."""
    pace = "rules" if settings.pace == "fast" and not can_be_short(settings) else settings.pace
    given = options["max_battles"]
    return checks.count(
        "max_battles", usual.get(pace, usual[settings.pace]) if given is None else given
    )


def affordable(battles: int, turns: float) -> int:
    """A Team whose battles are long gets fewer, so that its answer is no later."""
    return int(battles * max(USUAL_TURNS / max(turns, USUAL_TURNS), _LEAST_AFFORDED))


def require_budget(max_battles: int, least: int) -> None:
    if max_battles < least:
        raise UsageError(
            f"{max_battles:,} battles are too few for each Team to meet each opponent. "
            f"Raise --max-battles to {least:,} or more."
        )


def measure(
    trials: Trials,
    base: Team,
    variants: Sequence[Team],
    *,
    budget: int,
    margin: float,
    first_look: int | None = sequential.FIRST_LOOK,
) -> list[VariantRow]:
    """In the order of `variants`."""
    teams = [base, *variants]
    judgements = sequential.judge(
        lambda chosen, each: trials.scores([teams[place] for place in chosen], each),
        len(variants),
        trials.weights,
        budget=budget,
        margin=margin,
        are_drawn=trials.are_drawn,
        first_look=first_look,
    )
    return [_row(trials, base, *pair) for pair in zip(variants, judgements, strict=True)]


def base_row(trials: Trials, base: Team) -> BaseRow:
    found, battles = trials.strength(base)
    return BaseRow(
        team=base.name, strength=found.rate, ci_low=found.low, ci_high=found.high, battles=battles
    )


def trials_fields(runner: Runner, field: Gauntlet, teams: Sequence[Team]) -> dict[str, Any]:
    """The fields of `TrialsRecord` that say what was played."""
    settings, pilot = runner.settings, runner.settings.pilots[0]
    return header(settings.format, settings.turn_cap, runner.run.seed, teams) | {
        "reproducible": pilot.is_ours and not runner.failures,
        "turns": runner.turns,
        "arena": settings.arena,
        "pilot": pilot.name,
        "pilot_version": pilot.version,
        "gauntlet_version": field.version or None,
        "drawn": field.is_drawn,
        "max_battles": runner.most,
        "battles_run": runner.played,
        "failed": [FailureRow(reason=why, battles=n) for why, n in sorted(runner.failures.items())],
        "opponents": opponent_rows(field.opponents),
    }


def _row(trials: Trials, base: Team, variant: Team, judgement: Judgement) -> VariantRow:
    before, after = trials.scores([base, variant], judgement.each)
    matchups = []
    for place, opponent in enumerate(trials.opponents):
        own = slice(place, place + 1)
        found = sequential.difference(before[own], after[own], trials.weights[own], PLAIN_Z)
        name, archetype = opponent.team.name, opponent.archetype
        matchups.append(GainRow(opponent=name, archetype=archetype, **_figures(found)))

    def against(groups: Mapping[str, list[int]]) -> list[GroupGainRow]:
        rows = []
        for name, places in groups.items():
            scores, weights = (before[places], after[places]), trials.weights[places]
            found = sequential.difference(*scores, weights, PLAIN_Z, are_drawn=True)
            example = max(places, key=lambda at: matchups[at].difference * found.mean)
            rows.append(
                GroupGainRow(against=name, example=matchups[example].opponent, **_figures(found))
            )
        return rows

    opposing = [opponent.team for opponent in trials.opponents]
    grouped = trials.opponents if trials.are_drawn else []
    return VariantRow(
        team=variant.name,
        changes=changes(base, variant),
        **_figures(judgement.difference),
        verdict=judgement.verdict,
        matchups=matchups,
        archetypes=against(by_archetype(grouped)),
        foes=against(by_foe(grouped)),
        is_final=judgement.is_final,
        speed_tiers=spreads.speed_tiers(base, variant, opposing),
        ko_chances=spreads.ko_chances(base, variant, opposing),
    )


def _figures(found: Difference) -> dict[str, Any]:
    interval = {"ci_low": found.low, "ci_high": found.high}
    return {"difference": found.mean, **interval, "battles": found.battles}
