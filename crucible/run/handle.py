"""Following a run: a handle for another thread to read and cancel it by, and the time left."""

import bisect
import contextlib
import threading
import time
from collections.abc import Callable, Iterator

from crucible import defaults
from crucible.errors import CancelledError, UsageError
from crucible.run import checks
from crucible.util.notes import listening

Progress = Callable[[int, int], object]
"""Called with what is finished and what there is in all, such as battles."""

_SECONDS_A_CHECK = 0.8  # One of the last battles of a design, under `net`.


class RunHandle:
    """Give it to a call as `handle=`. Any thread may then read it, or cancel the run.

    `on_note` is called with each note as it is made, such as that a Team was left out.
    """

    def __init__(self, *, on_note: Callable[[str], object] | None = None) -> None:
        self._progress = (0, 0)
        self._notes: list[str] = []
        self._on_note = on_note
        self._cancelling = threading.Event()
        self._is_over = False

    @property
    def progress(self) -> tuple[int, int]:
        """What is finished, and what there is in all. Both are 0 until the work begins."""
        return self._progress

    @property
    def notes(self) -> list[str]:
        """What the run has said so far."""
        return list(self._notes)

    def cancel(self) -> None:
        """Stop the run as Ctrl-C would. It returns at once, and finished work is kept.

        The call raises CancelledError, unless it has a result to give, as a design may. Once the
        call has ended, this does nothing.
        """
        if not self._is_over:
            self._cancelling.set()

    @contextlib.contextmanager
    def _holding(self) -> Iterator[None]:
        self._is_over = False
        try:
            with listening(self._note):
                yield
        finally:
            self._is_over = True
            self._cancelling.clear()

    def _note(self, text: str) -> None:
        self._notes.append(text)
        if self._on_note:
            self._on_note(text)

    def _report(self, finished: int, total: int) -> None:
        self._progress = finished, total

    def _check(self) -> None:
        """Once for each `cancel`, so that a design can still measure its best Teams."""
        if self._cancelling.is_set():
            self._cancelling.clear()
            raise CancelledError("The run was cancelled. The same call goes on from here.")


def checked_handle(value: object) -> RunHandle:
    if not isinstance(value, RunHandle):
        raise UsageError(f"handle must be a crucible.RunHandle(), not {value!r:.40}.")
    return value


class Pace:
    """Time left, from the later half of the time so far: servers speed up, and Pilots differ.

    With `at_most`, the total is a limit that the run may stop well short of. A design's last
    battles are slower, since it `ends_on_showdown`.
    """

    def __init__(self, unit: str, *, at_most: bool, ends_on_showdown: bool) -> None:
        self._unit, self._hedge = unit, "at most " if at_most else ""
        self._slow_battles = defaults.REFEREE_BATTLES if ends_on_showdown else 0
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
        slow = min(total - finished, self._slow_battles)
        left = (self._times[-1] - self._times[since]) / recent * (total - finished - slow)
        left += slow * _SECONDS_A_CHECK / checks.usable_cores()
        minutes, seconds = divmod(round(left), 60)
        return f"{done}, {hedge}{f'{minutes} min ' if minutes else ''}{seconds} s left"
