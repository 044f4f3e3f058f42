"""Evaluations, duels and verifications, drawn for a terminal."""

from collections import Counter
from collections.abc import Sequence

import pandas as pd
from rich.console import Console
from rich.table import Column, Table

from crucible.cli.tables.parts import figure, indented, name, show_errors, show_how_to_copy, table
from crucible.evaluation.evidence import Evidence, EvidenceRow
from crucible.evaluation.field import circle_text, circles, in_the_mix
from crucible.evaluation.results import (
    DuelRecord,
    EvaluationRecord,
    StrengthRow,
    VerificationRecord,
    agreement,
    decider_cells,
    duel_remarks,
    hardest_groups,
    heading,
    nearer_to_real_play,
    verdict,
)
from crucible.results.battles import BattlesRecord, IncidentRow
from crucible.results.result import shown

MOST_TEAMS_BY_OPPONENT = 4  # With more, the breakdown is by Archetype alone.
_MOST_REASONS, _MOST_CIRCLES = 5, 3


def show_evaluation(console: Console, record: EvaluationRecord) -> None:
    ranked = record.strength
    if ranked:
        console.print(heading(record), style="bold")
        console.print(_ranking(ranked))
        if record.mode == "round-robin":
            _show_field(console, ranked)
        if len(ranked) <= MOST_TEAMS_BY_OPPONENT:
            for row in ranked:
                console.print()
                console.print(_groups(row) if record.drawn else _matchups(row))
                for evidence in (each for each in record.evidence if each.team == row.team):
                    console.print()
                    console.print(_members(evidence))
        elif len({part.archetype for row in ranked for part in row.archetypes}) > 1:
            console.print()
            console.print(_archetypes(ranked))
        if record.drawn and len(ranked) <= MOST_TEAMS_BY_OPPONENT:
            show_how_to_copy(console, record.gauntlet_version)
        if pointer := nearer_to_real_play(record):
            console.print(f"\n{pointer}")
    if record.invalid_choices:
        console.print(f"\nShowdown refused {record.invalid_choices:,} of the Pilot's choices.")
    _show_remarks(console, record)


def show_duel(console: Console, record: DuelRecord) -> None:
    console.print(verdict(record), style="bold", soft_wrap=True)
    grid = table(name("Pilot"), *map(figure, ["Invalid choices", "Crashes", "Timeouts"]))
    for row in record.pilots:
        grid.add_row(row.pilot, f"{row.invalid_choices:,}", f"{row.crashes:,}", f"{row.timeouts:,}")
    console.print(grid)
    if any(row.decider for row in record.pilots):
        console.print()
        console.print(_deciders(record))
    for remark in duel_remarks(record):
        console.print(f"\n{remark}", soft_wrap=True)
    _show_incidents(console, "Forfeited, and counted as losses:", record.forfeits)
    _show_remarks(console, record)


def show_verification(console: Console, record: VerificationRecord) -> None:
    console.print(agreement(record), style="bold")
    for first in record.differences[:1]:
        lines = [
            f"\nThe first difference is in battle {first.battle}, turn {first.turn}: {first.what}",
            f"  Engine:   {first.engine}",
            f"  Showdown: {first.showdown}",
            "Showdown's log since they last agreed:",
            *(f"  {line}" for line in first.log),
        ]
        console.print("\n".join(lines), soft_wrap=True)
    show_errors(console, record)


def _deciders(record: DuelRecord) -> Table:
    """A column for each, since a row of all the figures would not fit a terminal."""
    shown = [(row.pilot, decider_cells(row.decider)) for row in record.pilots if row.decider]
    columns = (Column(pilot, justify="right", overflow="fold") for pilot, _ in shown)
    grid = table(name("Decider"), *columns)
    for label in shown[0][1]:
        grid.add_row(label, *(cells[label] for _, cells in shown))
    return grid


def _ranking(ranked: Sequence[StrengthRow]) -> Table:
    figures = map(figure, ["Strength", "95% interval", "Battles"])
    grid = table(figure("#"), name("Team"), *figures)
    for rank, row in enumerate(ranked, 1):
        interval = _interval(row.ci_low, row.ci_high)
        grid.add_row(str(rank), row.team, f"{row.strength:.1%}", interval, f"{row.battles:,}")
    return grid


