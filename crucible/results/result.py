"""What every result can do: be saved, be drawn, and give tables."""

import json
import os
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import pandas as pd

from crucible.results.records import Record, Row
from crucible.util.files import user_path, write_atomically

if TYPE_CHECKING:
    from matplotlib.axes import Axes

RecordT = TypeVar("RecordT", bound=Record)

# These go last, so that a file opens on its findings.
_BULK = ("teams", "opponents", "evidence", "per_battle", "answers", "texts", "per_decision")


class Result(Generic[RecordT]):
    def __init__(self, record: RecordT) -> None:
        self._record = record

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Result) and self._record == other._record

    @property
    def seed(self) -> str:
        return self._record.seed

    @property
    def reproducible(self) -> bool:
        """Whether the same call is promised to give the same bytes."""
        return self._record.reproducible

    @property
    def errors(self) -> dict[str, list[str]]:
        """The Teams, files or models' runs that were left out, by name, with the reasons."""
        return self._record.problems()

    @property
    def notes(self) -> list[str]:
        """What was skipped or assumed."""
        return list(self._record.notes)

    def to_dict(self) -> dict[str, Any]:
        """All that the result file holds."""
        return self._record.model_dump(mode="json")

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the result as JSON, all at once or not at all."""
        write_atomically(user_path(path), self._file())

    def report(self, path: str | os.PathLike[str]) -> None:
        """Write the result as one HTML page that needs no network, all at once or not at all."""
        write_atomically(user_path(path), self._page())

    def plot(self, *, ax: "Axes | None" = None) -> "Axes":
        """Draw the main figures and their intervals, on `ax` or on a new matplotlib figure."""
        from crucible.report import plot

        return plot(self._record, ax)

    def _file(self) -> Iterator[str]:
        return _lines(self._record)

    def _page(self) -> str:
        from crucible.report import page

        return page(self._record)

    def _repr_html_(self) -> str:
        from crucible.report import fragment

        return fragment(self._record, self._remarks())

    def _remarks(self) -> list[str]:
        return [f"Left out {team}: {' '.join(why)}" for team, why in self.errors.items()]


def table(rows: Iterable[Row], columns: Iterable[str]) -> pd.DataFrame:
    return frame((({}, row) for row in rows), columns)


def frame(rows: Iterable[tuple[dict[str, Any], Row]], columns: Iterable[str]) -> pd.DataFrame:
    """A table of Rows that each come with labels to put beside them."""
    return pd.DataFrame([labels | dict(row) for labels, row in rows], columns=[*columns])


def _lines(record: Record) -> Iterator[str]:
    """JSON with a line for each row or column, so that it can be read and diffed.

    It is made a row at a time, since a second copy of a large result would not fit in memory.
    """
    fields = sorted(record, key=lambda field: field[0] in _BULK)
    for place, (key, value) in enumerate(fields):
        yield f"{',' if place else '{'}\n{_compact(key)}: "
        if isinstance(value, list | tuple) and value:
            yield from _enclosed("[]", map(_compact, value))
        elif isinstance(value, Row | dict):
            named = dict(value).items()
            yield from _enclosed("{}", (f"{_compact(name)}: {_compact(of)}" for name, of in named))
        else:
            yield _compact(value)
    yield "\n}\n"


def _enclosed(brackets: str, lines: Iterable[str]) -> Iterator[str]:
    yield brackets[0]
    yield from (f"{',' * bool(place)}\n  {line}" for place, line in enumerate(lines))
    yield f"\n{brackets[1]}"


def _compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), allow_nan=False, default=_plain)


def _plain(row: Row) -> object:
    return row.model_dump(mode="json")


def shown(value: float | None, form: str, otherwise: str = "-") -> str:
    """A figure that may be unknown, as a cell of a table."""
    return otherwise if value is None else form.format(value)


def table_of(rows: Sequence[Row], kind: type[Row], *first: str) -> pd.DataFrame:
    return table(rows, dict.fromkeys([*first, *kind.model_fields]))
