"""A spectator's log: the View that it gives of a turn, and the part of it worth keeping."""

import re
from collections.abc import Iterable, Iterator

from crucible.dex.facts import to_id
from crucible.dex.species import SPECIES
from crucible.dex.view import View
from crucible.protocol.events import ENTRIES, Event, event_of
from crucible.protocol.view import HANDLERS, ViewBuilder

_NAME = re.compile(r"(?:^|(?<=^\[of\] ))(p[12])(a?): (.*)")
_BARE_NICKNAME = re.compile(r"\[wisher\]|\[of\] (?!p[12]a?: )")


def follow(events: Iterable[Event], builder: ViewBuilder) -> Iterator[tuple[Event, View]]:
    """Each event of a replay, with the one View as it stands after that."""
    for event in events:
        builder.hear(event)
        if event.kind == "turn":
            builder.await_choice(may_move=True)
        yield event, builder.view


def spectators_view(events: Iterable[Event], side: int, turn: int, seed: int) -> View:
    """As that turn begins. Raises LookupError or ValueError if the log is not of Gen 3 singles."""
    for _, view in follow(events, ViewBuilder(side, seed)):
        if view.turn == turn:
            return view
    raise LookupError(turn)


def by_species(events: Iterable[Event]) -> Iterator[Event]:
    """With each Pokémon called by its species, since two may share a nickname."""
    species: dict[str, str] = {}

    def renamed(found: re.Match[str]) -> str:
        return f"{found[1]}{found[2]}: {species.get(f'{found[1]}: {found[3]}', 'teammate')}"

    for event in events:
        if event.kind in ENTRIES:
            known = SPECIES.get(to_id(event.species))
            species[event.who] = known.name if known else "teammate"
        parts = [each for each in event.raw if not _BARE_NICKNAME.match(each)]
        if event.kind in ("player", "win"):
            yield event
        elif event.kind in ("-sidestart", "-sideend"):
            yield event_of(parts)
        else:
            yield event_of([_NAME.sub(renamed, each) for each in parts])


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
