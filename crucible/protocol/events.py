"""The one reader of Showdown's protocol: each line of a log becomes an Event."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

ENTRIES = ("switch", "drag")  # The kinds of event that bring a Pokémon in.
HP_CHANGES = ("-damage", "-heal", "-sethp")

_POKEMON = re.compile(r"p([12])[a-z]?: (.+)")
_HEALTH = re.compile(
    r"(\d{1,9})(?:/([1-9]\d{0,8})[gyr]?)?(?: (\w+))?"
)  # A letter is the bar's colour.
_DECIMAL_HP = re.compile(r"(\d{1,9}\.\d{1,20})(?:/(\d{1,9})(?:\.0{1,20})?)?")


class Health(NamedTuple):
    """`max_hp` is 0 where the log does not give it, as in "0 fnt"."""

    hp: int
    max_hp: int
    status: str


class Event(NamedTuple):
    """`|move|p1a: Name|Surf|[from] lockedmove` has the kind "move", two `parts` and one tag."""

    kind: str
    parts: tuple[str, ...]
    tags: dict[str, str]
    raw: Sequence[str]  # The line, split at its bars.

    def part(self, place: int) -> str:
        return self.parts[place] if place < len(self.parts) else ""

    def effect(self, place: int) -> str:
        """The name in that part: "move: Leech Seed" and "Leech Seed" are the same."""
        return _name_in(self.part(place))

    def health(self, place: int) -> Health:
        return health_of(self.part(place))

    @property
    def cause(self) -> str:
        return _name_in(self.tags.get("from", ""))

    @property
    def side(self) -> int:
        """Of the player or Pokémon that it is about: 0 for p1, and 1 for p2."""
        return int(self.part(0).startswith("p2"))

    @property
    def position(self) -> str:
        """Of that Pokémon: p1a, p1b, p2a or p2b."""
        return self.part(0)[:3]

    @property
    def who(self) -> str:
        """That Pokémon, wherever it stands, as in "p1: Name"."""
        side, _, name = self.part(0).partition(": ")
        return f"{side[:2]}: {name}"

    @property
    def species(self) -> str:
        """Of a Pokémon that comes in or changes form."""
        return self.part(1).partition(",")[0]


def event_of(raw: Sequence[str]) -> Event:
    """From a line that is split at its bars. Raises ValueError if it is not of the protocol."""
    start, kind, *rest = raw
    if start:
        raise ValueError(start)
    if kind == "player":  # A name such as "[CL] Bob" is no tag.
        return Event(kind, tuple(rest), {}, raw)
    tagged = [part[1:].partition("]") for part in rest[1:] if part.startswith("[")]
    parts = (*rest[:1], *(part for part in rest[1:] if not part.startswith("[")))
    return Event(kind, parts, {tag: value.strip() for tag, _, value in tagged}, raw)


def events_of(line: str) -> list[Event]:
    """As Showdown writes them today. Raises ValueError if the line is not of the protocol."""
    raw = [part.strip() for part in line.split("|")]
    if len(raw) > 5 and raw[1] == "-sethp" and _POKEMON.fullmatch(raw[4]):  # An old Pain Split.
        return [_with_whole_hp([*raw[:2], *raw[at : at + 2], *raw[6:]]) for at in (2, 4)]
    return [_with_whole_hp(raw)]


def events_in(lines: Iterable[str]) -> Iterator[Event]:
    """Lines that are not of the protocol are passed over."""
    return (event for line in lines if line.startswith("|") for event in events_of(line))


def health_of(text: str) -> Health:
    """From "61/100 par", or "0 fnt"."""
    if not (found := _HEALTH.fullmatch(text)):
        raise ValueError(text)
    return Health(int(found[1]), int(found[2] or 0), found[3] or "")


def side_and_name(pokemon: str) -> tuple[int, str]:
    """ "p2a: Zapdos" gives 1 and Zapdos."""
    if not (found := _POKEMON.fullmatch(pokemon)):
        raise ValueError(pokemon)
    return int(found[1]) - 1, found[2]


def _with_whole_hp(raw: list[str]) -> Event:
    """Some tools write "80.5/100". It is rounded as Showdown would: up, but not to the full."""
    event = event_of(raw)
    place = 4 if event.kind in ENTRIES else 3
    if event.kind not in (*ENTRIES, *HP_CHANGES) or len(raw) <= place:
        return event
    if not (found := _DECIMAL_HP.match(raw[place])):
        return event
    exact, most = float(found[1]), int(found[2] or 100)
    hp = min(math.ceil(exact), most - 1) if exact < most else math.ceil(exact)
    return event_of([*raw[:place], f"{hp}/{most}{raw[place][found.end() :]}", *raw[place + 1 :]])


def _name_in(effect: str) -> str:
    return effect.rpartition(": ")[2].strip()
