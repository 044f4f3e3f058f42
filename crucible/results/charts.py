"""Figures to draw. A page, a notebook and a plot draw the same Charts."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Literal, Self

from crucible.results import limits
from crucible.results.records import Interval
from crucible.results.words import percent, points

SHADES = 9  # As in page.css, from orange through grey to blue.

_STEPS = (0.005, 0.01, 0.02, 0.05, 0.1, 0.25, 0.5)  # Between ticks. Each divides a half.
_FEW = 6  # Teams. So few go across a heat map's top, which leaves room for their opponents' names.
_MOST_MARKED = 25  # Generations. With more, their marks would hide a curve's lines.
_MOST_GAPS = 5  # Between the numbered generations.
_LEAST_REACH = 0.01  # Of a curve's axis beyond the figures, so that a flat curve has one.


@dataclass(frozen=True)
class Line:
    """One figure of a Chart, with its interval and the `count` that it rests on."""

    label: str
    value: float
    low: float
    high: float
    count: int
    aside: str = ""
    verdict: str = ""  # "better", "worse", "equivalent" or "undecided".
    outcome: str = ""  # The verdict, in the words to show.
    has_interval: bool = True


@dataclass(frozen=True)
class Chart:
    """Of win rates, or with `signed` of differences between them. As text, it is a table."""

    subject: str
    measure: str
    lines: Sequence[Line]
    _: KW_ONLY
    signed: bool = False
    margin: float = 0.0
    spans: Sequence[float] = ()  # Values besides its own that the axis must hold.
    counted: str = "Battles"
    asides: str = ""  # What the lines' asides are.
    level: int = 95  # Of its intervals.
    ranked: bool = False
    shaded: bool = False
    link: str = ""  # With one, the first lines lead to the anchors LINK-1, LINK-2 and so on.
    most: int = limits.ROWS  # Lines on a page.

    @property
    def even(self) -> float:
        """The value that favours nobody."""
        return 0.0 if self.signed else 0.5

    @cached_property
    def ticks(self) -> list[float]:
        """Round values that span every interval, and `even`."""
        reach, least = (max(self.margin, 0.005), -1.0) if self.signed else (0.05, 0.0)
        low = max(min([self.even - reach, *self.spans, *(line.low for line in self.lines)]), least)
        high = min(max([self.even + reach, *self.spans, *(line.high for line in self.lines)]), 1.0)
        return round_ticks(low, high)

    def within(self, value: float) -> float:
        return min(max(value, self.ticks[0]), self.ticks[-1])

    def place(self, value: float) -> str:
        """How far along the axis it lies."""
        first, last = self.ticks[0], self.ticks[-1]
        return percent((self.within(value) - first) / (last - first))

    def figure(self, value: float) -> str:
        return points(value) if self.signed else percent(value)

    def is_minor(self, tick: float) -> bool:
        """Whether a narrow page leaves it out. That has room for three, with `even` one of them."""
        steps = round((tick - self.even) / (self.ticks[1] - self.ticks[0]))
        return steps % (len(self.ticks) // 2) != 0

    def tick(self, value: float) -> str:
        if not self.signed:
            return percent(value, 0)
        return f"{100 * value:+g}" if value else "0"

    def lean(self, line: Line) -> str:
        """Whether it is shown to be above `even`, or below."""
        if line.verdict:
            return {"better": "up", "worse": "down"}.get(line.verdict, "level")
        return "up" if line.low > self.even else "down" if line.high < self.even else "level"


class ShareChart(Chart):
    """Of shares such as accuracy, which start from nothing and have no even value."""

    @property
    def even(self) -> float:
        return 0.0

    @cached_property
    def ticks(self) -> list[float]:
        return round_ticks(0, min(max([0.05, *self.spans, *(line.high for line in self.lines)]), 1))

    def lean(self, line: Line) -> str:
        return "level"


def lowest_first(lines: Iterable[Line]) -> list[Line]:
    return sorted(lines, key=lambda line: line.value)


def round_ticks(low: float, high: float) -> list[float]:
    for step in _STEPS:
        counts = range(math.floor(low / step), math.ceil(high / step) + 1)
        if len(counts) <= 7:
            break
    return [count * step for count in counts]


@dataclass(frozen=True)
class HeatMap:
    """A cell is a Team's win rate against a `foe`, whichever way the Teams run."""

    foe: str
    columns: Sequence[str]
    rows: Sequence[tuple[str, Sequence[Interval | None]]]
    teams_across: bool
    all_foes: int  # With those that there is no room for.

    @classmethod
    def of(cls, foe: str, cells: Mapping[str, Mapping[str, Interval]], foes: Sequence[str]) -> Self:
        """`cells` has rows with a `win_rate` and `battles`, by Team and then by foe."""
        teams, kept = [*cells][: limits.CHARTED], foes[: limits.ROWS]
        if len(teams) <= _FEW and len(teams) < len(kept):
            rows = [(name, [cells[team].get(name) for team in teams]) for name in kept]
            return cls(foe, teams, rows, True, len(foes))
        rows = [(team, [cells[team].get(name) for name in kept]) for team in teams]
        return cls(foe, kept, rows, False, len(foes))


def shade(rate: float) -> int:
    """A step for each ten points from 50%."""
    steps = min(int(min(abs(rate - 0.5), 1) * 10 + 0.500001), SHADES // 2)
    return SHADES // 2 + (steps if rate > 0.5 else -steps)


@dataclass(frozen=True)
class Series:
    label: str
    x: Sequence[float]
    y: Sequence[float]
    _: KW_ONLY
    colour: int = 0  # Series with the same number have the same colour.
    stroke: Literal["solid", "dashed", "dotted"] = "solid"
    marked: Sequence[int] | None = None  # The places that get a dot, if not all.
    band: tuple[Sequence[float], Sequence[float]] | None = None


@dataclass(frozen=True)
class Graph:
    """Rates against something else, for `plot`."""

    x_label: str
    y_label: str
    series: Sequence[Series]
    _: KW_ONLY
    title: str = ""
    x_ticks: Sequence[float] = ()
    y_ticks: Sequence[float] = (0, 0.25, 0.5, 0.75, 1)


@dataclass(frozen=True)
class Curve:
    """The best and the mean fitness of each generation."""

    best: Sequence[float]
    mean: Sequence[float]

    @property
    def series(self) -> list[tuple[str, str, Sequence[float]]]:
        """Each with its name in page.css, and its label."""
        return [("best", "Best", self.best), ("mean", "Mean of the population", self.mean)]

    @property
    def last(self) -> int:
        return max(len(self.best) - 1, 0)

    @property
    def is_marked(self) -> bool:
        return len(self.best) <= _MOST_MARKED

    @property
    def stride(self) -> int:
        return max(math.ceil(self.last / limits.GENERATIONS), 1)

    @property
    def drawn(self) -> list[int]:
        """The generations that a page has room for, the first and the last among them."""
        return [*range(0, self.last, self.stride), self.last] if self.best else []

    @cached_property
    def ticks(self) -> list[float]:
        values = [*self.best, *self.mean] or [0.5]
        return round_ticks(max(min(values) - _LEAST_REACH, 0), min(max(values) + _LEAST_REACH, 1))

    @property
    def numbered(self) -> range:
        steps = (digit * 10**power for power in range(9) for digit in (1, 2, 5))
        return range(0, self.last + 1, next(n for n in steps if self.last <= _MOST_GAPS * n))

    def across(self, generation: int) -> float:
        return generation / self.last if self.last else 0.5

    def down(self, value: float) -> float:
        return (self.ticks[-1] - value) / (self.ticks[-1] - self.ticks[0])
