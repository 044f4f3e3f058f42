"""A command's end: its result is saved and shown, and only then is its checkpoint dropped."""

import contextlib
import sys
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from crucible.cli.outputs import Output
from crucible.cli.terminal import complain, console
from crucible.util.files import has_content

if TYPE_CHECKING:
    from crucible.results.result import RecordT, Result


class Second(NamedTuple):
    """A file that goes with a result, such as its page."""

    what: str
    out: Output
    text: Callable[[], str]


class _SavedWithFaults(SystemExit):
    pass


@contextlib.contextmanager
def keeping_work(*, is_resumable: bool) -> Iterator[None]:
    from crucible.run.checkpoint import holding

    try:
        with holding(), contextlib.suppress(_SavedWithFaults):
            yield
            return
    except KeyboardInterrupt:
        if is_resumable:
            complain("Stopped. The work so far is kept: run the same command to go on.")
        raise
    sys.exit(1)


def show(result: "Result[RecordT]") -> None:
    from crucible.report import terminal

    terminal.show(console(), result)


def deliver(result: "Result[RecordT]", out: Output, second: Second | None = None) -> None:
    """Save a result, show it, and write its `second` file. Each is done even if another fails."""
    record, date = result._record, out.last_written()
    if record.is_empty() and has_content(out.path):
        show(result)
        complain(f"Nothing was measured, so {out} is left as it was.")
        sys.exit(1)
    try:
        try:
            out.write(result._file(), date)
        finally:
            show(result)
        complain(f"Saved {out}")
    finally:
        if second:
            second.out.write(second.text(), date)
            complain(f"Saved {second.what} in {second.out}")
    if not record.is_clean():
        raise _SavedWithFaults(1)
