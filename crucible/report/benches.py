"""The Charts of the replay benchmark."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from crucible.bench.results import AnswersRecord, FiguresRow, PairRow, PartRow, RankingRecord
from crucible.report.charts import Chart, Line, round_ticks
from crucible.stats.ratings import BASE

_STEPS = (10, 25, 50, 100, 250, 500, 1000, 10_000)


@dataclass(frozen=True)
class RatingChart(Chart):
    counted: str = "Comparisons"

    @property
    def even(self) -> float:
        return BASE

    @cached_property
    def ticks(self) -> list[float]:
        ends = [
            BASE - 10,
            BASE + 10,
            *(end for line in self.lines for end in (line.low, line.high)),
        ]
        low, high = max(min(ends), -9000) - BASE, min(max(ends), 9000) - BASE
        step = next(step for step in _STEPS if (high - low) / step <= 5)
        return [BASE + n * step for n in range(math.floor(low / step), math.ceil(high / step) + 1)]

    def figure(self, value: float) -> str:
        return f"{value:.0f}"

    def tick(self, value: float) -> str:
        return f"{value:.0f}"


@dataclass(frozen=True)
class AccuracyChart(Chart):
    """It starts from nothing, and no accuracy is an even one."""

    counted: str = "Scenarios"

    @property
    def even(self) -> float:
        return 0.0

    @cached_property
    def ticks(self) -> list[float]:
        return round_ticks(0, min(max([0.05, *self.spans, *(line.high for line in self.lines)]), 1))

    def lean(self, line: Line) -> str:
        return "level"


def ratings(record: RankingRecord) -> Chart:
    lines = [
        Line(
            row.model,
            row.rating,
            row.ci_low,
            row.ci_high,
            row.comparisons,
            f"wins {row.win_rate:.0%}, confidence {row.confidence:.0%}",
        )
        for row in record.ratings
        if row.win_rate is not None
    ]
    return RatingChart("Model", "Rating", lines)


def accuracies(rows: Iterable[FiguresRow], spans: Iterable[FiguresRow] = ()) -> Chart:
    lines = [
        Line(row.model, row.accuracy, row.accuracy_low or 0, row.accuracy_high or 0, row.scenarios)
        for row in rows
        if row.accuracy is not None
    ]
    return AccuracyChart("Model", "Exact match", lines, spans=[r.accuracy_high or 0 for r in spans])


def by_part(rows: list[PartRow]) -> dict[str, tuple[str, Chart]]:
    """Each bin or phase, with its range of ratings. Their charts share an axis."""
    parts = {row.part: [each for each in rows if each.part == row.part] for row in rows}
    return {
        part: (max(own, key=lambda row: row.scenarios).rating_range, accuracies(own, rows))
        for part, own in parts.items()
    }


def leads(record: RankingRecord) -> list[PairRow]:
    """Each two models that met, once, with the one that won more first."""
    rows = (row for row in record.head_to_head if row.shared)
    return [row for row in rows if (row.wins, row.opponent) > (row.losses, row.model)]


def headline(record: Any) -> Chart:
    """Of a ranking, or of one model's answers."""
    if isinstance(record, AnswersRecord):
        return accuracies([record.totals])
    chart = ratings(record)
    return chart if chart.lines else accuracies(record.ratings)
