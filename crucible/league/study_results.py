"""The result of `study`: its file's fields, its tables, and its outline."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal

from crucible.league.outline import (
    MeasureChart,
    battles_won,
    estimate_line,
    estimate_text,
    figure_text,
    heading,
    other_measures,
)
from crucible.league.records import LABELS, EstimateRow, RunsRecord
from crucible.league.results import League
from crucible.results import limits
from crucible.results.outline import (
    Details,
    Item,
    Outline,
    Parts,
    Section,
    Small,
    Table,
    Tile,
    Tiles,
    Words,
    aside,
    caveat,
    off_page,
    on_page,
)
from crucible.results.records import Count
from crucible.results.result import Frame, Stored

PredictionVerdict = Literal["held", "failed", "undecided"]

_TONES: dict[PredictionVerdict, str] = {
    "held": "better",
    "failed": "worse",
    "undecided": "undecided",
}
_MOST_DIFFERENCES = 24  # In a summary.


class ContrastRow(EstimateRow):
    """Of two models, or two set-ups, it is the first less the second."""

    measure: str
    models: list[str]
    setups: list[str]
    seeds: Count


class PredictionRow(ContrastRow):
    claim: str
    above: float | None
    below: float | None
    verdict: PredictionVerdict
    seeds_needed: int | None
    exploratory: bool


class StudyRecord(RunsRecord):
    kind: Literal["study"]
    title: str
    seal: str
    edits: list[str]
    predictions: list[PredictionRow]
    exploratory: list[ContrastRow]


class Study(League):
    """What `study` found. The intervals of its predictions and differences are 90%."""

    _record: StudyRecord

    seal = Stored[str]("The SHA-256 of the study as it was sealed.")
    edits = Stored[list[str]]("What has been changed since it was sealed.")
    predictions = Frame("A row for each, with its verdict.", first=["claim", "verdict"])
    exploratory = Frame("The differences, and differences of differences, that nobody predicted.")

    def _outline(self) -> Outline:
        record, runs = self._record, super()._outline()
        sealed = [row.verdict for row in record.predictions if not row.exploratory]
        method = (
            "Differences are paired by seed. A prediction held if its whole 90% interval meets its "
            "rule, failed if none of it does, and is otherwise undecided."
        )
        title: Words = ["Predictions,", Small(f"sealed as {record.seal[:12]} (90% intervals)")]
        return Outline(
            title=record.title,
            answer=[
                off_page(heading(record)),
                runs.answer,
                on_page(f"Predictions tested as sealed: {len(sealed):,}."),
                Tiles(
                    [Tile(verdict.capitalize(), str(sealed.count(verdict))) for verdict in _TONES]
                ),
                (caveat(f"Edited since it was sealed: {edit}") for edit in record.edits),
            ],
            detail=[
                Section(title, [*_predictions(record)] or "None was made.", announced=True),
                Section("Exploratory", _exploratory(record), announced=True),
                battles_won(record),
                on_page(other_measures(record)),
            ],
            method=[runs.method, method],
            facts={"Seal": record.seal, **runs.facts},
            left_out=None,
        )


def _predictions(record: StudyRecord) -> Iterator[Item]:
    for row in record.predictions[: limits.ROWS]:
        bounds = [bound for bound in (row.above, row.below) if bound is not None]
        chart, verdict = _chart(row.measure, [row]), row.verdict.capitalize()
        lines = [
            replace(line, verdict=_TONES[row.verdict], outcome=verdict) for line in chart.lines
        ]
        chart = replace(chart, lines=lines, spans=bounds, bound=bounds[0] if bounds else 0)
        if row.exploratory:
            verdict += " (exploratory: not as sealed)"
        found = aside(off_page(f"Found: {_finding(row)}."), _outlook(row, record.seeds))
        yield Item(
            f"{verdict}: {row.claim}", [aside(f"Rule: {_rule(row)}."), found, on_page(chart)]
        )


def _exploratory(record: StudyRecord) -> Iterator[Parts]:
    measures = defaultdict(list)
    for row in record.exploratory:
        measures[row.measure].append(row)
    if measures:
        yield aside(
            "Nobody predicted these. About one 90% interval in ten is wrong by chance, so test any "
            "finding here in a new study."
        )
    if rows := [[_subject(row), _finding(row)] for row in measures.get("battles_won", [])]:
        table = Table(["Difference", LABELS["battles_won"]], rows, few=_MOST_DIFFERENCES)
        yield off_page(table, "The report has the other measures.")
    for place, (measure, own) in enumerate([*measures.items()][: limits.LISTED]):
        chart = _chart(measure, own)
        yield on_page(Details(chart.measure, chart, is_open=place == 0))


def _chart(measure: str, rows: Sequence[ContrastRow]) -> MeasureChart:
    lines = [estimate_line(_subject(row), row, row.seeds) for row in rows if row.value is not None]
    label, signed = LABELS.get(measure, measure), _is_a_difference(rows[0])
    return MeasureChart("Of", label, lines, signed=signed, counted="Seeds", key=measure, level=90)


def _is_a_difference(row: ContrastRow) -> bool:
    return len(row.models) + len(row.setups) > 2


def _subject(row: ContrastRow) -> str:
    """What a contrast is of."""
    models, setups = " minus ".join(row.models), " minus ".join(row.setups)
    if len(row.models) == len(row.setups) == 2:
        return f"{models}: change from {row.setups[1]} to {row.setups[0]}"
    return f"{models}: {setups}"


def _finding(row: ContrastRow) -> str:
    return estimate_text(row.measure, row, signed=_is_a_difference(row))


def _rule(row: PredictionRow) -> str:
    bounds = (("above", row.above), ("below", row.below))
    signed = _is_a_difference(row)
    said = (
        f"{word} {figure_text(row.measure, at, signed=signed and at != 0)}"
        for word, at in bounds
        if at is not None
    )
    return f"{LABELS.get(row.measure, row.measure)}, {_subject(row)}, is {' and '.join(said)}"


def _outlook(row: PredictionRow, seeds: int) -> str:
    """Of an undecided prediction."""
    if row.verdict != "undecided":
        return ""
    if row.value is None:
        return "No run gave this figure, so it cannot be judged."
    if row.seeds < seeds:
        return "It is judged once all its runs have finished."
    if row.seeds < 2:
        return "One seed cannot settle it."
    if row.seeds_needed is None:
        return "No number of seeds would settle it, if the figure is what it seems."
    return f"A new study of about {row.seeds_needed:,} seeds would likely settle it."
