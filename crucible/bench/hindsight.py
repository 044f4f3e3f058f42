"""What a player knew of their own Team, and the log shows only later.

It goes into the options, and never into the state. It must not give the answer away, so nothing
is offered because of the choice that is being asked about.
"""

from collections import defaultdict
from collections.abc import Sequence

from crucible.bench.choices import own_move
from crucible.bench.lore import lore_of
from crucible.bench.records import PokemonRow, SideRow
from crucible.bench.sheets import previewed
from crucible.protocol.events import Event
from crucible.protocol.replay import Replay

_BORROWING = ("Mimic", "Transform")
_ENTRIES = ("switch", "drag")


class Hindsight:
    def __init__(self, replay: Replay, turns: Sequence[list[Event]]) -> None:
        self._lore = lore_of(replay.generation)
        self._last_uses = _last_uses(turns)
        entries = [event for event in replay.events if event.kind in _ENTRIES]
        self._entrants = {event.who: event.part(1) for event in reversed(entries)}
        self._disguised = {
            event.part(0)[:2]
            for event in replay.events
            if event.kind in (*_ENTRIES, "poke", "replace")
            and self._lore.may_have(event.species, "Illusion")
        }

    def may_be_disguised(self, side: str) -> bool:
        return side in self._disguised

    def later_moves(self, who: str, place: int) -> list[str]:
        """A move that is used only on the turn at `place` is not among them."""
        known = (
            self._lore.move(move) for move, last in self._last_uses[who].items() if last > place
        )
        return [move["name"] for move in known if move]

    def later_teammates(self, side: str, own: SideRow) -> list[PokemonRow]:
        """All of those to come, or none: a few would be just the ones that get chosen."""
        team = [
            previewed(text, self._lore) for who, text in self._entrants.items() if who[:2] == side
        ]
        if len(team) != own.size or not all(each.appeared for each in own.pokemon):
            return []
        met = {self._lore.family(each.species) for each in own.pokemon}
        unmet = (each for each in team if each and self._lore.family(each.species) not in met)
        return [each.row(self._lore) for each in unmet]


def _last_uses(turns: Sequence[list[Event]]) -> dict[str, dict[str, int]]:
    uses: dict[str, dict[str, int]] = defaultdict(dict)
    borrowers: set[str] = set()
    for place, events in enumerate(turns):
        for event in events:
            if event.kind in _ENTRIES:
                borrowers.discard(event.who)
            elif (move := own_move(event)) and event.who not in borrowers:
                uses[event.who][move] = place
            if event.kind == "-transform" or own_move(event) in _BORROWING:
                borrowers.add(event.who)
    return uses
