"""The Charts of the league."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from crucible.league.probe_results import PROBED, HealingRow, ProbeRecord
from crucible.league.results import (
    LABELS,
    MEASURES,
    EstimateRow,
    RunsRecord,
    by_measure,
    entrant,
    figure_text,
)
from crucible.league.study_results import (
    ContrastRow,
    PredictionRow,
    StudyRecord,
    is_a_difference,
    subject,
)
from crucible.report.benches import AccuracyChart
from crucible.report.charts import Chart, Line

VERDICTS = {"held": "better", "failed": "worse", "undecided": "undecided"}


@dataclass(frozen=True)
class MeasureChart(Chart):
    """In a measure's own units. `bound` is where its line is drawn."""

    key: str = ""
    bound: float = 0.0
    counted: str = "Runs"

    @property
    def even(self) -> float:
        return self.bound

    @cached_property
    def ticks(self) -> list[float]:
        ends = [
            self.bound,
            *self.spans,
            *(at for each in self.lines for at in (each.low, each.high)),
        ]
        low, high = max(min(ends), -1e9), min(max(ends), 1e9)
        unit = 10.0 ** math.floor(math.log10(max(high - low, 0.05) / 5))
        step = next(unit * n for n in (1, 2, 5, 10, 20) if (high - low) / (unit * n) <= 5)
        first = math.floor(low / step)
        return [n * step for n in range(first, max(math.ceil(high / step), first + 1) + 1)]

    def figure(self, value: float) -> str:
        return figure_text(self.key, value, signed=self.signed)

    def tick(self, value: float) -> str:
        is_share = self.key in MEASURES and MEASURES[self.key].is_share
        return f"{100 * value:g}{'' if self.signed else '%'}" if is_share else f"{value:g}"

    def lean(self, line: Line) -> str:
        return super().lean(line) if self.signed or line.verdict else "level"


def figures(record: RunsRecord, measure: str = "battles_won") -> Chart:
    rows = by_measure(record).get(measure, [])
    lines = [_line(entrant(record, row), row, row.runs) for row in rows if row.value is not None]
    spans = [5] if measure == "battles_won" else []
    return MeasureChart("Model", LABELS[measure], lines, spans=spans, key=measure)


def leader(record: RunsRecord) -> Line | None:
    return max(figures(record).lines, key=lambda line: line.value, default=None)


def prediction(row: PredictionRow) -> Chart:
    bounds = [bound for bound in (row.above, row.below) if bound is not None]
    chart = _contrasts(row.measure, [row])
    verdict, outcome = VERDICTS[row.verdict], row.verdict.capitalize()
    lines = [replace(line, verdict=verdict, outcome=outcome) for line in chart.lines]
    return replace(chart, lines=lines, spans=bounds, bound=[*bounds, 0][0])


def exploratory(record: StudyRecord) -> list[Chart]:
    rows = record.exploratory
    measures = dict.fromkeys(row.measure for row in rows)
    return [_contrasts(each, [row for row in rows if row.measure == each]) for each in measures]


def healing(rows: Iterable[HealingRow], rate: str) -> Chart:
    lines = [
        Line(
            row.model if row.hp is None else f"{row.hp}% HP",
            getattr(row, rate),
            getattr(row, f"{rate}_low"),
            getattr(row, f"{rate}_high"),
            row.answers,
            note=f"{row.potions} left" if row.potions else "any number left",
        )
        for row in rows
    ]
    is_pooled = any(row.hp is None for row in rows)
    subject, spans = ("Model", []) if is_pooled else ("Version", [1.0])
    return AccuracyChart(subject, PROBED[rate], lines, spans=spans, counted="Answers")


def healing_differences(record: ProbeRecord, rate: str) -> Chart:
    lines = [
        Line(
            f"{row.model} minus {row.other}",
            getattr(row, rate),
            getattr(row, f"{rate}_low"),
            getattr(row, f"{rate}_high"),
            row.answers,
        )
        for row in record.differences
    ]
    return Chart("Models", PROBED[rate], lines, True, counted="Versions")


def by_model(record: ProbeRecord) -> dict[str, list[HealingRow]]:
    rows = sorted(record.healing, key=lambda row: (row.potions or 0, row.hp or 0))
    models = dict.fromkeys(row.model for row in record.healing)
    return {model: [row for row in rows if row.model == model] for model in models}


def _contrasts(measure: str, rows: Sequence[ContrastRow]) -> MeasureChart:
    lines = [_line(subject(row), row, row.seeds) for row in rows if row.value is not None]
    label, signed = LABELS.get(measure, measure), is_a_difference(rows[0])
    return MeasureChart("Of", label, lines, signed, counted="Seeds", key=measure, level=90)


def _line(label: str, row: EstimateRow, count: int) -> Line:
    value = row.value or 0
    if row.ci_low is None or row.ci_high is None:
        return Line(label, value, value, value, count, has_interval=False)
    return Line(label, value, row.ci_low, row.ci_high, count)
