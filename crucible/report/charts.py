"""Figures with their intervals. A page and a plot draw the same Charts."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from crucible.critic.results import OUTCOMES, CritiqueRecord
from crucible.evaluation.results import (
    ArchetypeRow,
    DuelRecord,
    EvaluationRecord,
    FoeRow,
    MatchupRow,
    StrengthRow,
)
from crucible.experiments.comparison import ComparisonRecord, GroupGainRow, VariantRow
from crucible.report import limits
from crucible.report.text import percent
from crucible.results.battles import points
from crucible.scouting.preparation import RivalMatchupRow
from crucible.stats.rates import Sample, estimate

_STEPS = (0.005, 0.01, 0.02, 0.05, 0.1, 0.25, 0.5)  # Between ticks. Each divides a half.


SHADES = 9  # As in page.css, from orange through grey to blue.
_FEW = 6  # Teams. So few go across the top, which leaves room for their opponents' names.

Cell = MatchupRow | ArchetypeRow | FoeRow | RivalMatchupRow


@dataclass(frozen=True)
class Line:
    label: str
    value: float
    low: float
    high: float
    battles: int
    note: str = ""
    verdict: str = ""
    outcome: str = ""  # The verdict, in the words to show.
    has_interval: bool = True


@dataclass(frozen=True)
class Chart:
    """Of win rates, or with `signed` of differences between them."""

    subject: str
    measure: str
    lines: Sequence[Line]
    signed: bool = False
    margin: float = 0.0
    spans: Sequence[float] = ()  # Values besides its own that the axis must hold.
    counted: str = "Battles"
    level: int = 95  # Of its intervals.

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


def round_ticks(low: float, high: float) -> list[float]:
    for step in _STEPS:
        counts = range(math.floor(low / step), math.ceil(high / step) + 1)
        if len(counts) <= 7:
            break
    return [count * step for count in counts]


def strengths(rows: Iterable[StrengthRow]) -> Chart:
    lines = [Line(row.team, row.strength, row.ci_low, row.ci_high, row.battles) for row in rows]
    return Chart("Team", "Strength", lines)


def by_archetype(row: StrengthRow) -> Chart:
    lines = (
        Line(part.archetype, part.win_rate, part.ci_low, part.ci_high, part.battles)
        for part in row.archetypes
    )
    return Chart("Archetype", "Wins", _lowest_first(lines))


def by_foe(row: StrengthRow) -> Chart:
    lines = (Line(p.foe, p.win_rate, p.ci_low, p.ci_high, p.battles) for p in row.foes)
    return Chart("Teams with", "Wins", _lowest_first(lines))


def by_opponent(row: StrengthRow) -> Chart:
    lines = (
        Line(part.opponent, part.win_rate, part.ci_low, part.ci_high, part.battles, part.archetype)
        for part in row.matchups
    )
    return Chart("Opponent", "Wins", _lowest_first(lines))


def variants(record: ComparisonRecord) -> Chart:
    lines = [
        replace(_gain(row), note="; ".join(row.changes), outcome=row.verdict.capitalize())
        for row in record.variants
    ]
    return Chart("Variant", "Points", lines, signed=True, margin=record.margin / 100)


def fixes(record: CritiqueRecord) -> Chart:
    lines = [
        replace(_gain(fix), label="; ".join(fix.changes) or fix.team, outcome=OUTCOMES[fix.verdict])
        for fix in record.fixes
    ]
    return Chart("Change", "Points", lines, signed=True)


def gains_by_opponent(row: VariantRow) -> Chart:
    lines = (
        Line(
            each.opponent, each.difference, each.ci_low, each.ci_high, each.battles, each.archetype
        )
        for each in row.matchups
    )
    return Chart("Opponent", "Points", _lowest_first(lines)[::-1], signed=True)


def gains_by_group(subject: str, rows: Iterable[GroupGainRow]) -> Chart:
    lines = (Line(r.against, r.difference, r.ci_low, r.ci_high, r.battles) for r in rows)
    return Chart(subject, "Points", _lowest_first(lines)[::-1], signed=True)


def duel(record: DuelRecord) -> Chart:
    rate, low, high = record.win_rate, record.ci_low, record.ci_high
    if rate is None or low is None or high is None:
        return Chart("Pilot", "Wins", [])
    first, second = (row.pilot for row in record.pilots)
    return Chart("Pilot", "Wins", [Line(first, rate, low, high, record.battles, f"v. {second}")])


def duel_by_team(record: DuelRecord) -> Chart:
    """The first Pilot's wins with each Team."""
    scores = defaultdict(list)
    for place, score in zip(record.per_battle.team, record.per_battle.score, strict=True):
        if score is not None:
            scores[record.teams[place].team].append(score)
    lines = []
    for team, own in scores.items():
        found = estimate([Sample(sum(own), len(own))])
        lines.append(Line(team, found.rate, found.low, found.high, len(own)))
    return Chart("Team", "Wins", _lowest_first(lines)[::-1])


