"""What a design shows: its finish as Charts, and its search as a Curve."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from crucible.designer.results import (
    DesignRecord,
    GenerationRow,
    MeasuredRow,
    ProposerRow,
    gain_text,
    measures_shown,
    yardstick,
)
from crucible.report import limits
from crucible.report.charts import Chart, Line, round_ticks
from crucible.report.text import percent

SERIES = {"best": "Best", "mean": "Mean of the population"}
_MOST_MARKED = 25  # Generations. With more, their marks would hide the lines.
_MOST_GAPS = 5  # Between the numbered generations.
_LEAST_REACH = 0.01  # Of the axis beyond the figures, so that a flat curve has one.


@dataclass(frozen=True)
class Curve:
    """Fitness by generation. A generation's number is its place in `rows`."""

    rows: Sequence[GenerationRow]

    @cached_property
    def series(self) -> dict[str, list[float]]:
        return {
            name: [min(max(getattr(row, f"{name}_fitness"), 0.0), 1.0) for row in self.rows]
            for name in SERIES
        }

    @property
    def last(self) -> int:
        return max(len(self.rows) - 1, 0)

    @property
    def is_marked(self) -> bool:
        return len(self.rows) <= _MOST_MARKED

    @property
    def stride(self) -> int:
        return max(math.ceil(self.last / limits.GENERATIONS), 1)

    @property
    def drawn(self) -> list[int]:
        """The generations that a page has room for, the first and the last among them."""
        return [*range(0, self.last, self.stride), self.last] if self.rows else []

    @cached_property
    def ticks(self) -> list[float]:
        values = [value for own in self.series.values() for value in own] or [0.5]
        return round_ticks(max(min(values) - _LEAST_REACH, 0), min(max(values) + _LEAST_REACH, 1))

    @property
    def numbered(self) -> range:
        steps = (digit * 10**power for power in range(9) for digit in (1, 2, 5))
        return range(0, self.last + 1, next(n for n in steps if self.last <= _MOST_GAPS * n))

    def tick(self, value: float) -> str:
        return f"{100 * value:g}%"

    def across(self, generation: int) -> str:
        return percent(self._x(generation))

    def down(self, value: float) -> str:
        return percent(self._y(value))

    def points(self, name: str) -> str:
        """Of a polyline, in a box of 100 by 100."""
        values = self.series[name]
        return " ".join(
            f"{100 * self._x(n):.1f},{100 * self._y(values[n]):.1f}" for n in self.drawn
        )

    def _x(self, generation: int) -> float:
        return generation / self.last if self.last else 0.5

    def _y(self, value: float) -> float:
        return (self.ticks[-1] - value) / (self.ticks[-1] - self.ticks[0])


def contenders(record: DesignRecord, most: int) -> list[tuple[str, MeasuredRow]]:
    """The first winners and then the start, each with its label."""
    measured = yardstick(record)
    start = [(f"{measured.team} (start)", measured)] if measured else []
    return [*((row.team, row) for row in record.teams[:most]), *start]


def finish(record: DesignRecord) -> dict[str, Chart]:
    """A Chart for each measure that was made. They share an axis, so that a drop shows."""
    teams = contenders(record, limits.CHARTED)
    lines = {
        key: [_line(*each, key) for each in teams if getattr(each[1], key)]
        for key in measures_shown(record)
    }
    ends = [end for own in lines.values() for line in own for end in (line.low, line.high)]
    return {key: Chart("Team", "Strength", own, spans=ends) for key, own in lines.items() if own}


def _line(label: str, row: MeasuredRow, key: str) -> Line:
    found = getattr(row, key)
    note = f"Gain {gain}" if (gain := gain_text(found)) else ""
    return Line(label, found.strength, found.ci_low, found.ci_high, found.battles, note)


def best_proposers(record: DesignRecord) -> list[ProposerRow]:
    """Those with the highest share of proposals that improved, unless none did."""
    highest = max((row.share or 0 for row in record.proposers), default=0)
    return [row for row in record.proposers if highest and row.share == highest]
