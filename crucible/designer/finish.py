"""The finish: the winners play again, with dice and opponents that did not choose them.

It also makes the rows of the result.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from crucible.designer.candidate import DEFENSIVE, Candidate, style_of
from crucible.designer.constraints import Constraints
from crucible.designer.evolution import Evolution
from crucible.designer.fitness import Fitness, Scorer
from crucible.designer.plan import DesignOpponents, DesignPlan
from crucible.designer.results import (
    ArchiveRow,
    ConstraintsRow,
    DesignedRow,
    FitnessRow,
    MeasuredRow,
    MeasureRow,
    ProposerRow,
    StepRow,
)
from crucible.dex.team import Team
from crucible.evaluation.confirm import Conclusion
from crucible.evaluation.trials import Trials
from crucible.run.runner import Runner
from crucible.stats.sequential import PLAIN_Z, difference
from crucible.teams import Opponent
from crucible.teams.edits import changes
from crucible.util.notes import note

_ENOUGH_FINALISTS = 3
_FAR_BEHIND = 0.2  # In fitness. Only the stall Team is a finalist from further back.
_HURRIED_BATTLES = 400  # A Team, after Ctrl-C.


def finalists(search: Evolution, most: int) -> list[Candidate]:
    """The best of different styles, no two with five species in common, and one of them stall.

    If the constraints leave few styles, the best Teams that differ at all make up the number.
    """
    best = search.population[0]
    bar = search.fitness[best].total - _FAR_BEHIND
    worthy = [
        each
        for each, fit in search.fitness.items()
        if fit.total >= bar and each is not search.start
    ]
    chosen = [*dict.fromkeys([best, search.archive.get(DEFENSIVE, best)])][:most]
    styles = {each.style for each in chosen}
    for candidate in worthy:
        is_apart = all(len(candidate.species - each.species) >= 2 for each in chosen)
        if is_apart and candidate.style not in styles and len(chosen) < most:
            chosen.append(candidate)
            styles.add(candidate.style)
    for apart in (2, 1, 0):
        for candidate in worthy:
            is_apart = all(len(candidate.species - each.species) >= apart for each in chosen)
            if is_apart and candidate not in chosen and len(chosen) < min(most, _ENOUGH_FINALISTS):
                chosen.append(candidate)
    return chosen


class Finish:
    """What has been measured is kept, so an interruption loses only the rest."""

    def __init__(
        self, runner: Runner, teams_met: DesignOpponents, plan: DesignPlan, seed: str
    ) -> None:
        self._runner, self._teams_met, self._plan = runner, teams_met, plan
        self._fresh = Trials(runner, teams_met.finish, f"{seed}/fresh")
        self._refereed = Trials(runner, teams_met.refereed, f"{seed}/referee")

    def play(self, teams: Sequence[Team], *, hurried: bool) -> None:
        """The start, if there is one, comes first."""
        each = self._plan.finish_each
        if hurried:
            each = min(each, max(_HURRIED_BATTLES // len(self._fresh.opponents) // 2 * 2, 2))
        for team in teams:
            self._fresh.scores([team], each)
        if not hurried:
            if self._runner.settings.arena == "engine":
                note("The last battles check the winners on Showdown, and are slower.")
            with self._runner.with_settings(replace(self._runner.settings, arena="showdown")):
                for team in teams:
                    self._refereed.scores([team], self._plan.referee_each)

    def measures(self, team: Team, start: Team | None) -> dict[str, MeasureRow | None]:
        teams_met = self._teams_met
        return {
            "gauntlet": _measure(self._fresh, teams_met.gauntlet.opponents, team, start),
            "held_out": _measure(self._fresh, teams_met.held_out.opponents, team, start),
            "showdown": _measure(self._refereed, teams_met.refereed, team, start),
            "g1": _measure(
                self._fresh, teams_met.g1.opponents if teams_met.g1 else (), team, start
            ),
        }


def _measure(
    trials: Trials, opponents: Sequence[Opponent], team: Team, start: Team | None
) -> MeasureRow | None:
    weights = np.array(
        [
            sum(each.weight for each in opponents if each.team.digest == met.team.digest)
            for met in trials.opponents
        ]
    )
    found, battles = trials.strength(team, weights)
    if not battles:
        return None
    row = MeasureRow(strength=found.rate, ci_low=found.low, ci_high=found.high, battles=battles)
    if start is None or start is team:
        return row
    before, after = trials.scores([start, team], trials.played(team))
    gain = difference(before[weights > 0], after[weights > 0], weights[weights > 0], PLAIN_Z)
    return row.model_copy(update={"gain": gain.mean, "gain_low": gain.low, "gain_high": gain.high})


def team_rows(
    winners: Sequence[Candidate],
    names: Sequence[str | None],
    search: Evolution,
    scorer: Scorer,
    finish: Finish,
) -> list[DesignedRow]:
    """Best first, by the finish if it was played."""
    start = search.start.team if search.start else None
    rows = [
        DesignedRow(
            **_measured(winner.team, name, finish, start),
            **_fit(search.fitness[winner]),
            changes=changes(start, winner.team) if start else [],
            lineage=[*_lineage(winner, scorer)],
        )
        for winner, name in zip(winners, names, strict=True)
    ]
    rows.sort(key=lambda row: (row.strength or 0, row.fitness), reverse=True)
    return [row.model_copy(update={"team": f"Design {n}"}) for n, row in enumerate(rows, 1)]


def claims(
    rows: Sequence[DesignedRow], winners: Sequence[Candidate], start: Team | None
) -> list[Conclusion]:
    """Against the Gauntlet: each winner's gain on the start, or without one, on an even score."""
    teams = {winner.team.paste: winner.team for winner in winners}
    made = []
    for row in rows:
        team, found = teams[row.paste], row.gauntlet
        if found and start is None:
            lead = found.strength - 0.5, found.ci_low - 0.5, found.ci_high - 0.5
            made.append(Conclusion(team, row.team, *lead))
        elif found and found.gain is not None and row.changes:
            made.append(
                Conclusion(team, row.team, found.gain, found.gain_low or 0, found.gain_high or 0)
            )
    return made


