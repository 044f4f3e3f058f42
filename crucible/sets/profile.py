"""A Profile: what a Pokémon is, or is taken to be, apart from its health, status and boosts."""

from typing import Final

from mypy_extensions import i64, mypyc_attr

from crucible.dex.abilities import Ability
from crucible.dex.items import Item
from crucible.dex.moves import Move, move_named, variant
from crucible.dex.pokemon import Pokemon
from crucible.dex.species import species_named
from crucible.dex.stats import Stats
from crucible.dex.types import TYPELESS
from crucible.dex.view import Seen, sighted
from crucible.sets.guess import guess
from crucible.sets.kit import Kit
from crucible.sets.library import Library
from crucible.sets.memo import remember

_MOST_REMEMBERED: Final = 20_000


@mypyc_attr(acyclic=True)
class Profile:
    """Battles share it, so nothing in it may change."""

    def __init__(self, seen: Pokemon, stats: Stats, item: Item, ability: Ability, kit: Kit) -> None:
        pokemon = Pokemon(seen.species, seen.level, stats)
        pokemon.type1, pokemon.type2 = seen.type1, seen.type2
        pokemon.item, pokemon.ability = item, ability
        self.pokemon: Final = pokemon
        self.kit: Final = kit

    def fill_in(self, pokemon: Pokemon) -> None:
        """Give `pokemon` these stats, types, item and ability."""
        model = self.pokemon
        pokemon.max_hp, pokemon.speed = model.max_hp, model.speed
        pokemon.attack, pokemon.defense = model.attack, model.defense
        pokemon.sp_attack, pokemon.sp_defense = model.sp_attack, model.sp_defense
        pokemon.type1, pokemon.type2 = model.type1, model.type2
        pokemon.item, pokemon.ability = model.item, model.ability


# The same sights recur in battle after battle. A key is all that its Profile is made from, with
# ids for Enums, which hash slowly.
_OWN: Final[dict[object, Profile]] = {}
_GUESSED: Final[dict[object, Profile]] = {}


def own_profile(known: Pokemon, stats: Stats, moves: tuple[Move, ...], spent: i64) -> Profile:
    """`spent` has a bit for each move that is out of PP."""
    key: object = (
        known.species, known.level, known.type1, known.type2, id(known.item), id(known.ability),
        moves, spent, stats,
    )  # fmt: skip
    return _OWN.get(key) or remember(_OWN, key, _own(known, stats, moves, spent), _MOST_REMEMBERED)


def foe_profile(library: Library, seen: Seen, lacks_leftovers: bool) -> Profile:
    key: object = (
        seen.species, seen.level, seen.type1, seen.type2, id(seen.item), id(seen.ability),
        seen.moves, seen.changed_moves, lacks_leftovers, library,
    )  # fmt: skip
    known = _GUESSED.get(key)
    return known or remember(
        _GUESSED, key, _guessed(library, seen, lacks_leftovers), _MOST_REMEMBERED
    )


def _own(known: Pokemon, stats: Stats, moves: tuple[Move, ...], spent: i64) -> Profile:
    kit = Kit()
    for slot in range(len(moves)):
        if spent >> slot & 1 == 0:
            kit.add(moves[slot], 1.0)
    return Profile(known, stats, known.item, known.ability, kit)


def _guessed(library: Library, foe: Seen, lacks_leftovers: bool) -> Profile:
    likely = guess(library, foe, lacks_leftovers)
    ability = likely.ability if foe.ability is Ability.UNKNOWN else foe.ability
    return Profile(foe, likely.stats, likely.item, ability, likely.kit)


def _stranger() -> Profile:
    seen = sighted(species_named("Mew"), 100)
    seen.type1 = TYPELESS
    kit = Kit()
    kit.add(variant(move_named("Tackle"), TYPELESS, 130), 1.0)
    return Profile(seen, Stats(350, 290, 260, 290, 260, 240), Item.LEFTOVERS, Ability.NONE, kit)


STRANGER: Final = _stranger()  # An ordinary OU Pokémon with no type.
