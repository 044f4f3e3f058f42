"""The seventeen types, and the chart."""

from typing import Final

from mypy_extensions import i64

from crucible.dex.facts import FACTS

_SPECIAL: Final = ("Fire", "Water", "Grass", "Ice", "Electric", "Dark", "Psychic", "Dragon")
_BITS: Final = {name: 1 << index for index, name in enumerate(FACTS["types"])}


class Type:
    """One type. There is one object for each, so compare them with `is`."""

    def __init__(self, index: int, name: str) -> None:
        row = FACTS["types"].get(name, {})
        self.index: i64 = index
        self.name = name
        self.special = name in _SPECIAL  # In Gen 3 the type, not the move, picks the stats.
        self._bit: i64 = _BITS.get(name, 0)
        self._strong: i64 = sum(_BITS[other] for other in row.get("strong", ()))
        self._weak: i64 = sum(_BITS[other] for other in row.get("weak", ()))
        self._useless: i64 = sum(_BITS[other] for other in row.get("useless", ()))

    def __repr__(self) -> str:
        return self.name

    def affects(self, defending: "Type") -> bool:
        return self._useless & defending._bit == 0

    def doublings(self, defending: "Type") -> i64:
        """1 if super effective against `defending`, -1 if resisted, else 0."""
        if self._strong & defending._bit:
            return 1
        return -1 if self._weak & defending._bit else 0


TYPES: Final = {name: Type(index, name) for index, name in enumerate([*_BITS, "???"])}

BUG: Final = TYPES["Bug"]
DARK: Final = TYPES["Dark"]
DRAGON: Final = TYPES["Dragon"]
ELECTRIC: Final = TYPES["Electric"]
FIGHTING: Final = TYPES["Fighting"]
FIRE: Final = TYPES["Fire"]
FLYING: Final = TYPES["Flying"]
GHOST: Final = TYPES["Ghost"]
GRASS: Final = TYPES["Grass"]
GROUND: Final = TYPES["Ground"]
ICE: Final = TYPES["Ice"]
NORMAL: Final = TYPES["Normal"]
POISON: Final = TYPES["Poison"]
PSYCHIC: Final = TYPES["Psychic"]
ROCK: Final = TYPES["Rock"]
STEEL: Final = TYPES["Steel"]
WATER: Final = TYPES["Water"]
TYPELESS: Final = TYPES["???"]  # Struggle's type, and the second type of a Pokémon with one.


def types_among(first: Type, second: Type) -> list[Type]:
    """A Pokémon of one type has TYPELESS for its second."""
    return [each for each in (first, second) if each is not TYPELESS]
