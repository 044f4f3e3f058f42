"""Scenarios and rankings, drawn for a terminal."""

from collections.abc import Sequence

from rich.console import Console
from rich.table import Table

from crucible.bench import results
from crucible.bench.results import (
    PHASES,
    PartRow,
    RankingRecord,
    ScenariosRecord,
    accuracy_text,
    usage_cells,
)
from crucible.cli.tables.parts import figure, name, show_errors, table


def show_scenarios(console: Console, record: ScenariosRecord) -> None:
    console.print(results.scenarios_heading(record), style="bold")
    bins = table(name("Rating"), *(figure(phase.title()) for phase in PHASES))
    for label, counts in results.counts_by_bin(record).items():
        bins.add_row(label, *(f"{count:,}" for count in counts))
    console.print(bins)
    console.print(f"\n{results.kept_text(record)}")
    if record.left_out:
        reasons = table(name("Left out"), figure("Decisions"))
        for row in record.left_out:
            reasons.add_row(row.reason, f"{row.decisions:,}")
        console.print(reasons)
    for note in record.notes:
        console.print(note)
    show_errors(console, record)


def show_ranking(console: Console, record: RankingRecord) -> None:
    console.print(results.ranking_heading(record), style="bold")
    console.print(_ratings(record))
    console.print(f"\nAccuracy, with 95% intervals ({record.rating_range})", style="bold")
    console.print(
        _cells(record, ["Slots", "Log-loss", "Invalid", "Cut off", "Failed"], with_accuracy=True)
    )
    if any(row.cost != 0 or row.median_latency for row in record.ratings):
        console.print(f"\nUsage ({record.rating_range})", style="bold")
        console.print(_cells(record, ["ms", "Tokens in", "Out", "Cost", "Acc./$"]))
    parts = {"Phase": record.by_phase, "Bin": record.by_bin, "Format": record.by_format}
    if len({row.part for row in record.by_format}) == 1:
        del parts["Format"]
    for heading, rows in parts.items():
        console.print(f"\nAccuracy by {heading.lower()} ({record.rating_range})", style="bold")
        console.print(_parts(heading, rows))
    if remarks := [*record.unfinished, *record.notes]:
        console.print("\n" + "\n".join(remarks))
    if record.unfinished:
        console.print("Run the same eval again to ask about the remaining Scenarios.")
    show_errors(console, record)


def _ratings(record: RankingRecord) -> Table:
    headings = ["Rating", "95% credible", "Confidence", "Wins", "Comparisons"]
    grid = table(name("Model"), *map(figure, headings))
    for row in record.ratings:
        rated = f"{row.rating:.0f}", f"{row.ci_low:.0f} to {row.ci_high:.0f}"
        wins = (
            ["-", "-"] if row.win_rate is None else [f"{row.confidence:.0%}", f"{row.win_rate:.1%}"]
        )
        grid.add_row(
            row.model, *(rated if row.comparisons else "--"), *wins, f"{row.comparisons:,}"
        )
    return grid


def _cells(record: RankingRecord, headings: list[str], with_accuracy: bool = False) -> Table:
    first = ["Exact match", "Scenarios"] if with_accuracy else []
    grid = table(name("Model"), *map(figure, [*first, *headings]))
    for row in record.ratings:
        cells = {"Exact match": accuracy_text(row), "Scenarios": f"{row.scenarios:,}"}
        cells |= usage_cells(row)
        grid.add_row(row.model, *(cells[heading] for heading in [*first, *headings]))
    return grid


def _parts(heading: str, rows: Sequence[PartRow]) -> Table:
    grid = table(name(heading), name("Model"), figure("Exact match"), figure("Scenarios"))
    for before, row in zip([None, *rows], rows, strict=False):
        part = "" if before and before.part == row.part else row.part
        grid.add_row(part, row.model, accuracy_text(row), f"{row.scenarios:,}")
    return grid
