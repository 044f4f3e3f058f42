"""The user's Teams against all that an opponent may bring, on dice that chose nothing."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from crucible.arena import engine
from crucible.arena.battle import BattleSettings, Outcome, ScheduledBattle
from crucible.dex.team import Team
from crucible.evaluation.evidence import TellingRow
from crucible.experiments.experiment import Experiment
from crucible.protocol.replay import bare_log
from crucible.run.budget import even
from crucible.scouting.choosing import Led
from crucible.scouting.records import RivalMatchupRow, TeamChoiceRow
from crucible.scouting.rivals import Rival, battles_with
from crucible.stats.equilibrium import safest_mix
from crucible.stats.rates import Estimate, Guessed, effective_count, predicted
from crucible.stats.sequential import PLAIN_Z

_FEWEST = 2  # Battles in a matchup: one from each side.
_SHARED_EVENLY = 0.2  # Of the others. The rest go to each Rival by its chance.

Played = list[tuple[ScheduledBattle, Outcome]]
"""The finished battles of one Team against one Rival."""


@dataclass(frozen=True)
class MeasuredTeam:
    team: Team
    played: dict[str, Played]  # By the Rival's name.
    row: TeamChoiceRow


def measure(
    teams: Sequence[Led], rivals: Sequence[Rival], experiment: Experiment
) -> list[MeasuredTeam]:
    """With the battles that are left. Its intervals allow for sets that were only guessed."""
    played = [*_play([each.team for each in teams], rivals, experiment)]
    scores = [[*map(_guessed, rivals, own)] for own in played]
    found = [[predicted([each]) for each in own] for own in scores]
    shares, names = _shares(rivals, found), [rival.name for rival in rivals]

    def row(at: int) -> TeamChoiceRow:
        (team, leads), strength = teams[at], predicted(scores[at])
        matchups = [
            RivalMatchupRow(
                opponent=name, win_rate=round(each.rate, 4), **_interval(each), battles=len(own)
            )
            for name, each, own in zip(names, found[at], played[at], strict=True)
        ]
        return TeamChoiceRow(
            team=team.name,
            strength=round(strength.rate, 4),
            **_interval(strength),
            share=shares[at],
            lead=team.members[0].species,
            battles=sum(each.battles for each in matchups),
            matchups=matchups,
            leads=leads,
            **_against_shown(rivals, scores[at]),
        )

    return [
        MeasuredTeam(each.team, dict(zip(names, played[at], strict=True)), row(at))
        for at, each in enumerate(teams)
    ]


def telling(opponent: str, played: Played, settings: BattleSettings) -> Iterator[TellingRow]:
    """A win and a loss, each of middling length."""
    for score in (1, 0):
        alike = [(each.turns, at) for at, (_, each) in enumerate(played) if each.score == score]
        if not alike:
            continue
        place = sorted(alike)[len(alike) // 2][1]
        battle = played[place][0]
        again = engine.replayed(battle, replace(settings, arena="engine"))
        if again.score == score:
            yield TellingRow(
                result="win" if score else "loss",
                opponent=opponent,
                battle=place,
                side=2 if battle.swapped else 1,
                turns=again.turns,
                log=bare_log(again.log),
            )


def _play(
    teams: Sequence[Team], rivals: Sequence[Rival], experiment: Experiment
) -> Iterator[list[Played]]:
    spare = max(experiment.budget.left // len(teams) - _FEWEST * len(rivals), 0)
    shares = (_SHARED_EVENLY / len(rivals) + (1 - _SHARED_EVENLY) * r.chance for r in rivals)
    foes = [r.teams(_FEWEST + even(spare * share)) for r, share in zip(rivals, shares, strict=True)]
    battles = [
        [battles_with(team, own, f"{experiment.seed}/{place}") for place, own in enumerate(foes)]
        for team in teams
    ]
    outcomes = iter(experiment.outcomes([one for row in battles for own in row for one in own]))
    for row in battles:
        pairs = (zip(own, outcomes, strict=False) for own in row)
        yield [[pair for pair in own if pair[1].score is not None] for own in pairs]


def _shares(rivals: Sequence[Rival], found: Sequence[Sequence[Estimate]]) -> list[float]:
    """They can pick among the Teams that they have shown. The chance of a new one stays put."""
    rates = np.array([[each.rate for each in row] for row in found])
    errors = np.array([[each.high - each.low for each in row] for row in found]) / (2 * PLAIN_Z)
    chances = np.array([rival.chance for rival in rivals])
    shown = np.array([not rival.is_new for rival in rivals])
    rest = (rates * chances)[:, ~shown].sum(axis=1, keepdims=True)
    part = chances[shown].sum()
    return [*map(float, safest_mix(part * rates[:, shown] + rest, part * errors[:, shown]))]


def _against_shown(rivals: Sequence[Rival], scores: Sequence[Guessed]) -> dict[str, Any]:
    """Nothing, if they can bring no other."""
    shown = [own for rival, own in zip(rivals, scores, strict=True) if not rival.is_new]
    if len(shown) == len(rivals):
        return {}
    found = predicted(shown)
    ends = {"known": found.rate, "known_low": found.low, "known_high": found.high}
    return {key: round(end, 4) for key, end in ends.items()}


def _guessed(rival: Rival, played: Played) -> Guessed:
    by_team = defaultdict[str, list[float]](list)
    for battle, outcome in played:
        by_team[battle.teams[1].name].append(outcome.score or 0)
    clusters = [(sum(own), len(own)) for own in by_team.values()]
    effective = effective_count(clusters) if rival.versions[0].is_drawn else None
    scores = [outcome.score or 0 for _, outcome in played]
    return Guessed(scores, rival.guesses, rival.chance, effective)


def _interval(found: Estimate) -> dict[str, Any]:
    return {"ci_low": round(found.low, 4), "ci_high": round(found.high, 4)}
