"""A design, drawn for a terminal."""

from rich.console import Console
from rich.table import Table

from crucible.cli.advice import show_confirmation, show_failures
from crucible.cli.drawing import figure, indented, name, table
from crucible.designer import results
from crucible.designer.records import DesignedRow, DesignRecord
from crucible.designer.results import MEASURES, gain_text, strength_text
from crucible.teams import read


def show_design(console: Console, record: DesignRecord) -> None:
    console.print(results.heading(record), style="bold")
    console.print("Strengths with fresh dice, and 95% intervals:\n")
    console.print(_measures(record))
    show_confirmation(console, record)
    for row in record.teams:
        _show_team(console, row)
    for best in record.teams[:1]:
        console.print(f"\n{best.team}:\n", style="bold")
        console.print(best.paste, soft_wrap=True)
    console.print(_proposers(record))
    console.print()
    console.print("\n".join([*results.provenance(record), *record.notes]))
    show_failures(console, record)


def _measures(record: DesignRecord) -> Table:
    """A block for each Team, so that it fits a narrow terminal."""
    gains = [figure("Gain on the start")] if record.start else []
    grid = table(name("Team"), name("Measured"), figure("Strength"), *gains)
    for row in results.measured(record):
        label = f"{row.team} (start)" if row is record.start else row.team
        made = [(title, getattr(row, key)) for key, title in MEASURES.items() if getattr(row, key)]
        for place, (title, measure) in enumerate(made or [("", None)]):
            cells = [strength_text(measure), *([gain_text(measure)] if gains else [])]
            grid.add_row("" if place else label, title, *cells, style=None if place else "bold")
    return grid


def _show_team(console: Console, row: DesignedRow) -> None:
    parts, steps = results.parts_text(row.fitness_parts), len(row.lineage) - 1
    lines = [
        ", ".join(member.species for member in read(row.paste).teams[0].members),
        *([f"Changes: {'; '.join(row.changes)}"] if row.changes else []),
        f"In the search: fitness {row.fitness:.1%} ({parts}), after {steps} "
        f"step{'s' * (steps != 1)}",
    ]
    style = f" ({row.style})" if row.style != row.archetype else ""
    console.print(f"\n{row.team}: {row.archetype}{style}", style="bold")
    console.print(indented("\n".join(lines), 2))


def _proposers(record: DesignRecord) -> Table:
    grid = table(name("Proposer"), *map(figure, ["Unusable", "Tried", "Improved", "Share"]))
    for row in record.proposers:
        share = "" if row.share is None else f"{row.share:.0%}"
        grid.add_row(
            row.proposer, f"{row.unusable:,}", f"{row.tried:,}", f"{row.improved:,}", share
        )
    return grid
