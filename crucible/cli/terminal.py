"""Results go to stdout, and all else to stderr. Users' text is never read as markup."""

import bisect
import contextlib
import functools
import io
import logging
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, ParamSpec

if TYPE_CHECKING:
    from rich.console import Console

    from crucible.evaluation.results import RecordT, Result

_Options = ParamSpec("_Options")

_SECONDS_BETWEEN_LINES = 10
_SECONDS_BETWEEN_LOOKS = 0.1
_UNBOUNDED = 240  # Columns, when a file or a pipe reads the output.


def prepare() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # A name need not fit the terminal's encoding.
    handler = logging.StreamHandler()
    handler.setFormatter(_Plain())
    logging.getLogger("crucible").addHandler(handler)


def complain(text: str) -> None:
    print(_harmless(text), file=sys.stderr)


def console(*, stderr: bool = False) -> "Console":
    from rich.console import Console

    is_terminal = (sys.stderr if stderr else sys.stdout).isatty()
    width = shutil.get_terminal_size().columns if is_terminal else _UNBOUNDED
    return Console(stderr=stderr, width=width, markup=False, emoji=False, highlight=False)


def resumable(command: Callable[_Options, None]) -> Callable[_Options, None]:
    """For a command whose finished work is kept until its result has been saved."""

    @functools.wraps(command)
    def held(*args: _Options.args, **kwargs: _Options.kwargs) -> None:
        from crucible.evaluation.checkpoint import holding

        status: object = None
        try:
            with holding():
                try:
                    command(*args, **kwargs)
                except SystemExit as ending:  # From `deliver`, which has saved it.
                    status = ending.code
        except KeyboardInterrupt:
            complain("Stopped. The work so far is kept: run the same command to go on.")
            raise
        if status:
            sys.exit(1)

    return held


def deliver(
    result: "Result[RecordT]", show: Callable[["Console", "RecordT"], None], out: Path
) -> None:
    """Save a result and show it. Either is done even if the other cannot be."""
    record = result._record
    try:
        result.save(out)
    finally:
        show(console(), record)
    complain(f"Saved {out}")
    if not record.is_clean():
        sys.exit(1)


@contextlib.contextmanager
def progress(
    at_start: Callable[[int], None] | None = None,
    *,
    at_most: bool = False,
    unit: str = "battles",
) -> Iterator[Callable[[int, int], None]]:
    """A bar on a terminal, and elsewhere a line now and then. Both give the time left.

    With `at_most`, the total is a limit that the run may stop well short of.
    """
    from rich.progress import BarColumn, Progress, TextColumn

    on_terminal = sys.stderr.isatty()
    bar = Progress(
        BarColumn(),
        TextColumn("{task.description}", markup=False),
        console=console(stderr=True),
        transient=True,
        refresh_per_second=4,
    )
    task = bar.add_task("")
    pace = _Pace("at most " if at_most else "", unit)
    last_line = last_look = float("-inf")

    def report(finished: int, total: int) -> None:
        nonlocal last_line, last_look
        if at_start and finished == 0:
            at_start(total)
        if finished < total and time.monotonic() - last_look < _SECONDS_BETWEEN_LOOKS:
            return
        last_look, text = time.monotonic(), pace.describe(finished, total)
        if on_terminal:
            bar.update(task, completed=finished, total=total, description=text)
            bar.start()
        elif finished == total or time.monotonic() - last_line > _SECONDS_BETWEEN_LINES:
            last_line = time.monotonic()
            complain(text)

    try:
        yield report
    finally:
        if on_terminal:
            bar.stop()


class _Pace:
    """Time left, from the later half of the time so far: servers speed up, and Pilots differ."""

    def __init__(self, hedge: str, unit: str) -> None:
        self._hedge, self._unit = hedge, unit
        self._times: list[float] = []
        self._counts: list[int] = []

    def describe(self, finished: int, total: int) -> str:
        self._times.append(time.monotonic())
        self._counts.append(finished)
        hedge = "" if finished == total else self._hedge
        done = f"{finished:,} of {hedge}{total:,} {self._unit}"
        since = max(bisect.bisect(self._times, (self._times[0] + self._times[-1]) / 2), 1) - 1
        recent = finished - self._counts[since]
        if finished == total or recent < 3 or self._unit == "replays":  # Those come by luck.
            return done
        left = (self._times[-1] - self._times[since]) / recent * (total - finished)
        minutes, seconds = divmod(round(left), 60)
        return f"{done}, {hedge}{f'{minutes} min ' if minutes else ''}{seconds} s left"


class _Plain(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return _harmless(record.getMessage())


def _harmless(text: str) -> str:
    return "".join(char if char.isprintable() or char == "\n" else "?" for char in text)
