"""What a run tells its user on the way, such as that a Team was left out."""

import contextlib
import logging
from collections.abc import Callable, Iterator
from contextvars import ContextVar

_listener: ContextVar[Callable[[str], object]] = ContextVar("listener")


def note(*texts: str) -> None:
    """With nobody listening, they are warnings of the logger `crucible`."""
    for text in texts:
        _listener.get(logging.getLogger("crucible").warning)(text)


@contextlib.contextmanager
def listening(listener: Callable[[str], object]) -> Iterator[None]:
    """A thread that is started inside is heard only if it runs in a copy of this context."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
