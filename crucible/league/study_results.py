"""The result of `study`: its file's fields, its tables, and its words."""

from typing import Literal

import pandas as pd

from crucible.league.results import (
    LABELS,
    EstimateRow,
    League,
    RunsRecord,
    figure_text,
    with_interval,
)
from crucible.results.result import table_of

PredictionVerdict = Literal["held", "failed", "undecided"]


class ContrastRow(EstimateRow):
    """Of two models, or two set-ups, it is the first less the second."""

    measure: str
    models: list[str]
    setups: list[str]
    seeds: int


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

    @property
    def seal(self) -> str:
        """The SHA-256 of the study as it was sealed."""
        return self._record.seal

    @property
    def edits(self) -> list[str]:
        """What has been changed since."""
        return list(self._record.edits)

    @property
    def predictions(self) -> pd.DataFrame:
        """A row for each, with its verdict."""
        return table_of(self._record.predictions, PredictionRow, "claim", "verdict")

    @property
    def exploratory(self) -> pd.DataFrame:
        """The differences, and differences of differences, that nobody predicted."""
        return table_of(self._record.exploratory, ContrastRow)

    def __repr__(self) -> str:
        record = self._record
        verdicts = (f"{verdict(row)}: {row.claim}" for row in record.predictions)
        return "\n".join([super().__repr__(), *record.edits, *verdicts])


def is_a_difference(row: ContrastRow) -> bool:
    return len(row.models) + len(row.setups) > 2


def subject(row: ContrastRow) -> str:
    """What a contrast is of."""
    models, setups = " minus ".join(row.models), " minus ".join(row.setups)
    if len(row.models) == len(row.setups) == 2:
        return f"{models}: change from {row.setups[1]} to {row.setups[0]}"
    return f"{models}: {setups}"


def finding(row: ContrastRow) -> str:
    return with_interval(row.measure, row, signed=is_a_difference(row))


def rule(row: PredictionRow) -> str:
    bounds = (("above", row.above), ("below", row.below))
    signed = is_a_difference(row)
    said = (
        f"{word} {figure_text(row.measure, at, signed=signed and at != 0)}"
        for word, at in bounds
        if at is not None
    )
    return f"{LABELS.get(row.measure, row.measure)}, {subject(row)}, is {' and '.join(said)}"


def verdict(row: PredictionRow) -> str:
    return row.verdict.capitalize() + " (exploratory: not as sealed)" * row.exploratory


def outlook(row: PredictionRow, seeds: int) -> str:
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
