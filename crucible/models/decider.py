"""What every Decider has in common."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any, Protocol

from crucible.models.menu import Decision, Menu, Option
from crucible.models.model import Answerer, is_amount

Choice = Decision | Option | str | Mapping[str, float]
"""What a user's Decider may return. A mapping is odds by name, of which the highest is chosen."""


class Deciding(Protocol):
    def decide(self, menu: Menu, /) -> Choice: ...


DeciderSource = str | Deciding | Answerer | Callable[[Menu], Choice]


class Decider(ABC):
    """`decide` makes one attempt, and raises only ModelErrors. Threads may share a Decider."""

    name: str
    identity: tuple[Any, ...]  # Two Deciders with the same are the same.
    is_local = False  # It is ours, costs nothing, and always gives the same answer.
    reports_cost = False
    effort: str | None = None

    @abstractmethod
    def decide(self, menu: Menu) -> Decision: ...

    def require_key(self) -> None:  # noqa: B027
        """Raises NoKeyError if one is needed and missing."""

    def ceiling(self, menu: Menu) -> float | None:
        """The most that deciding can cost, or None if there is no price to go by."""
        return None

    def likely_cost(self, menu: Menu) -> float | None:
        return None


def normalised(odds: Mapping[str, object], menu: Menu) -> dict[str, float] | None:
    """Odds for the Menu's options that sum to 1, or None if these are no odds."""
    given = {option.name: odds.get(option.name, 0) for option in menu.options}
    if not all(map(is_amount, given.values())):
        return None
    chances = {name: float(chance) for name, chance in given.items()}  # type: ignore[arg-type]
    total = sum(chances.values())
    return {name: each / total for name, each in chances.items()} if 0 < total < math.inf else None
