"""A hold on a run, for another thread: to follow it, and to cancel it."""

import contextlib
import threading
from collections.abc import Callable, Iterator

from crucible.errors import CancelledError
from crucible.util.notes import listening

Progress = Callable[[int, int], object]
"""Called with what is finished and what there is in all, such as battles."""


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
