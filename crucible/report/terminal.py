"""A result's summary as text, for a terminal or a `repr`. Nothing in it is read as markup."""

import io
import sys
from collections.abc import Sequence
from typing import Any

import rich.table
import rich.text
from rich.console import Console

from crucible.report.text import harmless, reporting_faults
from crucible.results import limits
from crucible.results.charts import Chart
from crucible.results.outline import (
    Bar,
    Block,
    Break,
    Bullets,
    Cards,
    Code,
    Details,
    Facts,
    Item,
    Moments,
    Parts,
    Paste,
    Section,
    Strong,
    Table,
    Text,
    Words,
    blocks_for,
    cut_text,
    spans_for,
)
from crucible.results.result import Result
from crucible.results.words import interval_cell

_INDENT = 2
_WIDEST = 240  # Columns, of a table in a `repr`.
_LONG_HEADING = 20  # Characters. A column of figures with a longer one may be narrowed.
_MANY_COLUMNS = 8  # With more, they are set closer.


def show(console: Console, result: Result[Any], most_rows: int = sys.maxsize) -> None:
    with reporting_faults():
        draw(console, result._outline().summary(result._record), most_rows)


def draw(console: Console, parts: Parts, most_rows: int = sys.maxsize) -> None:
    _Writer(console, most_rows).blocks(parts, 0)


def as_text(result: Result[Any]) -> str:
    file = io.StringIO()
    console = Console(file=file, width=_WIDEST, force_terminal=False, force_jupyter=False)
    show(console, result, limits.IN_A_NOTEBOOK)
    return file.getvalue().removesuffix("\n")


class _Writer:
    """Sections, and Items that are not indented, are set apart by one blank line."""

    def __init__(self, console: Console, most_rows: int) -> None:
        self._console, self._most_rows = console, most_rows
        self._owes_gap = False

    def blocks(self, parts: Parts, indent: int) -> None:
        blocks = _blocks(parts)
        for before, block in zip([None, *blocks], blocks, strict=False):
            is_apart = isinstance(block, Section | Item) and not indent
            is_next_table = isinstance(before, Table | Chart) and isinstance(block, Table | Chart)
            self._owes_gap |= is_apart or is_next_table
            self._block(block, indent)
            self._owes_gap |= is_apart

    def _block(self, block: Block, indent: int) -> None:
        inner = indent + _INDENT
        match block:
            case Section(title, parts, announced=True):
                text = _text(title, "bold")
                self._say(text if ":" in text.plain else text + ":", indent)
                needs_room = any(isinstance(each, Table | Paste) for each in _blocks(parts))
                self.blocks(parts, indent if needs_room else inner)
            case Section(_, parts):
                self.blocks(parts, indent)
            case Item(title, parts):
                self._say(_text(title, "bold"), indent)
                self.blocks(parts, inner)
            case Details(title, parts):
                self._say(_text(f"{title}:"), indent)
                self.blocks(parts, inner)
            case Text(words, tone):
                self._say(_text(words, "bold" if tone == "lede" else ""), indent)
            case Code(lines):
                self._say(_text(lines), indent, wraps=False)
            case Paste():
                self._say(_text(block.new_sets()), indent, wraps=False)
            case Bullets(entries):
                room = min(block.few or self._most_rows, self._most_rows)
                for words in [*entries[:room], cut_text(room, len(entries), "entries")]:
                    self._say(_text(words), indent)
            case Facts(rows):
                for label, words in rows:
                    if value := _text(words):
                        self._say(_text(f"{label}: ") + value, indent)
            case Cards(cards):
                for card in cards:
                    self._say(_text(f"{card.title}: {card.text}"), indent)
                    if card.entries:
                        self._say(_text(f"{card.label}: {'; '.join(card.entries)}", "dim"), inner)
            case Moments(moments):
                for turn, figure, words, sequel in moments:
                    self._say(_text([f"Turn {turn},", figure]) + ": " + _text(words), inner)
                    self._say(_text(sequel), inner + _INDENT)
            case Chart():
                self._table(_as_table(block), indent)
            case Table():
                self._table(block, indent)

    def _say(self, text: rich.text.Text, indent: int, *, wraps: bool = True) -> None:
        """Only a terminal's lines are wrapped, so that a sentence can be found in a file."""
        if not text:
            return
        console = self._console
        lines = text.split("\n")
        if wraps and console.is_terminal:
            lines = text.wrap(console, console.width - indent)
        self._close_gap()
        for line in lines:
            line.rstrip()
            console.print(rich.text.Text(" " * indent if line else "") + line, soft_wrap=True)

    def _table(self, table: Table, indent: int) -> None:
        rows, room = [*table.rows], min(table.few or self._most_rows, self._most_rows)
        padding = (0, 1, 0, 0) if len(table.columns) > _MANY_COLUMNS else (0, 1)
        grid = rich.table.Table(box=None, pad_edge=False, padding=padding, header_style="underline")
        for place, heading in enumerate(table.columns):
            has_figures = table.has_figures(place)
            grid.add_column(
                _text(heading),
                justify="right" if has_figures else "left",
                no_wrap=has_figures and len(heading) <= _LONG_HEADING,
                overflow="fold",
            )
        for row in rows[:room]:
            grid.add_row(*map(_text, row))
        space = self._console.options.update_width(self._console.width - indent)
        for segments in self._console.render_lines(grid, space, pad=False):
            line = rich.text.Text.assemble(*((each.text, each.style or "") for each in segments))
            self._say(line, indent, wraps=False)
        self._say(_text(cut_text(room, len(rows), "rows")), indent)

    def _close_gap(self) -> None:
        if self._owes_gap:
            self._console.print()
        self._owes_gap = False


def _blocks(parts: Parts) -> list[Block]:
    return blocks_for("text", parts)


def _text(words: Words, style: str = "") -> rich.text.Text:
    text = rich.text.Text(style=style)
    for span in spans_for("text", words):
        if isinstance(span, Break):
            text.append("\n")
        elif not isinstance(span, Bar):
            space = " " if text and not text.plain.endswith("\n") else ""
            said = harmless(span if isinstance(span, str) else span.text)
            text.append(space + said, "bold" if isinstance(span, Strong) else None)
    return text


def _as_table(chart: Chart) -> Table:
    lines = chart.lines
    columns: list[tuple[str, Sequence[str]]] = [
        ("#", [str(rank) for rank in range(1, len(lines) + 1)] if chart.ranked else []),
        (chart.subject, [line.label for line in lines]),
        ("Verdict", [line.outcome.lower() for line in lines]),
        (chart.measure, [chart.figure(line.value) for line in lines]),
        (
            f"{chart.level}% interval",
            [
                interval_cell(line.low, line.high, chart.figure) if line.has_interval else ""
                for line in lines
            ],
        ),
        (chart.counted, [f"{line.count:,}" for line in lines]),
        (chart.asides, [line.aside for line in lines]),
    ]
    headings, cells = zip(*(each for each in columns if any(each[1])), strict=True)
    return Table(headings, zip(*cells, strict=True), words=[chart.subject, "Verdict", chart.asides])
