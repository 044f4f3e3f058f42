"""A command's end: its result is saved and shown, and only then is its checkpoint dropped."""

import contextlib
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from crucible.cli.terminal import complain
from crucible.util.files import user_path

if TYPE_CHECKING:
    from crucible.results.result import RecordT, Result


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


def deliver(result: "Result[RecordT]", out: Path) -> None:
    """Save a result and show it. Either is done even if the other cannot be."""
    from crucible.cli.tables import show

    record = result._record
    if record.is_empty() and user_path(out).is_file() and user_path(out).stat().st_size:
        show(result)
        complain(f"Nothing was measured, so {out} is left as it was.")
        sys.exit(1)
    try:
        result.save(out)
    finally:
        show(result)
    complain(f"Saved {out}")
    if not record.is_clean():
        raise _SavedWithFaults(1)
