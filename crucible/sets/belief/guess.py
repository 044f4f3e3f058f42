"""The quick guess at a foe, which `rules` plays by: the mean of the library's sets that fit.

Unlike a Belief it reads no damage, partners or legality. `rules` was tuned with it, and its scores
are among `net`'s inputs, so to give it a Belief would change how every Pilot plays.
"""

from dataclasses import replace
from functools import lru_cache
from typing import Final

from crucible.dex.abilities import Ability
from crucible.dex.items import Item
from crucible.dex.moves import ALL_MOVES, HIDDEN_POWER, Move, variant
from crucible.dex.species import Species
from crucible.dex.stats import PERFECT_IVS, Stats
from crucible.dex.team import PokemonSet
from crucible.dex.types import ICE, Type, types_among
from crucible.dex.view import Seen
from crucible.sets.belief.repertoire import in_full
from crucible.sets.library import Library, LibrarySet
from crucible.sets.memo import remember
from crucible.sets.odds import total
from crucible.sets.profile import NEGLIGIBLE, Kit, KnownSet, Profile

# How much less likely a library set becomes for each thing seen that it does not have.
_MISFIT: Final = 0.04
_EVEN_SPREAD: Final = Stats(84, 84, 84, 84, 84, 84)
_MOST_REMEMBERED: Final = 20_000

# A key is all that its Profile is made from, with ids for Enums, which hash slowly.
_GUESSED: Final[dict[object, Profile]] = {}


def foe_profile(library: Library, foe: Seen, lacks_leftovers: bool) -> Profile:
    key: object = (
        foe.species, foe.level, foe.type1, foe.type2, id(foe.item), id(foe.ability),
        foe.moves, foe.changed_moves, lacks_leftovers, library,
    )  # fmt: skip
    known = _GUESSED.get(key)
    return known or remember(_GUESSED, key, _guess(library, foe, lacks_leftovers), _MOST_REMEMBERED)


@lru_cache(maxsize=2048)  # Each thing that a foe shows calls for a new guess.
def _known_sets(library: Library, species: Species, level: int) -> list[KnownSet]:
    entries = library.sets.get(species.name) or [_improvise(species)]
    return [
        KnownSet(index, entry.weight, replace(entry.member, level=level), species)
        for index, entry in enumerate(entries)
    ]


def _guess(library: Library, foe: Seen, lacks_leftovers: bool) -> Profile:
    sets = _known_sets(library, foe.species, foe.level)
    odds = [known.weight * _fit(known, foe, lacks_leftovers) for known in sets]
    whole = total(odds)

    hp = attack = defense = sp_attack = sp_defense = speed = 0.0
    items: dict[str, float] = {}
    abilities: dict[str, float] = {}
    moves: dict[Move, float] = {}
    for known, weight in zip(sets, odds, strict=True):
        chance, own = weight / whole, known.figures
        hp, speed = hp + chance * own.hp, speed + chance * own.speed
        attack, sp_attack = attack + chance * own.attack, sp_attack + chance * own.sp_attack
        defense, sp_defense = defense + chance * own.defense, sp_defense + chance * own.sp_defense
        items[known.item_name] = items.get(known.item_name, 0.0) + chance
        abilities[known.ability_name] = abilities.get(known.ability_name, 0.0) + chance
        for move in known.moves:
            moves[move] = moves.get(move, 0.0) + chance

    item = Item(_likeliest(items)) if foe.item is Item.UNKNOWN else foe.item
    if item is Item.CHOICE_BAND and foe.item is Item.UNKNOWN and foe.changed_moves:
        item = Item.NONE
    if item is Item.LEFTOVERS and foe.item is Item.UNKNOWN and lacks_leftovers:
        item = Item.NONE
    ability = Ability(_likeliest(abilities)) if foe.ability is Ability.UNKNOWN else foe.ability
    stats = Stats(*[round(stat) for stat in (hp, attack, defense, sp_attack, sp_defense, speed)])
    return Profile(foe, stats, item, ability, _kit(foe, moves))


def _fit(known: KnownSet, foe: Seen, lacks_leftovers: bool) -> float:
    """How well a set explains what the foe has shown."""
    odds = 1.0
    for move in foe.moves:
        odds *= 1.0 if move in known.plain_moves else _MISFIT
    if foe.item not in (Item.UNKNOWN, Item.NONE) and foe.item is not known.item:
        odds *= _MISFIT
    if foe.item is Item.UNKNOWN and lacks_leftovers and known.item is Item.LEFTOVERS:
        odds *= _MISFIT
    if foe.changed_moves and known.item is Item.CHOICE_BAND:
        odds *= _MISFIT * _MISFIT
    return odds


def _kit(foe: Seen, chances: dict[Move, float]) -> Kit:
    kit = Kit()
    for move in foe.moves:
        if move is HIDDEN_POWER:
            _add_hidden_power(kit, chances)
        else:
            kit.add(in_full(move), 1.0)

    unseen = {move: chance for move, chance in chances.items() if move.plain not in foe.moves}
    slots = 4.0 - len(foe.moves)
    room = min(slots / max(total(list(unseen.values())), 1.0), 1.0)
    for move, chance in unseen.items():
        if chance * room > NEGLIGIBLE:
            kit.add(move, min(chance * room, 1.0))
    return kit


def _add_hidden_power(kit: Kit, chances: dict[Move, float]) -> None:
    """The foe has Hidden Power, whose type is never announced."""
    kinds = {move: chance for move, chance in chances.items() if move.plain is HIDDEN_POWER}
    kinds = kinds or {variant(HIDDEN_POWER, ICE, 70): 1.0}
    whole = total(list(kinds.values()))
    for move, chance in kinds.items():
        if chance / whole > NEGLIGIBLE:
            kit.add(move, chance / whole)


def _improvise(species: Species) -> LibrarySet:
    """For a species that the library lacks: an even spread, and a solid attack of each own type."""
    own_types = types_among(species.type1, species.type2)
    member = PokemonSet(
        species=species.name,
        moves=tuple(_solid_attack(own).name for own in own_types),
        item=Item.LEFTOVERS.value,
        ability=species.abilities[0].value,
        evs=_EVEN_SPREAD,
        ivs=PERFECT_IVS,
    )
    return LibrarySet("Improvised", 1.0, member)


def _solid_attack(wanted: Type) -> Move:
    of_type = [move for move in ALL_MOVES if move.type is wanted and not move.charges]
    return min(of_type, key=lambda move: abs(move.power - 90) + (100 - move.accuracy))


def _likeliest(chances: dict[str, float]) -> str:
    return max(chances, key=lambda name: chances[name])
