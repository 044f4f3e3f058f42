"""Saying how far a command has got, and how long is left."""

import bisect
import contextlib
import sys
import time
from collections.abc import Callable, Iterator

from crucible.cli.terminal import complain, console

_SECONDS_BETWEEN_LINES = 10
_SECONDS_BETWEEN_LOOKS = 0.1


@contextlib.contextmanager
def showing_progress(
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
