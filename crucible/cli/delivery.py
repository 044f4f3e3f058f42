"""A command's end: its result is saved and shown, and only then is its checkpoint dropped."""

import contextlib
import functools
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, ParamSpec

from crucible.cli.terminal import complain, console

if TYPE_CHECKING:
    from rich.console import Console

    from crucible.evaluation.result import RecordT, Result

_Options = ParamSpec("_Options")


class _SavedWithFaults(SystemExit):
    pass


def resumable(command: Callable[_Options, None]) -> Callable[_Options, None]:
    @functools.wraps(command)
    def held(*args: _Options.args, **kwargs: _Options.kwargs) -> None:
        from crucible.evaluation.checkpoint import holding

        try:
            with holding(), contextlib.suppress(_SavedWithFaults):
                return command(*args, **kwargs)
        except KeyboardInterrupt:
            complain("Stopped. The work so far is kept: run the same command to go on.")
            raise
        sys.exit(1)

    return held


def deliver(
    result: "Result[RecordT]", show: Callable[["Console", "RecordT"], None], out: Path
) -> None:
    """Save a result and show it. Either is done even if the other cannot be."""
    record = result._record
    if record.is_empty() and out.expanduser().is_file() and out.expanduser().stat().st_size:
        show(console(), record)
        complain(f"Nothing was measured, so {out} is left as it was.")
        sys.exit(1)
    try:
        result.save(out)
    finally:
        show(console(), record)
    complain(f"Saved {out}")
    if not record.is_clean():
        raise _SavedWithFaults(1)
