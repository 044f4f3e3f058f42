"""The finish: the winners play again, with dice and opponents that did not choose them.

It also makes the rows of the result.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from crucible.designer.breeding import Candidate
from crucible.designer.constraints import Constraints
from crucible.designer.evolution import Evolution
from crucible.designer.fitness import Fitness
from crucible.designer.plan import DesignOpponents, DesignPlan, both_sides
from crucible.designer.records import (
    ArchiveRow,
    ConstraintsRow,
    DesignedRow,
    FitnessRow,
    MeasuredRow,
    MeasureRow,
    ProposerRow,
    StepRow,
)
from crucible.dex.team import TEAM_SIZE, Team
from crucible.experiments.experiment import Experiment, Trials
from crucible.experiments.retest import Conclusion
from crucible.sets.edits import changes
from crucible.sets.roles import style_of
from crucible.stats.sequential import Verdict, verdict_on, z_for
from crucible.teamwork.foes import foes_among
from crucible.teamwork.roles import roles_of
from crucible.teamwork.rows import role_rows
from crucible.util.notes import note

_HURRIED_BATTLES = 200  # A Team and group of opponents, after Ctrl-C.


class Finish:
    """What has been measured is kept, so an interruption loses only the rest."""

    def __init__(
        self, experiment: Experiment, teams_met: DesignOpponents, plan: DesignPlan
    ) -> None:
        self._experiment, self._teams_met, self._plan = experiment, teams_met, plan
        fresh = experiment.with_dice("fresh")
        self._fresh = {group: Trials(fresh, group) for group in teams_met.finish}
        on_showdown = experiment.with_dice("referee").with_settings(arena="showdown")
        self._refereed = Trials(on_showdown, teams_met.refereed)

    def play(self, teams: Sequence[Team], *, hurried: bool) -> None:
        """The start, if it is measured, comes first."""
        battles, refereed = self._plan.finish_battles, self._plan.referee_each
        a_team = self._teams_met.finish_battles(battles, refereed)
        self._experiment.budget.expect(len(teams) * a_team)
        if hurried:
            battles = min(battles, _HURRIED_BATTLES)
        for team in teams:
            for group, trials in self._fresh.items():
                trials.scores([team], both_sides(battles / len(group)))
        if not hurried:
            if self._experiment.settings.arena == "engine":
                note("The last battles check the winners on Showdown, and are slower.")
            self._refereed.scores(teams, refereed)

    def measures(self, team: Team, start: Team | None) -> dict[str, MeasureRow | None]:
        met = self._teams_met
        groups = {"gauntlet": met.gauntlet, "held_out": met.held_out, "g1": met.g1}
        trials = {
            key: self._fresh.get(group.opponents) if group else None
            for key, group in groups.items()
        }
        return {
            key: _measure(each, team, start)
            for key, each in (trials | {"showdown": self._refereed}).items()
        }

    def verdict(self, team: Team, start: Team | None, rivals: int) -> Verdict | None:
        """Against the Gauntlet alone. Any of the `rivals` may be lucky, so they raise the bar."""
        trials = self._fresh[self._teams_met.gauntlet.opponents]
        if start is None or start is team or not trials.played(team):
            return None
        return verdict_on(trials.gain(start, team, z_for(rivals)))


def _measure(trials: Trials | None, team: Team, start: Team | None) -> MeasureRow | None:
    if trials is None:
        return None
    found, battles = trials.strength(team)
    if not battles:
        return None
    row = MeasureRow(strength=found.rate, ci_low=found.low, ci_high=found.high, battles=battles)
    if start is None or start is team:
        return row
    gain = trials.gain(start, team)
    return row.model_copy(update={"gain": gain.mean, "gain_low": gain.low, "gain_high": gain.high})


def whole(start: Team | None) -> Team | None:
    """A gain on part of a Team would only show that six Pokémon beat fewer."""
    return start if start and len(start.members) == TEAM_SIZE else None


def team_rows(
    winners: Sequence[Candidate],
    names: Sequence[str | None],
    search: Evolution,
    finish: Finish,
    threats: Sequence[Team],
) -> list[DesignedRow]:
    """The fittest first. In order of the finish, the first would be the luckiest in it."""
    start, foes = search.start.team if search.start else None, foes_among(threats)
    rows = [
        DesignedRow(
            **_measured(winner.team, name, finish, whole(start)),
            verdict=finish.verdict(winner.team, whole(start), len(winners)),
            roles=role_rows(roles_of(winner.team, foes)),
            **_fit(search.fitness[winner]),
            changes=changes(start, winner.team) if start else [],
            lineage=[*_lineage(winner, search)],
        )
        for winner, name in zip(winners, names, strict=True)
    ]
    rows.sort(key=lambda row: -row.fitness)
    return [row.model_copy(update={"team": f"Design {n}"}) for n, row in enumerate(rows, 1)]


def conclusions(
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


def _lineage(candidate: Candidate, search: Evolution) -> Iterator[StepRow]:
    for each in candidate.ancestry():
        before = each.parent.team if each.parent else None
        species = [", ".join(member.species for member in each.team.members)]
        yield StepRow(
            generation=each.generation,
            proposer=each.proposer,
            how=each.how,
            changes=changes(before, each.team) if before else species,
            strength=search.strength(each),
        )