def _show_field(console: Console, ranked: Sequence[StrengthRow]) -> None:
    figures = map(figure, ["Share", "95% interval", "In the mix"])
    grid = table(name("The mix that no Team here beats"), *figures)
    for row in in_the_mix(ranked):
        interval = _interval(row.share_low or 0, row.share_high) if row.share_high else ""
        grid.add_row(row.team, f"{row.share:.1%}", interval, shown(row.in_mix, "{:.0%}", ""))
    console.print()
    console.print(grid)
    if found := circles(ranked, _MOST_CIRCLES):
        console.print("\nTeams that beat each other in a circle:", style="bold")
        console.print(indented("\n".join(map(circle_text, found)), 2))


def _matchups(row: StrengthRow) -> Table:
    """Each Archetype, hardest first, with its opponents beneath it."""
    grid = table(name(f"{row.team} against"), figure("Wins"), figure("95% interval"))
    grouped = len(row.archetypes) > 1
    for group in sorted(row.archetypes, key=lambda group: group.win_rate):
        if grouped:
            interval = _interval(group.ci_low, group.ci_high)
            grid.add_row(group.archetype, f"{group.win_rate:.1%}", interval, style="bold")
        for part in sorted(row.matchups, key=lambda part: part.win_rate):
            if part.archetype == group.archetype:
                label = f"  {part.opponent}" if grouped else part.opponent
                grid.add_row(label, f"{part.win_rate:.1%}", _interval(part.ci_low, part.ci_high))
    return grid


def _groups(row: StrengthRow) -> Table:
    """For a drawn Gauntlet."""
    figures = map(figure, ["Wins", "95% interval"])
    grid = table(name(f"{row.team} against"), *figures, name("For example"))
    for label, part in hardest_groups(row):
        interval = _interval(part.ci_low, part.ci_high)
        grid.add_row(label, f"{part.win_rate:.1%}", interval, part.example)
    return grid


def _members(row: EvidenceRow) -> Table:
    evidence = Evidence([row], pd.DataFrame)
    figures = map(figure, ["KOs", "Faints", "HP dealt", "HP taken"])
    members = evidence.pokemon.to_dict("records")
    has_unused = any(each["unused_moves"] for each in members)
    grid = table(name("In a battle"), *figures, name("Never used" * has_unused))
    for each in members:
        counts = (f"{each['kos']:.2f}", f"{each['faints']:.2f}")
        damage = (f"{each['dealt']:.0%}", f"{each['taken']:.0%}")
        grid.add_row(each["pokemon"], *counts, *damage, ", ".join(each["unused_moves"]))
    return grid


def _archetypes(ranked: Sequence[StrengthRow]) -> Table:
    names = list(dict.fromkeys(part.archetype for row in ranked for part in row.archetypes))
    headers = (Column(label.replace(" ", "\n", 1), justify="right") for label in names)
    grid = table(name("Wins by Archetype"), *headers)
    grid.padding = (0, 1, 0, 0)
    for row in ranked:
        rates = {part.archetype: f"{part.win_rate:.0%}" for part in row.archetypes}
        grid.add_row(row.team, *(rates.get(label, "") for label in names))
    return grid


def _show_remarks(console: Console, record: BattlesRecord) -> None:
    if record.capped:
        console.print(f"\nTied at the cap of {record.turn_cap} turns: {record.capped:,}.")
    _show_incidents(console, "Failed after retries, and not counted:", record.failed)
    show_errors(console, record)


def _show_incidents(console: Console, title: str, incidents: Sequence[IncidentRow]) -> None:
    if incidents:
        console.print(f"\n{title} {len(incidents):,}", style="bold")
    for reason, count in Counter(row.reason for row in incidents).most_common(_MOST_REASONS):
        console.print(indented(f"{count:,} x {reason}", 2))


def _interval(low: float, high: float) -> str:
    top = f"{high:.1%}".replace("100.0", "100")  # So that every row is as wide.
    return f"{low:.1%} to {top:>5}"
