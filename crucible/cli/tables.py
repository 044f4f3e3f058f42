"""Results, drawn for a terminal."""

from collections import Counter
from collections.abc import Sequence

from rich.console import Console
from rich.padding import Padding
from rich.table import Column, Table

from crucible.evaluation.records import (
    BattlesRecord,
    DuelRecord,
    EvaluationRecord,
    IncidentRow,
    Record,
    StrengthRow,
    VerificationRecord,
)
from crucible.evaluation.results import agreement, heading, verdict

MOST_TEAMS_BY_OPPONENT = 4  # With more, the breakdown is by Archetype alone.
_MOST_REASONS = 5


def show_evaluation(console: Console, record: EvaluationRecord) -> None:
    ranked = record.strength
    if ranked:
        console.print(heading(record), style="bold")
        console.print(_ranking(ranked))
        if len(ranked) <= MOST_TEAMS_BY_OPPONENT:
            for row in ranked:
                console.print()
                console.print(_matchups(row))
        elif len({part.archetype for row in ranked for part in row.archetypes}) > 1:
            console.print()
            console.print(_archetypes(ranked))
    if record.invalid_choices:
        console.print(f"\nShowdown refused {record.invalid_choices:,} of the Pilot's choices.")
    _show_remarks(console, record)


def show_duel(console: Console, record: DuelRecord) -> None:
    console.print(verdict(record), style="bold", soft_wrap=True)
    table = _table(_name("Pilot"), *map(_figure, ["Invalid choices", "Crashes", "Timeouts"]))
    for row in record.pilots:
        table.add_row(
            row.pilot, f"{row.invalid_choices:,}", f"{row.crashes:,}", f"{row.timeouts:,}"
        )
    console.print(table)
    _show_incidents(console, "Forfeited, and counted as losses:", record.forfeits)
    _show_remarks(console, record)


def show_verification(console: Console, record: VerificationRecord, command: str) -> None:
    console.print(agreement(record), style="bold")
    for first in record.differences[:1]:
        lines = [
            f"\nThe first difference is in battle {first.battle}, turn {first.turn}: {first.what}",
            f"  Engine:   {first.engine}",
            f"  Showdown: {first.showdown}",
            "Showdown's log since they last agreed:",
            *(f"  {line}" for line in first.log),
            f"To repeat it: {command} --only {first.battle}",
        ]
        console.print("\n".join(lines), soft_wrap=True)
    _show_errors(console, record)


def _ranking(ranked: Sequence[StrengthRow]) -> Table:
    figures = map(_figure, ["Strength", "95% interval", "Battles"])
    table = _table(_figure("#"), _name("Team"), *figures)
    for rank, row in enumerate(ranked, 1):
        interval = _interval(row.ci_low, row.ci_high)
        table.add_row(str(rank), row.team, f"{row.strength:.1%}", interval, f"{row.battles:,}")
    return table


def _matchups(row: StrengthRow) -> Table:
    """Each Archetype, hardest first, with its opponents beneath it."""
    table = _table(_name(f"{row.team} against"), _figure("Wins"), _figure("95% interval"))
    grouped = len(row.archetypes) > 1
    for group in sorted(row.archetypes, key=lambda group: group.win_rate):
        if grouped:
            interval = _interval(group.ci_low, group.ci_high)
            table.add_row(group.archetype, f"{group.win_rate:.1%}", interval, style="bold")
        for part in sorted(row.matchups, key=lambda part: part.win_rate):
            if part.archetype == group.archetype:
                name = f"  {part.opponent}" if grouped else part.opponent
                table.add_row(name, f"{part.win_rate:.1%}", _interval(part.ci_low, part.ci_high))
    return table


def _archetypes(ranked: Sequence[StrengthRow]) -> Table:
    names = list(dict.fromkeys(part.archetype for row in ranked for part in row.archetypes))
    headers = (Column(name.replace(" ", "\n", 1), justify="right") for name in names)
    table = _table(_name("Wins by Archetype"), *headers)
    table.padding = (0, 1, 0, 0)
    for row in ranked:
        rates = {part.archetype: f"{part.win_rate:.0%}" for part in row.archetypes}
        table.add_row(row.team, *(rates.get(name, "") for name in names))
    return table


def _show_remarks(console: Console, record: BattlesRecord) -> None:
    if record.capped:
        console.print(f"\nTied at the cap of {record.turn_cap} turns: {record.capped:,}.")
    _show_incidents(console, "Failed after retries, and not counted:", record.failed)
    _show_errors(console, record)


def _show_errors(console: Console, record: Record) -> None:
    if record.errors:
        console.print(f"\nLeft out ({len(record.errors)}):", style="bold")
    for row in record.errors:
        console.print(f"  {row.team}", soft_wrap=True)
        for problem in row.problems:
            console.print(Padding(problem, (0, 0, 0, 4), expand=False))


def _show_incidents(console: Console, title: str, incidents: Sequence[IncidentRow]) -> None:
    if incidents:
        console.print(f"\n{title} {len(incidents):,}", style="bold")
    for reason, count in Counter(row.reason for row in incidents).most_common(_MOST_REASONS):
        console.print(Padding(f"{count:,} x {reason}", (0, 0, 0, 2), expand=False))


def _table(*columns: Column) -> Table:
    return Table(*columns, box=None, pad_edge=False, header_style="underline")


def _name(header: str) -> Column:
    return Column(header, overflow="fold")


def _figure(header: str) -> Column:
    return Column(header, justify="right", no_wrap=True)


def _interval(low: float, high: float) -> str:
    top = f"{high:.1%}".replace("100.0", "100")  # So that every row is as wide.
    return f"{low:.1%} to {top:>5}"
