"""The user's Teams against all that an opponent may bring."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

import numpy as np

from crucible.arena.battle import Outcome, ScheduledBattle
from crucible.dex.team import Team
from crucible.run.runner import Runner
from crucible.scouting.budget import Budget
from crucible.scouting.findings import best_lead, lead_blocks, lead_findings
from crucible.scouting.preparation import RivalMatchupRow, TeamChoiceRow
from crucible.scouting.rivals import Rival, any_of, battles_with
from crucible.stats.equilibrium import safest_mix
from crucible.stats.sequential import PLAIN_Z

# Real sets differ in ways that no completion does. With this standard error added to a win rate,
# intervals hold as often as they should in scripts/check_scouting.py --training.
_UNFORESEEN = 0.04

Played = list[tuple[ScheduledBattle, Outcome]]


@dataclass(frozen=True)
class Matchup:
    """The finished battles of one Team against one Rival."""

    played: Played

    @property
    def rate(self) -> float:
        return fmean([outcome.score or 0 for _, outcome in self.played] or [0.5])

    @property
    def variance(self) -> float:
        """Of `rate`, from the dice. It is padded as Agresti and Coull pad it."""
        count = len(self.played) + 4
        rate = (self.rate * len(self.played) + 2) / count
        return rate * (1 - rate) / count

    @property
    def spread(self) -> float:
        """The variance of the true rate from one version to the next. Noise can take it below 0."""
        versions = defaultdict[int, list[float]](list)
        for battle, outcome in self.played:
            versions[id(battle.teams[1])].append(outcome.score or 0)
        count, groups = len(self.played), [np.array(each) for each in versions.values()]
        if not 1 < len(groups) < count:
            return 0.0
        within = sum(len(each) * each.var() for each in groups) / (count - len(groups))
        between = sum(len(each) * (each.mean() - self.rate) ** 2 for each in groups)
        size = count - sum(len(each) ** 2 for each in groups) / count
        return float((between - (len(groups) - 1) * within) / size)


@dataclass(frozen=True)
class RankedTeam:
    team: Team  # With its best lead.
    matchups: list[Matchup]
    row: TeamChoiceRow


def rank(
    teams: Sequence[Team], rivals: Sequence[Rival], budget: Budget, runner: Runner
) -> list[RankedTeam]:
    """The best first. Leads are chosen beforehand, on other dice."""
    foes, seed = any_of(rivals, lead_blocks(budget.leads, runner)), runner.run.seed
    leads = lead_findings(teams, foes, seed, runner)
    led = [*map(best_lead, teams, leads)]
    matchups = _play(led, rivals, budget.matchups, seed, runner)
    rows = (
        row.model_copy(update={"leads": own})
        for row, own in zip(_choices(led, rivals, matchups), leads, strict=True)
    )
    return sorted(map(RankedTeam, led, matchups, rows), key=lambda each: -each.row.strength)


def _play(
    teams: Sequence[Team], rivals: Sequence[Rival], counts: Sequence[int], seed: str, runner: Runner
) -> list[list[Matchup]]:
    """For each Team, against each Rival so many times."""
    foes = [rival.teams(count) for rival, count in zip(rivals, counts, strict=True)]
    battles = [
        [battles_with(team, own, f"{seed}/{place}") for place, own in enumerate(foes)]
        for team in teams
    ]
    outcomes = iter(runner.play([battle for row in battles for own in row for battle in own]))

    def matchup(own: list[ScheduledBattle]) -> Matchup:
        played = zip(own, outcomes, strict=False)
        return Matchup([pair for pair in played if pair[1].score is not None])

    return [[*map(matchup, row)] for row in battles]


def _choices(
    teams: Sequence[Team], rivals: Sequence[Rival], matchups: Sequence[Sequence[Matchup]]
) -> list[TeamChoiceRow]:
    """In the order of `teams`. The doubt about a Rival's sets is pooled over them all."""
    doubts = [_doubt(rival, [row[at] for row in matchups]) for at, rival in enumerate(rivals)]
    rates = np.array([[each.rate for each in row] for row in matchups])
    variances = np.array([[each.variance for each in row] for row in matchups]) + doubts
    chances = np.array([rival.chance for rival in rivals])

    # They can pick among the Teams that they have shown. The chance of a new one stays as it was.
    shown = np.array([bool(rival.species) for rival in rivals])
    rest = (rates * chances)[:, ~shown].sum(axis=1, keepdims=True)
    part = chances[shown].sum()
    shares = safest_mix(part * rates[:, shown] + rest, part * np.sqrt(variances[:, shown]))

    def row(at: int) -> TeamChoiceRow:
        own = [
            RivalMatchupRow(
                opponent=rival.name,
                win_rate=round(each.rate, 4),
                **_interval(each.rate, variance),
                battles=len(each.played),
            )
            for rival, each, variance in zip(rivals, matchups[at], variances[at], strict=True)
        ]
        strength = math.fsum(chances * rates[at])
        return TeamChoiceRow(
            team=teams[at].name,
            strength=round(strength, 4),
            **_interval(strength, math.fsum(chances**2 * variances[at])),
            share=float(shares[at]),
            lead=teams[at].members[0].species,
            battles=sum(each.battles for each in own),
            matchups=own,
        )

    return [*map(row, range(len(teams)))]


def _doubt(rival: Rival, matchups: Sequence[Matchup]) -> float:
    """The true Team is one more draw like the completions, so more battles do not shrink this."""
    if not rival.is_guessed:
        return 0.0
    spread = max(fmean(each.spread for each in matchups), 0)
    return spread * (1 + 1 / len(rival.versions)) + _UNFORESEEN**2


def _interval(rate: float, variance: float) -> dict[str, Any]:
    margin = PLAIN_Z * math.sqrt(variance)
    return {"ci_low": round(max(rate - margin, 0), 4), "ci_high": round(min(rate + margin, 1), 4)}
