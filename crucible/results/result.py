"""What every result can do: be saved, be drawn, and give tables."""

import json
import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, Generic, TypeVar, cast, get_args

from crucible.errors import UsageError
from crucible.results.charts import Chart, Graph
from crucible.results.outline import Outline
from crucible.results.records import Record, Row
from crucible.util.files import user_path, write_atomically

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

RecordT = TypeVar("RecordT", bound=Record)
ValueT = TypeVar("ValueT")

# These go last, so that a file opens on its findings.
_BULK = ("teams", "opponents", "evidence", "per_battle", "answers", "texts", "per_decision")


class Stored(property, Generic[ValueT]):
    """An attribute of a Result that gives its record's field of the same name."""

    def __init__(self, doc: str) -> None:
        self.__doc__ = doc

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, result: Any, owner: type | None = None, /) -> ValueT:  # type: ignore[override]
        return cast(ValueT, self) if result is None else self._read(result._record)

    def _read(self, record: Record) -> ValueT:
        value = getattr(record, self._name)
        return cast(ValueT, list(value) if isinstance(value, list) else value)


class Frame(Stored["pd.DataFrame"]):
    """An attribute of a Result that gives some of its record's rows as a DataFrame.

    They are in the field of the same name, or at a `path` such as "strength.matchups". Its columns
    are the `labels`, which are fields of the row that holds each, and then `columns`. Without
    those it has every field but those left `without`, and `first` moves some to the front.
    """

    def __init__(
        self,
        doc: str,
        path: str = "",
        *,
        labels: Sequence[str] = (),
        columns: Sequence[str] = (),
        first: Sequence[str] = (),
        without: Collection[str] = (),
    ) -> None:
        super().__init__(doc)
        self._path, self._labels = path, labels
        self._columns, self._first, self._without = columns, first, without

    def _read(self, record: Record) -> "pd.DataFrame":
        kind: type[Row] = type(record)
        pairs: list[tuple[Row, Row]] = [(record, record)]  # Each row, after the one that holds it.
        for step in (self._path or self._name).split("."):
            kind = _row_type(kind.model_fields[step].annotation)
            pairs = [(holder, row) for _, holder in pairs for row in _rows(getattr(holder, step))]
        fields = dict.fromkeys([*self._first, *kind.model_fields])
        columns = self._columns or [name for name in fields if name not in self._without]
        rows = (({key: getattr(holder, key) for key in self._labels}, row) for holder, row in pairs)
        return frame(rows, [*self._labels, *columns])


def _row_type(annotation: Any) -> type[Row]:
    """Of a field that holds a Row, a list of them, or one or None."""
    return cast(type[Row], next(iter(get_args(annotation)), annotation))


def _rows(value: list[Row] | Row | None) -> list[Row]:
    if isinstance(value, list):
        return value
    return [] if value is None else [value]


def frame(rows: Iterable[tuple[dict[str, Any], Row]], columns: Iterable[str]) -> "pd.DataFrame":
    """A table of Rows that each come with more values to put beside them."""
    import pandas as pd  # Slow to import, and a command that only prints has no need of it.

    return pd.DataFrame([more | dict(row) for more, row in rows], columns=[*columns])


class Result(Generic[RecordT]):
    """A kind of result declares its attributes, its `_outline`, and perhaps what is `_plotted`."""

    seed = Stored[str]("The seed of the run.")
    reproducible = Stored[bool]("Whether the same call is promised to give the same bytes.")
    notes = Stored[list[str]]("What was skipped or assumed.")

    def __init__(self, record: RecordT) -> None:
        self._record = record

    def __eq__(self, other: object) -> bool:
        """By what their files hold. A Fact that was loaded is no longer of its own class."""
        return isinstance(other, Result) and self.to_dict() == other.to_dict()

    @property
    def errors(self) -> dict[str, list[str]]:
        """The Teams, files or models' runs that were left out, by name, with the reasons."""
        return self._record.problems()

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
        from crucible.report.plots import plot

        return plot(self, ax)

    def __repr__(self) -> str:
        from crucible.report.terminal import as_text

        return as_text(self)

    def _repr_html_(self) -> str:
        from crucible.report.rendering import fragment

        return fragment(self)

    def _page(self) -> str:
        from crucible.report.rendering import page

        return page(self)

    def _file(self) -> Iterator[str]:
        return _lines(self._record)

    def _outline(self) -> Outline:
        raise NotImplementedError

    def _plotted(self) -> Chart | Graph:
        raise UsageError("This result has nothing to plot. Print it, or use its report.")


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
    yield from (f"{',' if place else ''}\n  {line}" for place, line in enumerate(lines))
    yield f"\n{brackets[1]}"


def _compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), allow_nan=False, default=_plain)


def _plain(row: Row) -> object:
    return row.model_dump(mode="json")
