"""What a worker asks its parent, when a Decider is the Pilot. No worker holds a model or a key."""

from collections.abc import Callable
from typing import Any, NamedTuple


class Offer(NamedTuple):
    action: int
    name: str
    facts: dict[str, Any]


class Question(NamedTuple):
    """A Menu, as plain data."""

    seat: int  # The place in `Terms.pilots`.
    seed: int
    state: dict[str, Any]
    pokemon: str
    offers: list[Offer]


Consult = Callable[[Question], int]
"""Gives the action. It is called from several threads, and what it raises ends the run."""


def without_blanks(state: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in state.items() if value}