def _evaluation(record: EvaluationRecord) -> Chart:
    """A Team alone is one dot, so its Archetypes go beneath it."""
    chart = strengths(record.strength)
    if len(record.strength) != 1 or len(record.strength[0].archetypes) < 2:
        return chart
    parts = by_archetype(record.strength[0]).lines
    beneath = [replace(line, label=f"against {line.label}") for line in parts]
    return replace(chart, lines=[*chart.lines, *beneath])


def _gain(row: VariantRow) -> Line:
    return Line(row.team, row.difference, row.ci_low, row.ci_high, row.battles, verdict=row.verdict)


def _lowest_first(lines: Iterable[Line]) -> list[Line]:
    return sorted(lines, key=lambda line: line.value)


# The one Chart that answers each kind of result's question. `benches` has the rest.
HEADLINES: dict[str, Callable[[Any], Chart]] = {
    "evaluation": _evaluation,
    "duel": duel,
    "comparison": variants,
    "critique": fixes,
}


@dataclass(frozen=True)
class HeatMap:
    """A cell is a Team's win rate, whichever way the Teams run."""

    columns: Sequence[str]
    rows: Sequence[tuple[str, Sequence[Cell | None]]]
    teams_across: bool
    foes: int  # Shown.
    all_foes: int


def shade(rate: float) -> int:
    """A step for each ten points from 50%."""
    steps = min(int(min(abs(rate - 0.5), 1) * 10 + 0.500001), SHADES // 2)
    return SHADES // 2 + (steps if rate > 0.5 else -steps)


def heat_by_archetype(record: EvaluationRecord) -> HeatMap:
    ranked = record.strength[: limits.CHARTED]
    cells = {row.team: {part.archetype: part for part in row.archetypes} for row in ranked}
    return grid(cells, [*dict.fromkeys(name for own in cells.values() for name in own)])


def heat_by_foe(record: EvaluationRecord) -> HeatMap:
    ranked = record.strength[: limits.CHARTED]
    cells = {row.team: {part.foe: part for part in row.foes} for row in ranked}
    return grid(cells, sorted({name for own in cells.values() for name in own}))


def heat_by_opponent(record: EvaluationRecord) -> HeatMap:
    """In a round robin, both ways are in order of rank."""
    ranked = record.strength[: limits.CHARTED]
    cells = {row.team: {part.opponent: part for part in row.matchups} for row in ranked}
    opponents = record.opponents if record.mode == "gauntlet" else record.strength
    return grid(cells, [row.team for row in opponents])


def grid(cells: Mapping[str, Mapping[str, Cell]], foes: Sequence[str]) -> HeatMap:
    teams, shown = [*cells], foes[: limits.OPPONENTS]
    if len(teams) <= _FEW and len(teams) < len(shown):
        rows = [(foe, [cells[team].get(foe) for team in teams]) for foe in shown]
        return HeatMap(teams, rows, True, len(shown), len(foes))
    rows = [(team, [cells[team].get(foe) for foe in shown]) for team in teams]
    return HeatMap(shown, rows, False, len(shown), len(foes))
