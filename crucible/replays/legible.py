"""A Gen 3 log made fit to follow: in today's form, and less the lines that make no sense."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from crucible.dex.chronicle import percent
from crucible.dex.moves import move_named
from crucible.protocol.events import ENTRIES, HP_CHANGES, Event, event_of, side_and_name
from crucible.protocol.replay import ReplayError
from crucible.protocol.spectator import by_species, own_move
from crucible.protocol.view import ViewBuilder, species_and_level
from crucible.util.text import printable

_TEAM_SIZES = range(1, 7)
_LEVELS = range(1, 101)
_UNREADABLE = (LookupError, ValueError, ArithmeticError)


class Unread(NamedTuple):
    """A line that could not be followed."""

    at: int  # How many legible events come before it.
    turn: int
    line: str


class Legible(NamedTuple):
    """Pokémon go by their species. A ViewBuilder can follow all of `events`."""

    events: list[Event]
    unread: list[Unread]
    sizes: tuple[int, int]  # Of the Teams.


def legible(log: Sequence[Event]) -> Legible:
    """Raises ReplayError."""
    log, follower = [*_modernised(log)], _Follower()
    events, unread = list[Event](), list[Unread]()
    is_cut_off = not any(event.kind in ("win", "tie") for event in log)
    for line, event in zip(log, by_species(log), strict=True):
        try:
            events.append(follower.hear(event, line.who))
        except _UNREADABLE:
            if is_cut_off and line is log[-1]:  # A cut may come in mid-line.
                break
            unread.append(Unread(len(events), follower.turn, printable("|".join(line.raw))))
            events += follower.salvage(event, line.who)
    return Legible(events, unread, follower.sizes)


def hp_in(event: Event) -> int:
    """As a percentage, from an entry or a change of HP."""
    hp, max_hp, _ = event.health(_place_of_hp(event))
    if hp > (max_hp or 100):
        raise ValueError(event)
    return percent(hp, max_hp or 100)


class _Follower:
    """A line is checked before it is heard, so that one which fails changes nothing."""

    def __init__(self) -> None:
        self.turn = 0
        self._builder = ViewBuilder(0, 0)
        self._sides = self._builder.view.me, self._builder.view.foe
        self._nicknames: dict[str, str] = {}  # By the name that each goes by here, as is the next.
        self._health: dict[str, Event] = {}  # The last line that gave it.
        self._in_doubt: set[str] = set()  # Their HP has changed since, to what is not known.

    @property
    def sizes(self) -> tuple[int, int]:
        return self._sides[0].size, self._sides[1].size

    def hear(self, event: Event, nickname: str) -> Event:
        if event.kind == "turn":
            last, self.turn = self.turn, int(event.part(0))
            if self.turn != last + 1 or not all(side.team for side in self._sides):
                raise ValueError(event)
        elif event.kind == "teamsize":
            if int(event.part(1)) not in _TEAM_SIZES or self._sides[event.side].team:
                raise ValueError(event)
        elif event.kind in ENTRIES:
            self._check_entry(event, nickname)
        elif event.kind in HP_CHANGES:
            event = self._checked_change(event)
        elif move := own_move(event):
            move_named(move)
        self._builder.hear(event)
        if event.kind in (*ENTRIES, *HP_CHANGES):
            self._health[event.who] = event
            self._in_doubt.discard(event.who)
        return event

    def salvage(self, event: Event, nickname: str) -> list[Event]:
        """An entry whose HP cannot be read still says who came in."""
        salvaged = []
        if event.kind in ENTRIES:
            last = self._health.get(event.who)
            health = last.part(_place_of_hp(last)) if last else "100/100"
            mended = event_of([*event.raw[:4], health, *event.raw[5:]])
            with suppress(*_UNREADABLE):
                salvaged.append(self.hear(mended, nickname))
        if event.kind in (*ENTRIES, *HP_CHANGES):
            self._in_doubt.add(event.who)
        return salvaged

    def _checked_change(self, event: Event) -> Event:
        """A tag keeps a hit whose damage is not known from being taken for a clue to the stats."""
        has_risen = hp_in(event) > hp_in(self._health[event.who])
        if (
            event.kind == "-damage"
            and not event.tags
            and (has_risen or event.who in self._in_doubt)
        ):
            return event_of([*event.raw, "[silent]"])
        return event

    def _check_entry(self, event: Event, nickname: str) -> None:
        side_and_name(event.part(0))
        side, (species, level) = self._sides[event.side], species_and_level(event.part(1))
        known = next((each for each in side.team if each.species is species), None)
        if hp_in(event) == 0 or level not in _LEVELS or (not known and len(side.team) >= side.size):
            raise ValueError(event)
        is_renamed = self._nicknames.setdefault(event.who, nickname) != nickname
        if known and (is_renamed or known is side.active or known.hp == 0):
            raise ReplayError(
                f"p{event.side + 1} sends in a second {species.name} on turn {max(self.turn, 1)}. "
                "Species Clause forbids that, so it is not a game of Gen 3 OU."
            )


def _modernised(events: Sequence[Event]) -> Iterator[Event]:
    """Old logs give no Team sizes, and mark neither a turn's end nor who receives a Baton Pass."""
    has_upkeep, passer = any(event.kind == "upkeep" for event in events), None
    sized = {each.part(0) for each in events if each.kind == "teamsize" and _is_size(each.part(1))}
    yield from (event_of(["", "teamsize", side, "6"]) for side in ("p1", "p2") if side not in sized)
    for event in events:
        if event.kind == "turn" and event.part(0) != "1" and not has_upkeep:
            yield event_of(["", "upkeep"])
        is_recipient = event.kind == "switch" and event.side == passer and not event.cause
        yield event_of([*event.raw, "[from] Baton Pass"]) if is_recipient else event
        if event.kind in ("move", "switch", "faint", "turn"):
            passer = event.side if event.part(1) == "Baton Pass" else None


def _place_of_hp(event: Event) -> int:
    return 2 if event.kind in ENTRIES else 1


def _is_size(text: str) -> bool:
    return text in map(str, _TEAM_SIZES)
