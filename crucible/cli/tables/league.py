"""The league's results, drawn for a terminal."""

from collections.abc import Callable

from rich.console import Console

from crucible.cli.tables.parts import figure, indented, name, table
from crucible.league.probe_results import (
    HealingDifferenceRow,
    HealingRow,
    ProbeRecord,
    probe_caveats,
    probe_heading,
    probe_usage,
)
from crucible.league.results import (
    LABELS,
    AskedRecord,
    RunsRecord,
    by_measure,
    caveats,
    entrant,
    figure_text,
    heading,
    matchup,
    matchups,
    setting,
    with_interval,
)
from crucible.league.study_results import StudyRecord, finding, outlook, rule, subject, verdict

_COLUMNS = 4  # Of entrants, side by side.
_MATCHUPS = 3
_DIFFERENCES = 24


def show_league(console: Console, record: RunsRecord) -> None:
    _show_wins(console, record)
    rows = by_measure(record)
    entrants = [entrant(record, row) for row in rows["battles_won"]]
    for start in range(0, len(entrants), _COLUMNS):
        shown = slice(start, start + _COLUMNS)
        grid = table(name(""), *(name(each, justify="right") for each in entrants[shown]))
        for measure, own in [*rows.items()][1:]:
            values = (figure_text(measure, row.value) for row in own[shown])
            grid.add_row(LABELS[measure], *values)
        console.print()
        console.print(grid)
    grid = table(
        name("Model"), name("Costliest matchups"), figure("HP lost a decision"), figure("Decisions")
    )
    for model, own_rows in matchups(record).items():
        for place, row in enumerate(own_rows[:_MATCHUPS]):
            cells = f"{row.hp_lost / row.decisions:.1f}", f"{row.decisions:,}"
            grid.add_row("" if place else model, matchup(row), *cells)
    console.print()
    console.print(grid)
    _show_remarks(console, record, caveats(record))


def show_study(console: Console, record: StudyRecord) -> None:
    console.print(record.title, style="bold")
    _show_wins(console, record)
    console.print(f"\nPredictions, sealed as {record.seal[:12]} (90% intervals)", style="bold")
    for edit in record.edits:
        console.print(f"Edited since: {edit}")
    for row in record.predictions:
        console.print(f"{verdict(row)}: {row.claim}")
        found = f"Found: {finding(row)}. {outlook(row, record.seeds)}".strip()
        console.print(indented(f"Rule: {rule(row)}.\n{found}", 2))
    if not record.predictions:
        console.print("None was made.")
    if explored := [row for row in record.exploratory if row.measure == "battles_won"]:
        console.print("\nExploratory: nobody predicted these (90% intervals)", style="bold")
        grid = table(name("Difference"), figure("Battles won a run"))
        for each in explored[:_DIFFERENCES]:
            grid.add_row(subject(each), finding(each))
        console.print(grid)
    _show_remarks(console, record, [*caveats(record), "The report has the other measures."])


def show_probe(console: Console, record: ProbeRecord) -> None:
    console.print(probe_heading(record), style="bold")
    grid = table(
        name("Model"), *map(figure, ("Potions", "HP", "Odds of healing", "Ranked first")), name("")
    )
    rows = sorted(record.healing, key=lambda row: (row.model, row.potions, row.hp))
    for before, row in zip([None, *rows], rows, strict=False):
        is_new = before is None or (before.model, before.potions) != (row.model, row.potions)
        labels = (row.model, str(row.potions)) if is_new else ("", "")
        bar = "#" * round(20 * row.odds)
        grid.add_row(*labels, f"{row.hp}%", f"{row.odds:.1%}", f"{row.first:.1%}", bar)
    console.print(grid)
    if record.above_half:
        console.print("\nAbove half HP (95% intervals)", style="bold")
        grid = table(name("Model"), *map(figure, ("Potions", "Odds of healing", "Ranked first")))
        for row in record.above_half:
            grid.add_row(row.model, str(row.potions or "any"), *_rates(row, "{:.1%}".format))
        console.print(grid)
    if record.differences:
        grid = table(name("Paired, in points"), *map(figure, ("Odds of healing", "Ranked first")))
        for each in record.differences[:_DIFFERENCES]:
            grid.add_row(f"{each.model} minus {each.other}", *_rates(each, _points))
        console.print()
        console.print(grid)
    grid = table(name("Model"), *map(figure, ("Answers", "Invalid", "Cost")))
    for model, answers, invalid, cost in probe_usage(record):
        grid.add_row(model, f"{answers:,}", f"{invalid:,}", cost)
    console.print()
    console.print(grid)
    _show_remarks(console, record, [*probe_caveats(record), *record.notes])


def _show_wins(console: Console, record: RunsRecord) -> None:
    console.print(heading(record), style="bold")
    for setup in record.setups:
        console.print(f"{setup.setup}: {setting(setup)}")
    grid = table(name("Model"), figure("Battles won a run (95% interval)"), figure("Runs"))
    for row in by_measure(record)["battles_won"]:
        grid.add_row(entrant(record, row), with_interval(row.measure, row), f"{row.runs:,}")
    console.print()
    console.print(grid)


def _rates(row: HealingRow | HealingDifferenceRow, said: Callable[[float], str]) -> tuple[str, str]:
    return (
        f"{said(row.odds)} ({said(row.odds_low)} to {said(row.odds_high)})",
        f"{said(row.first)} ({said(row.first_low)} to {said(row.first_high)})",
    )


def _points(share: float) -> str:
    return f"{100 * share:+.1f}"


def _show_remarks(console: Console, record: AskedRecord, remarks: list[str]) -> None:
    unfinished = [f"{row.model}: {row.reason}" for row in record.unfinished]
    advice = ["Run the same command to go on: no answer is paid for twice."] * bool(unfinished)
    if lines := [*remarks, *unfinished, *advice]:
        console.print("\n" + "\n".join(lines))
