"""Which of the moves in a log are their user's own."""

from crucible.protocol.events import ENTRIES, Event

# A move line with one of these causes is still the move that was chosen.
STILL_CHOSEN = ("", "Pursuit", "Round", "Fire Pledge", "Grass Pledge", "Water Pledge")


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
