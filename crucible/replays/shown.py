"""What a whole Gen 3 log shows of each side's Team. Nothing here is a guess."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from crucible.dex.abilities import ABILITIES
from crucible.dex.chronicle import UNMEASURED
from crucible.dex.facts import to_id
from crucible.dex.items import ITEMS, Item
from crucible.dex.moves import Move, move_named
from crucible.dex.species import Species
from crucible.dex.view import Seen, View
from crucible.dex.witness import CHOICE_BAND, POWER_TYPES, power_bit
from crucible.protocol.events import ENTRIES, Event
from crucible.protocol.spectator import OwnMoves, follow
from crucible.protocol.view import ViewBuilder
from crucible.sets.belief.history import History, PokemonHistory

_NOT_EXACT = (48, 100)  # A log gives HP in hundredths, and an old one in pixels.
_ITEM_MOVERS = ("Thief", "Covet", "Trick", "Knock Off")


class Fact(NamedTuple):
    name: str
    turn: int  # On which it was first shown.


@dataclass
class ShownSet:
    """`seen` is the Pokémon as the log leaves it. `item` is the one that it came with."""

    seen: Seen
    turn: int  # On which it appeared.
    max_hp: int | None
    moves: dict[Move, int] = field(default_factory=dict)  # With the turn of each.
    item: Fact | None = None
    ability: Fact | None = None
    changed_moves: int | None = None  # The turn on which it showed that it had no Choice Band.
    history: PokemonHistory = field(default_factory=PokemonHistory)
    received: set[str] = field(default_factory=set)  # Items, by Trick or Thief.

    @property
    def species(self) -> str:
        return self.seen.species.name

    @property
    def hidden_powers(self) -> list[str]:
        """The types that are still possible."""
        ruled_out = self.seen.ruled_out
        return [each.name for each in POWER_TYPES if not power_bit(each) & ruled_out]


class ShownTeam(NamedTuple):
    size: int
    members: list[ShownSet]  # As they appeared.


def shown_team(events: Sequence[Event], side: int) -> ShownTeam:
    """Raises LookupError or ValueError if the log is not of Gen 3 singles."""
    builder = ViewBuilder(1 - side, 0)
    watcher = _Watcher(side, builder.view)
    for event, _ in follow(events, builder):
        watcher.hear(event)
    history = History()
    history.follow(builder.view.chronicle)
    for member in watcher.members.values():
        member.history = history.sides[side].of(member.seen.species)
    return ShownTeam(builder.view.foe.size, [*watcher.members.values()])


class _Watcher:
    """It has the View of the other side, so the Team that it watches is the foe's."""

    def __init__(self, side: int, view: View) -> None:
        self.members: dict[str, ShownSet] = {}
        self._side, self._view, self._moves = side, view, OwnMoves()
        self._rearmed: set[tuple[int, Species]] = set()  # Of either side: its item has changed.

    def hear(self, event: Event) -> None:
        view, move = self._view, self._moves.shown_by(event)
        if event.kind in ENTRIES and event.side == self._side and event.who not in self.members:
            whole = event.health(2).max_hp
            exact = None if whole in _NOT_EXACT else whole
            self.members[event.who] = ShownSet(view.foe.active, view.turn, exact)
        subject = self.members.get(event.who)
        if subject and move:
            subject.moves.setdefault(move_named(move), view.turn)
            if subject.seen.ruled_out & CHOICE_BAND and subject.seen.item is Item.UNKNOWN:
                subject.changed_moves = subject.changed_moves or view.turn
        self._hear_of_item(event, subject)
        self._hear_of_ability(event)
        self._discount_hits(event)

    def _discount_hits(self, event: Event) -> None:
        """Damage is read as if its dealer held the item that it came with. So once that has
        changed, as when Thief takes a Choice Band, its hits are left unmeasured."""
        view = self._view
        is_moved = event.kind in ("-item", "-enditem") and event.cause in _ITEM_MOVERS
        if is_moved and event.part(1) != Item.LEFTOVERS.value:
            for side, seen in ((self._side, view.foe), (1 - self._side, view.me)):
                if side == event.side or event.cause != "Knock Off":
                    self._rearmed.add((side, seen.active.species))
        for act in view.chronicle.acts[-1:]:
            if (act.side, act.user.species) in self._rearmed:
                act.hp_left = UNMEASURED

    def _hear_of_item(self, event: Event, subject: ShownSet | None) -> None:
        holder = subject
        if event.kind == "-item" and event.cause != "Recycle":
            name = event.part(1)
            holder = None if subject else self._active()
            if subject:
                subject.received.add(name)
                if event.cause in ("Thief", "Covet"):  # They work only with empty hands.
                    subject.item = subject.item or Fact(Item.NONE.value, self._view.turn)
        elif event.kind == "-enditem":
            name = event.part(1)
        elif event.part(1).startswith("item: "):
            name = event.effect(1)
        elif event.tags.get("from", "").startswith("item: "):
            name = event.cause
        else:
            return
        if holder and holder.item is None and name not in holder.received and to_id(name) in ITEMS:
            holder.item = Fact(ITEMS[to_id(name)].value, self._view.turn)

    def _hear_of_ability(self, event: Event) -> None:
        subject, other = event.part(0), event.tags.get("of", "")
        if event.tags.get("from", "").startswith("ability: "):
            heals = event.kind == "-heal"
            self._credit(event.cause, [subject] if heals else [subject, other])
        if event.kind == "-ability":
            self._credit(event.part(1), [other if event.cause == "Trace" else subject])
        elif event.part(1).startswith("ability: "):
            self._credit(event.effect(1), [subject, other])

    def _credit(self, name: str, named: list[str]) -> None:
        """The ability is that of the only Pokémon among those named that could have it."""
        ability, view = ABILITIES.get(to_id(name)), self._view
        able = {
            side
            for side, seen in ((self._side, view.foe), (1 - self._side, view.me))
            if seen.team
            and ability in seen.active.species.abilities
            and any(each.startswith(f"p{side + 1}") for each in named)
        }
        if ability and able == {self._side} and (member := self._active()) and not member.ability:
            member.ability = Fact(ability.value, view.turn)

    def _active(self) -> ShownSet | None:
        foe = self._view.foe
        return next((each for each in self.members.values() if each.seen is foe.active), None)