def start_row(start: Team | None, finish: Finish) -> MeasuredRow | None:
    return MeasuredRow(**_measured(start, None, finish, None)) if start else None


def archive_rows(search: Evolution) -> list[ArchiveRow]:
    return [
        ArchiveRow(
            style=style,
            generation=each.generation,
            paste=each.team.paste,
            **_fit(search.fitness[each]),
        )
        for style, each in search.archive.items()
    ]


def proposer_rows(search: Evolution, model_unusable: int | None) -> list[ProposerRow]:
    """`model_unusable` is None if no model was used."""
    tallies = {name: Counter(search.tallies[name]) for name in ("random", "critic", "model")}
    tallies["model"]["illegal"] += model_unusable or 0
    return [
        ProposerRow(
            proposer=name,
            unusable=tally["illegal"],
            tried=tally["tried"],
            improved=tally["improved"],
            share=tally["improved"] / made if (made := tally["illegal"] + tally["tried"]) else None,
        )
        for name, tally in tallies.items()
        if name != "model" or model_unusable is not None
    ]


def constraints_row(constraints: Constraints) -> ConstraintsRow:
    exact = [member for member in constraints.kept.values() if member]
    return ConstraintsRow(
        keep=[*constraints.kept],
        keep_sets=[Team(name="", members=(member,)).paste for member in exact],
        ban=sorted(constraints.banned),
        max_changes=constraints.max_changes,
    )


def _measured(team: Team, name: str | None, finish: Finish, start: Team | None) -> dict[str, Any]:
    measures, style = finish.measures(team, start), style_of(team)
    headline = {
        key: getattr(measures["gauntlet"], key, None) for key in ("strength", "ci_low", "ci_high")
    }
    labels = {"team": team.name, "paste": team.paste, "archetype": name or style, "style": style}
    return {**labels, **headline, **measures}


def _fit(fitness: Fitness) -> dict[str, Any]:
    parts = FitnessRow(
        strength=fitness.strength,
        sparring=fitness.sparring,
        peers=fitness.peers,
        worst_matchup=fitness.worst,
        battles=fitness.battles,
    )
    return {"fitness": fitness.total, "fitness_parts": parts}


def _lineage(candidate: Candidate, scorer: Scorer) -> Iterator[StepRow]:
    for each in candidate.ancestry():
        before = each.parent.team if each.parent else None
        species = [", ".join(member.species for member in each.team.members)]
        yield StepRow(
            generation=each.generation,
            proposer=each.proposer,
            how=each.how,
            changes=changes(before, each.team) if before else species,
            strength=scorer.strength(each) if scorer.battles(each) else None,
        )
