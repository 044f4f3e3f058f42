"""The type chart as the cartridge walks it: a row at a time, rounding after each."""

from functools import cache

from crucible.dex.abilities import Ability
from crucible.dex.moves import Move
from crucible.dex.pokemon import Pokemon
from crucible.dex.types import FIGHTING, FIRE, GHOST, GROUND, ICE, NORMAL, TYPELESS, TYPES, Type

_ORDER = [
    TYPES[name]
    for name in (
        *("Normal", "Fire", "Water", "Electric", "Grass", "Ice", "Fighting", "Poison", "Ground"),
        *("Flying", "Psychic", "Bug", "Rock", "Ghost", "Dragon", "Dark", "Steel"),
    )
]
_LISTED_LAST = {(ICE, FIRE), (GHOST, GHOST), (NORMAL, GHOST), (FIGHTING, GHOST)}
_NEUTRAL = 40  # What the AI puts through the chart, to see what comes out.


def tenths(attacking: Type, defender: Pokemon) -> tuple[int, ...]:
    """The factors that are not neutral, in order."""
    return _tenths(attacking, defender.type1, defender.type2)


def through(damage: int, attacking: Type, defender: Pokemon) -> int:
    """Damage is kept from rounding to nothing, so a factor that follows an immunity gives 1."""
    if _levitates(attacking, defender):  # That skips the chart, and only sets a flag.
        return damage
    for factor in tenths(attacking, defender):
        damage = max(damage * factor // 10, 1) if factor else 0
    return damage


def effectiveness(move: Move, defender: Pokemon) -> float:
    """As the move scorer reads it. It sees no Levitate, and takes that stray 1 for neutral."""
    result = through(_NEUTRAL, move.type, defender)
    return 1 if result == 1 else result / _NEUTRAL


def true_effectiveness(move: Move, defender: Pokemon) -> float:
    """As the rules for switching read it."""
    if _levitates(move.type, defender):
        return 0
    product = 1.0
    for factor in tenths(move.type, defender):
        product *= factor / 10
    return product


def is_super_effective(move: Move, defender: Pokemon) -> bool:
    return move.is_attack and true_effectiveness(move, defender) > 1


def _levitates(attacking: Type, defender: Pokemon) -> bool:
    return attacking is GROUND and defender.ability is Ability.LEVITATE


@cache
def _tenths(attacking: Type, type1: Type, type2: Type) -> tuple[int, ...]:
    own = {type1, type2} - {TYPELESS}
    rows = sorted(own, key=lambda each: ((attacking, each) in _LISTED_LAST, _ORDER.index(each)))
    factors = (
        int(10 * 2.0 ** attacking.doublings(each)) if attacking.affects(each) else 0
        for each in rows
    )
    return tuple(factor for factor in factors if factor != 10)
