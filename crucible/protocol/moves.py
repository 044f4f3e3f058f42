"""Which of the moves in a log are their user's own."""

from crucible.protocol.events import ENTRIES, Event

# A move line with one of these causes is still the move that was chosen.
STILL_CHOSEN = ("", "Pursuit", "Round", "Fire Pledge", "Grass Pledge", "Water Pledge")

_BORROWING = ("Mimic", "Transform")


def own_move(event: Event) -> str:
    """The move that a line shows its Pokémon to know, or nothing. A called move may be anyone's."""
    if event.kind == "cant":
        return "" if "of" in event.tags else event.part(2)
    is_own = event.kind == "move" and event.cause in (*STILL_CHOSEN, "Sleep Talk")
    return event.part(1) if is_own and event.part(1) != "Struggle" else ""


class OwnMoves:
    """It is shown a whole log in order, and leaves out what may be Mimic's or Transform's."""

    def __init__(self) -> None:
        self._borrowers: set[str] = set()

    def shown_by(self, event: Event) -> str:
        if event.kind in ENTRIES:
            self._borrowers.discard(event.who)
        move = "" if event.who in self._borrowers else own_move(event)
        if event.kind == "-transform" or move in _BORROWING:
            self._borrowers.add(event.who)
        return move
