"""A process for what takes a second or so, such as a threat list, so that it holds up no page.

The process lives on, and so does what it has worked out: a member's duels are played once.
"""

import threading
from collections.abc import Callable
from functools import partial
from typing import ParamSpec, TypeVar

from crucible.errors import InputError
from crucible.util.garbage import collect_sparingly
from crucible.util.notes import listening
from crucible.util.processes import Child, ChildDiedError, Parent

_P = ParamSpec("_P")
_T = TypeVar("_T")

_PATIENCE = 0.5  # Seconds. With more, a few tabs could leave the server no thread for an edit.


class BusyError(Exception):
    """It is working on something else. Ask again."""


class Background:
    """Safe from any thread. Its process starts when it is first needed."""

    def __init__(self) -> None:
        self._child: Child | None = None
        self._working = threading.Lock()

    def call(self, function: Callable[_P, _T], *args: _P.args, **kwargs: _P.kwargs) -> _T:
        """The function, its arguments and its result must pickle."""
        if not self._working.acquire(timeout=_PATIENCE):
            raise BusyError
        try:
            if not (self._child and self._child.alive):
                self.close()
                self._child = Child(__name__)
            result: _T = self._child.ask(partial(function, *args, **kwargs))
        except ChildDiedError as error:
            self.close()
            raise InputError(
                "That could not be worked out. Reload the page to try again."
            ) from error
        finally:
            self._working.release()
        return result

    def close(self) -> None:
        child, self._child = self._child, None
        if child:
            child.close()


def main(_: str) -> None:
    collect_sparingly()
    with listening(lambda _: None):  # A result has its own notes.
        Parent().serve(lambda call: call())
