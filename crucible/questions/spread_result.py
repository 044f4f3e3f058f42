"""The result of `spread`: its file's fields, its tables, and its outline."""

from collections.abc import Mapping, Sequence
from typing import Literal

from pydantic import Field

from crucible.dex.stats import STAT_IDS, STAT_LABELS
from crucible.questions.calculation import NO_LUCK, set_text
from crucible.results.outline import (
    Bullets,
    Code,
    Facts,
    Outline,
    Parts,
    Paste,
    Section,
    Table,
    aside,
    off_page,
    on_page,
)
from crucible.results.records import Count, Rate, Record, Row
from crucible.results.result import Frame, Result
from crucible.results.words import whole_percent

FEW_EVS = 24  # A benchmark that takes no more is nearly met.

_LABELS = dict(zip(STAT_IDS, STAT_LABELS, strict=True))
_IN_A_SUMMARY = 12  # Benchmarks that are met, and that are missed.


class SetRow(Row):
    species: str
    origin: str
    paste: str


class GoalRow(Row):
    kind: str
    text: str
    foe: SetRow | None


class SpreadRow(Row):
    """`lines` show how it fares in each goal."""

    paste: str
    evs_left: Count
    nature: str
    evs: dict[str, Count]
    stats: dict[str, Count]
    lines: list[str]


class ConflictRow(Row):
    """A goal that gave way. `wanted` and `reached` are chances, or else Speed or HP."""

    goal: str
    conflicts_with: list[str]
    evs_needed: Count | None
    wanted: float
    reached: float
    nearest: SpreadRow
    text: str


class BenchmarkRow(Row):
    """`evs` are those to spare if it is met, and otherwise those that it lacks."""

    kind: str
    goal: str
    is_met: bool
    evs: Count
    usage: Rate | None
    line: str


class IdleRow(Row):
    stat: str | None
    evs: Count
    text: str


class SpreadRecord(Record):
    kind: Literal["spread"]
    member: SetRow
    goals: list[GoalRow]
    spreads: list[SpreadRow]
    conflicts: list[ConflictRow] = Field(default_factory=list)
    benchmarks: list[BenchmarkRow] = Field(default_factory=list)
    idle: list[IdleRow] = Field(default_factory=list)


class Spread(Result[SpreadRecord]):
    """What `spread` found."""

    spreads = Frame("A row for each spread that meets every goal, the cheapest first.")
    conflicts = Frame(
        "A row for each goal that cannot be met with the others.", without=["nearest"]
    )
    benchmarks = Frame("With no goals, a row for each benchmark that is met or nearly met.")
    idle = Frame("With no goals, a row for each lot of EVs that does nothing.")

    def _outline(self) -> Outline:
        record = self._record
        species, foes = record.member.species, [goal.foe for goal in record.goals if goal.foe]
        sets = {each.paste: each for each in (record.member, *foes)}.values()
        titled = [(f"{each.species} ({each.origin})", each.paste) for each in sets]
        if not record.goals:
            title, answer, detail = f"What {species}'s EVs do", None, _explanation(record)
        elif record.spreads:
            title, answer, detail = f"A spread for {species}", *_solution(record)
        else:
            title, answer, detail = f"No {species} meets every goal", None, _conflicts(record)
        return Outline(
            title=title,
            answer=[off_page(Facts([(name, set_text(paste)) for name, paste in titled])), answer],
            detail=[
                detail,
                on_page(Section("The sets", [Paste(paste, name) for name, paste in titled])),
                off_page(aside(NO_LUCK)),
            ],
            method=_METHOD,
            left_out=None,
            repeats_notes=True,
        )


def _solution(record: SpreadRecord) -> tuple[Parts, Parts]:
    best, *others = record.spreads
    answer = f"{_in_short(best)} is the cheapest, and leaves {best.evs_left} EVs. It can:"
    rows = [[each.nature or "None", _stats_text(each.evs), str(each.evs_left)] for each in others]
    table = Table(["Other natures", "EVs", "Left"], rows, words=["EVs"]) if rows else None
    return (
        [answer, Bullets([goal.text for goal in record.goals])],
        [Section("The spread", _shown(best)), Section("Other natures", table)],
    )


def _conflicts(record: SpreadRecord) -> Parts:
    return [
        Section(f"The nearest to: {row.goal}", [row.text, _shown(row.nearest)])
        for row in record.conflicts
    ]


def _shown(row: SpreadRow) -> Parts:
    return [Paste(row.paste), Code("\n".join([f"Stats: {_stats_text(row.stats)}", *row.lines]))]


def _explanation(record: SpreadRecord) -> Parts:
    met = [row for row in record.benchmarks if row.is_met]
    missed = [row for row in record.benchmarks if not row.is_met]
    idle = Bullets([row.text for row in record.idle]) if record.idle else "Every EV adds to a stat."
    return [
        Facts([("Stats", _stats_text(row.stats)) for row in record.spreads]),
        Section("What they do", _table("Its EVs let it", "EVs to spare", met) or _NONE_MET),
        Section(
            "What a few more would do", _table("It nearly can", "EVs short", missed) or _NONE_NEAR
        ),
        Section("EVs that do nothing", idle, announced=bool(record.idle)),
    ]


def _table(title: str, margin: str, rows: Sequence[BenchmarkRow]) -> Parts:
    cells = [
        [row.goal, str(row.evs), "-" if row.usage is None else whole_percent(row.usage)]
        for row in rows
    ]
    return Table([title, margin, "Teams"], cells, few=_IN_A_SUMMARY) if rows else None


def _in_short(row: SpreadRow) -> str:
    return " with ".join(
        filter(None, [row.nature, _stats_text(row.evs) if any(row.evs.values()) else "no EVs"])
    )


def _stats_text(values: Mapping[str, int]) -> str:
    words = (f"{value} {_LABELS.get(stat, stat)}" for stat, value in values.items() if value)
    return " / ".join(words) or "none"


_NONE_MET = "It owes no common benchmark to its EVs."
_NONE_NEAR = f"No common benchmark is within {FEW_EVS} EVs."
_METHOD: Parts = [
    "Every nature and every amount of HP is tried, with the damage and KO chances that calc gives. "
    "The set's IVs stay as they are.",
    NO_LUCK,
]
