"""The user's Teams against all that an opponent may bring."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from crucible.arena.battle import Outcome, ScheduledBattle
from crucible.dex.team import Team
from crucible.experiments.experiment import Experiment
from crucible.scouting.findings import best_lead, lead_blocks, lead_findings
from crucible.scouting.preparation import RivalMatchupRow, TeamChoiceRow
from crucible.scouting.rivals import Rival, any_of, battles_with
from crucible.scouting.shares import Shares
from crucible.stats.equilibrium import safest_mix
from crucible.stats.rates import Estimate, Guessed, effective_count, predicted
from crucible.stats.sequential import PLAIN_Z

Matchup = list[tuple[ScheduledBattle, Outcome]]
"""The finished battles of one Team against one Rival."""


@dataclass(frozen=True)
class RankedTeam:
    team: Team  # With its best lead.
    matchups: list[Matchup]
    row: TeamChoiceRow


def rank(
    teams: Sequence[Team], rivals: Sequence[Rival], shares: Shares, experiment: Experiment
) -> list[RankedTeam]:
    """The best first. The leads and the order are chosen beforehand, each on other dice."""
    leads = lead_findings(teams, any_of(rivals, lead_blocks(shares.leads, experiment)), experiment)
    led = [*map(best_lead, teams, leads)]
    order = _order(led, any_of(rivals, shares.ordering), experiment.with_dice("order"))
    matchups = _play(led, rivals, shares.matchups, experiment)
    rows = _choices(led, rivals, matchups)
    return [
        RankedTeam(led[at], matchups[at], rows[at].model_copy(update={"leads": leads[at]}))
        for at in order
    ]


def _order(teams: Sequence[Team], foes: Sequence[Team], experiment: Experiment) -> list[int]:
    """The Teams' places, by their wins. The luckiest comes first, so no figure is reported."""
    battles = [battle for team in teams for battle in battles_with(team, foes, experiment.seed)]
    wins = np.nansum(experiment.scores(battles).reshape(len(teams), len(foes)), axis=1)
    return sorted(range(len(teams)), key=lambda at: -wins[at])


def _play(
    teams: Sequence[Team], rivals: Sequence[Rival], counts: Sequence[int], experiment: Experiment
) -> list[list[Matchup]]:
    """For each Team, against each Rival so many times."""
    foes = [rival.teams(count) for rival, count in zip(rivals, counts, strict=True)]
    battles = [
        [battles_with(team, own, f"{experiment.seed}/{place}") for place, own in enumerate(foes)]
        for team in teams
    ]
    outcomes = iter(
        experiment.outcomes([battle for row in battles for own in row for battle in own])
    )

    def matchup(own: list[ScheduledBattle]) -> Matchup:
        played = zip(own, outcomes, strict=False)
        return [pair for pair in played if pair[1].score is not None]

    return [[*map(matchup, row)] for row in battles]


def _choices(
    teams: Sequence[Team], rivals: Sequence[Rival], matchups: Sequence[Sequence[Matchup]]
) -> list[TeamChoiceRow]:
    """In the order of `teams`."""
    scores = [[*map(_guessed, rivals, row)] for row in matchups]
    found = [[predicted([each]) for each in row] for row in scores]
    rates = np.array([[each.rate for each in row] for row in found])
    errors = np.array([[each.high - each.low for each in row] for row in found]) / (2 * PLAIN_Z)
    chances = np.array([rival.chance for rival in rivals])

    # They can pick among the Teams that they have shown. The chance of a new one stays as it was.
    shown = np.array([bool(rival.species) for rival in rivals])
    rest = (rates * chances)[:, ~shown].sum(axis=1, keepdims=True)
    part = chances[shown].sum()
    shares = safest_mix(part * rates[:, shown] + rest, part * errors[:, shown])

    def row(at: int) -> TeamChoiceRow:
        own = [
            RivalMatchupRow(
                opponent=rival.name,
                win_rate=round(each.rate, 4),
                **_interval(each),
                battles=len(played),
            )
            for rival, each, played in zip(rivals, found[at], matchups[at], strict=True)
        ]
        strength = predicted(scores[at])
        return TeamChoiceRow(
            team=teams[at].name,
            strength=round(strength.rate, 4),
            **_interval(strength),
            share=float(shares[at]),
            lead=teams[at].members[0].species,
            battles=sum(each.battles for each in own),
            matchups=own,
        )

    return [*map(row, range(len(teams)))]


def _guessed(rival: Rival, matchup: Matchup) -> Guessed:
    by_team = defaultdict[str, list[float]](list)
    for battle, outcome in matchup:
        by_team[battle.teams[1].name].append(outcome.score or 0)
    clusters = [(sum(own), len(own)) for own in by_team.values()]
    effective = effective_count(clusters) if rival.versions[0].is_drawn else None
    scores = [outcome.score or 0 for _, outcome in matchup]
    return Guessed(scores, rival.guesses, rival.chance, effective)


def _interval(found: Estimate) -> dict[str, Any]:
    return {"ci_low": round(found.low, 4), "ci_high": round(found.high, 4)}
