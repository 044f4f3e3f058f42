"""A spectator's log: the View that it gives of a turn, and the part of it worth keeping."""

from collections.abc import Iterable

from crucible.dex.view import View
from crucible.protocol.events import Event
from crucible.protocol.view import HANDLERS, ViewBuilder


def spectators_view(events: Iterable[Event], side: int, turn: int, seed: int) -> View:
    """As that turn begins. Raises LookupError or ValueError if the log is not of Gen 3 singles."""
    builder = ViewBuilder(side, seed)
    for event in events:
        builder.hear(event)
        if builder.view.turn == turn:
            return builder.view
    raise LookupError(turn)


def nameless_log(events: Iterable[Event]) -> str:
    """All that a View is built from, with a number for each nickname and player."""
    numbers: dict[str, int] = {}

    def nameless(part: str) -> str:
        side, colon, name = part.partition(": ")
        is_name = colon and side.startswith(("p1", "p2"))
        return f"{side}: {numbers.setdefault(side[:2] + name, len(numbers))}" if is_name else part

    def line(event: Event) -> str:
        tags = (f"[{tag}] {value * (tag == 'from')}".strip() for tag, value in event.tags.items())
        return "|".join(["", event.kind, *map(nameless, event.parts), *tags])

    return "\n".join(line(event) for event in events if event.kind in HANDLERS)
