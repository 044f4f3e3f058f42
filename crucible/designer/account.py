"""From a finished search to the rows of its result."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from crucible.comparison.confirming import Conclusion
from crucible.designer import records
from crucible.designer.candidate import Candidate
from crucible.designer.constraints import Constraints
from crucible.designer.finish import Finish
from crucible.designer.fitness import Fitness, Scorer
from crucible.designer.search import Evolution
from crucible.designer.styles import style_of
from crucible.dex.team import Team
from crucible.teams.edits import changes


def team_rows(
    winners: Sequence[Candidate],
    names: Sequence[str | None],
    search: Evolution,
    scorer: Scorer,
    finish: Finish,
) -> list[records.DesignedRow]:
    """Best first, by the finish if it was played."""
    start = search.start.team if search.start else None
    rows = [
        records.DesignedRow(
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
    rows: Sequence[records.DesignedRow], winners: Sequence[Candidate], start: Team | None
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


def start_row(start: Team | None, finish: Finish) -> records.MeasuredRow | None:
    return records.MeasuredRow(**_measured(start, None, finish, None)) if start else None


def archive_rows(search: Evolution) -> list[records.ArchiveRow]:
    return [
        records.ArchiveRow(
            style=style,
            generation=each.generation,
            paste=each.team.paste,
            **_fit(search.fitness[each]),
        )
        for style, each in search.archive.items()
    ]


def proposer_rows(search: Evolution, model_unusable: int | None) -> list[records.ProposerRow]:
    """`model_unusable` is None if no model was used."""
    tallies = {name: Counter(search.tallies[name]) for name in ("random", "critic", "model")}
    tallies["model"]["illegal"] += model_unusable or 0
    return [
        records.ProposerRow(
            proposer=name,
            unusable=tally["illegal"],
            tried=tally["tried"],
            improved=tally["improved"],
            share=tally["improved"] / made if (made := tally["illegal"] + tally["tried"]) else None,
        )
        for name, tally in tallies.items()
        if name != "model" or model_unusable is not None
    ]


def constraints_row(constraints: Constraints) -> records.ConstraintsRow:
    exact = [member for member in constraints.kept.values() if member]
    return records.ConstraintsRow(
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
    parts = records.FitnessRow(
        strength=fitness.strength,
        sparring=fitness.sparring,
        peers=fitness.peers,
        worst_matchup=fitness.worst,
        battles=fitness.battles,
    )
    return {"fitness": fitness.total, "fitness_parts": parts}


def _lineage(candidate: Candidate, scorer: Scorer) -> Iterator[records.StepRow]:
    for each in candidate.ancestry():
        before = each.parent.team if each.parent else None
        species = [", ".join(member.species for member in each.team.members)]
        yield records.StepRow(
            generation=each.generation,
            proposer=each.proposer,
            how=each.how,
            changes=changes(before, each.team) if before else species,
            strength=scorer.strength(each) if scorer.battles(each) else None,
        )
