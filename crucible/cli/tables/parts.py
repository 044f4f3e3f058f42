"""The parts that every result's drawing is made of."""

from rich.console import Console, JustifyMethod
from rich.padding import Padding
from rich.table import Column, Table

from crucible.results.records import Record


def table(*columns: Column) -> Table:
    return Table(*columns, box=None, pad_edge=False, header_style="underline")


def name(header: str, justify: JustifyMethod = "left") -> Column:
    return Column(header, overflow="fold", justify=justify)


def figure(header: str) -> Column:
    return Column(header, justify="right", no_wrap=True)


def indented(text: str, columns: int) -> Padding:
    return Padding(text, (0, 0, 0, columns), expand=False)


def show_errors(console: Console, record: Record) -> None:
    if left_out := record.problems():
        console.print(f"\nLeft out ({len(left_out)}):", style="bold")
    for what, problems in left_out.items():
        console.print(f"  {what}", soft_wrap=True)
        for problem in problems:
            console.print(indented(problem, 4))


def show_how_to_copy(console: Console, gauntlet: str | None) -> None:
    command = f'crucible gauntlet show {gauntlet} "TEAM"'
    console.print(f"\nTo copy an example: {command}", soft_wrap=True)
