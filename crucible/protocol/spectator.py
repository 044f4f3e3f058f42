"""A spectator's log: the View that it gives of a turn, the part of it worth keeping, and which of
its moves are their user's own.
"""

import re
from collections.abc import Iterable, Iterator

from crucible.dex.facts import to_id
from crucible.dex.species import SPECIES
from crucible.dex.view import View
from crucible.protocol.events import ENTRIES, Event, event_of
from crucible.protocol.view import HANDLERS, ViewBuilder

_NAME = re.compile(r"(?:^|(?<=^\[of\] ))(p[12])(a?): (.*)")
_BARE_NICKNAME = re.compile(r"\[wisher\]|\[of\] (?!p[12]a?: )")

# A move line with one of these causes is still the move that was chosen.
STILL_CHOSEN = ("", "Pursuit", "Round", "Fire Pledge", "Grass Pledge", "Water Pledge")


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
        tags = (
            f"[from] {event.tags[tag]}".strip() if tag == "from" else f"[{tag}]"
            for tag in event.tags
        )
        return "|".join(["", event.kind, *map(nameless, event.parts), *tags])

    return "\n".join(line(event) for event in events if event.kind in HANDLERS)


def own_move(event: Event) -> str:
    """The move that a line shows its Pokémon to know, or nothing. A called move may be anyone's."""
    if event.kind == "cant":
        return "" if "of" in event.tags else event.part(2)
    is_own = event.kind == "move" and event.cause in (*STILL_CHOSEN, "Sleep Talk")
    return event.part(1) if is_own and event.part(1) != "Struggle" else ""


class OwnMoves:
    """It is shown a whole log in order, and leaves out what Mimic, Sketch or Transform copied."""

    def __init__(self) -> None:
        self._transformed: set[str] = set()
        self._mimicked: dict[str, str] = {}
        self._sketched: set[tuple[str, str]] = set()  # Who, and what. It outlasts a switch.
        self._last_move = ""

    def shown_by(self, event: Event) -> str:
        who, effect = event.who, event.effect(1)
        if event.kind in ENTRIES:
            self._transformed.discard(who)
            self._mimicked.pop(who, None)
        elif event.kind == "move":
            self._last_move = effect
        elif event.kind == "-transform":
            self._transformed.add(who)
        elif event.kind in ("-activate", "-start") and effect in ("Mimic", "Sketch"):
            if self._last_move == "Sketch":  # Before Gen 5, it is announced as Mimic.
                self._sketched.add((who, event.part(2)))
            else:
                self._mimicked[who] = event.part(2)
        is_focusing = event.kind == "-singleturn" and effect == "Focus Punch"
        move = effect if is_focusing else own_move(event)
        is_copied = self._mimicked.get(who) == move or (who, move) in self._sketched
        return "" if is_copied or who in self._transformed else move
