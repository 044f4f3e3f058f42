"""Whom an outline is worded for: someone with a terminal, or else someone in the app.

The first can type `g4` or `net`, and is told those names. The second is told what they stand for.
"""

import contextlib
from collections.abc import Iterator
from contextvars import ContextVar
from typing import TypeVar

from crucible.remedies import plainly

UsualT = TypeVar("UsualT")
PlainT = TypeVar("PlainT")

_GAUNTLETS = {
    "g1": "the small standard field",
    "g2": "the field of Smogon's samples",
    "g3": "the large standard field",
    "g4": "the typical field",
}
_PILOTS = {
    "net": "a neural network",
    "rules": "a list of rules of thumb",
    "search": "a neural network that looks ahead",
}
_ARENAS = {"engine": "crucible's own simulator", "showdown": "Showdown"}

_is_for_the_app = ContextVar("is_for_the_app", default=False)


@contextlib.contextmanager
def for_the_app() -> Iterator[None]:
    """Make and draw an outline inside, since parts of it are made only as they are drawn."""
    token = _is_for_the_app.set(True)
    try:
        yield
    finally:
        _is_for_the_app.reset(token)


def worded(usually: UsualT, *, in_the_app: PlainT) -> UsualT | PlainT:
    return in_the_app if _is_for_the_app.get() else usually


def message(stored: str) -> str:
    """A note or an error that a record holds."""
    return plainly(stored) if _is_for_the_app.get() else stored


def gauntlet_called(version: str | None, otherwise: str = "") -> str:
    name = version or otherwise
    return worded(name, in_the_app=_GAUNTLETS.get(name, name))


def pilot_called(name: str) -> str:
    """`name` may end in a version, as "net v3" does."""
    return worded(name, in_the_app=_PILOTS.get(name.partition(" ")[0], name))


def arena_called(arena: str, usually: str = "") -> str:
    return worded(usually or arena, in_the_app=_ARENAS.get(arena, arena))
