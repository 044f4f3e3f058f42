"""Which lead, and which Team. Both are raced, and no figure from a race is reported."""

import math
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from crucible import defaults
from crucible.dex.team import Team
from crucible.experiments.confirm import confirm
from crucible.experiments.experiment import OPENINGS, Experiment, Trials
from crucible.experiments.race import Round, race
from crucible.scouting.records import FindingRow
from crucible.scouting.rivals import Rival, sparring_partner
from crucible.sets.edits import with_lead
from crucible.stats.sequential import least_budget

_WORTH_CHANGING = 0.01  # A lead.
_RACED_SHARE = 2 / 3  # Of a lead's battles. The rest measure it.
_FINAL_LEADS = 3


class Led(NamedTuple):
    """A Team with its lead first. `leads` has the best other against the one that it came with."""

    team: Team
    leads: list[FindingRow]


class Order(NamedTuple):
    teams: list[Team]  # The best first.
    against_shown: Team  # The best, if they bring a Team that they have shown.


def best_lead(team: Team, rivals: Sequence[Rival], experiment: Experiment) -> Led:
    """Its own, unless another is clearly better. There is no team preview, so it is one for all."""
    budget, partner = experiment.budget, [sparring_partner(rivals)]
    openings = experiment.shortened(OPENINGS.turns)
    raced = Trials(openings.with_dice("leads"), partner)
    leads = [with_lead(team, place) for place in range(len(team.members))]
    if len(leads) == 1 or budget.left < least_budget(len(leads), 1) * openings.cost * 2:
        return Led(team, [])

    def own_first(ranked: list[Team]) -> list[Team]:
        return [team, *(each for each in ranked if each != team)]

    score = partial(_played_on, raced)
    rounds = [Round(score, _FINAL_LEADS, own_first), Round(score, 2, own_first)]
    with budget.limited_to(int(budget.left * _RACED_SHARE)):
        _, other = race(leads, rounds, budget)
    gain = raced.gain(team, other)
    chosen = other if gain.low > 0 and gain.mean >= _WORTH_CHANGING else team

    fresh = Trials(openings.with_dice("fresh leads"), partner)
    [row] = confirm(fresh, team, [other], margin=defaults.MARGIN / 100, first_look=None)
    finding = FindingRow.of(
        "lead", other.members[0].species, row.estimate, row.battles, team.members[0].species
    )
    return Led(chosen, [finding])


def best_first(teams: Sequence[Team], rivals: Sequence[Rival], experiment: Experiment) -> Order:
    """The one that leads against their shown Teams plays on, however it does against a new one."""
    groups = [each for each in rivals if not each.is_new], [each for each in rivals if each.is_new]
    trials = Trials(experiment.with_dice("order"), [sparring_partner(own) for own in groups if own])

    def best_against_shown(among: Sequence[Team]) -> Team:
        return max(among, key=lambda team: _rates(trials, team)[0])

    def with_both_leaders(ranked: list[Team]) -> list[Team]:
        leader = best_against_shown(ranked)
        rest = [each for each in ranked[1:] if each != leader]
        return [ranked[0], *rest] if leader == ranked[0] else [ranked[0], leader, *rest]

    score = partial(_played_on, trials)
    halvings = range(1, math.ceil(math.log2(len(teams))))
    rounds = [Round(score, math.ceil(len(teams) / 2**n), with_both_leaders) for n in halvings]
    finalists = race(teams, [*rounds, Round(score, None)], experiment.budget)
    beaten = sorted(
        (team for team in teams if team not in finalists),
        key=lambda team: (-trials.played(team), -_strength(trials, team)),
    )
    return Order([*finalists, *beaten], best_against_shown(finalists))


def _played_on(trials: Trials, teams: Sequence[Team], battles: int) -> dict[Team, float]:
    """Their Strengths, after so many more battles among them."""
    trials.scores(teams, trials.played(teams[0]) + trials.affordable(battles) // len(teams))
    return {team: _strength(trials, team) for team in teams}


def _strength(trials: Trials, team: Team) -> float:
    return math.fsum(trials.weights * _rates(trials, team))


def _rates(trials: Trials, team: Team) -> list[float]:
    """Against each opponent, so far. A battle that failed counts as lost."""
    [scores] = trials.scores([team], trials.played(team))
    return [math.fsum(row) / max(len(row), 1) for row in np.nan_to_num(scores)]
