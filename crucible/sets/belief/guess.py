"""What a foe probably is, from the set library and what it has shown."""

from functools import lru_cache
from typing import Final

from crucible.dex.abilities import Ability
from crucible.dex.items import Item
from crucible.dex.moves import ALL_MOVES, FRUSTRATION, HIDDEN_POWER, RETURN, Move, move_of, variant
from crucible.dex.pokemon import Pokemon
from crucible.dex.species import Species
from crucible.dex.stats import PERFECT_IVS, Stats, calculate_stats
from crucible.dex.team import PokemonSet
from crucible.dex.types import ICE, NORMAL, Type, types_among
from crucible.dex.view import Seen
from crucible.sets.library import Library, LibrarySet
from crucible.sets.odds import total
from crucible.sets.profile import Kit

# How much less likely a library set becomes for each thing seen that it does not have.
_MISFIT: Final = 0.04
NEGLIGIBLE: Final = 0.08  # The chance of a move that is left out of a Kit.
_EVEN_SPREAD: Final = Stats(84, 84, 84, 84, 84, 84)


class Guess:
    def __init__(self, stats: Stats, item: Item, ability: Ability, kit: Kit) -> None:
        self.stats = stats
        self.item = item
        self.ability = ability
        self.kit = kit


class _Candidate:
    """A library set, with its moves and stats worked out."""

    def __init__(self, entry: LibrarySet, species: Species, level: int) -> None:
        member = entry.member
        self.member = member
        self.weight = entry.weight
        self.item = Item(member.item)
        self.ability = Ability(member.ability)
        self.item_name, self.ability_name = member.item, member.ability  # Enums hash slowly.
        self.moves = [move_of(member, name) for name in member.moves]
        self.plain_moves = [move.plain for move in self.moves]
        self.stats = calculate_stats(
            species.base_stats, level, member.nature, member.evs, member.ivs
        )
        self.pokemon = Pokemon(species, level, self.stats)  # Whose stats are quicker to read.


@lru_cache(maxsize=2048)  # Each thing that a foe shows calls for a new guess.
def _candidates(library: Library, species: Species, level: int) -> list[_Candidate]:
    entries = library.sets.get(species.name) or [_improvise(species)]
    return [_Candidate(entry, species, level) for entry in entries]


def guess(library: Library, foe: Seen, lacks_leftovers: bool) -> Guess:
    candidates = _candidates(library, foe.species, foe.level)
    odds = [candidate.weight * _fit(candidate, foe, lacks_leftovers) for candidate in candidates]
    whole = total(odds)

    hp = attack = defense = sp_attack = sp_defense = speed = 0.0
    items: dict[str, float] = {}
    abilities: dict[str, float] = {}
    moves: dict[Move, float] = {}
    for candidate, weight in zip(candidates, odds, strict=True):
        chance = weight / whole
        own = candidate.pokemon
        hp, speed = hp + chance * float(own.max_hp), speed + chance * float(own.speed)
        attack += chance * float(own.attack)
        defense += chance * float(own.defense)
        sp_attack += chance * float(own.sp_attack)
        sp_defense += chance * float(own.sp_defense)
        items[candidate.item_name] = items.get(candidate.item_name, 0.0) + chance
        abilities[candidate.ability_name] = abilities.get(candidate.ability_name, 0.0) + chance
        for move in candidate.moves:
            moves[move] = moves.get(move, 0.0) + chance

    item = Item(_likeliest(items)) if foe.item is Item.UNKNOWN else foe.item
    if item is Item.CHOICE_BAND and foe.item is Item.UNKNOWN and foe.changed_moves:
        item = Item.NONE
    if item is Item.LEFTOVERS and foe.item is Item.UNKNOWN and lacks_leftovers:
        item = Item.NONE
    mean_stats = Stats(
        *[round(stat) for stat in (hp, attack, defense, sp_attack, sp_defense, speed)]
    )
    return Guess(mean_stats, item, Ability(_likeliest(abilities)), _kit(foe, moves))


def _fit(candidate: _Candidate, foe: Seen, lacks_leftovers: bool) -> float:
    """How well a set explains what the foe has shown."""
    odds = 1.0
    for move in foe.moves:
        odds *= 1.0 if move in candidate.plain_moves else _MISFIT
    if foe.item not in (Item.UNKNOWN, Item.NONE) and foe.item is not candidate.item:
        odds *= _MISFIT
    if foe.item is Item.UNKNOWN and lacks_leftovers and candidate.item is Item.LEFTOVERS:
        odds *= _MISFIT
    if foe.changed_moves and candidate.item is Item.CHOICE_BAND:
        odds *= _MISFIT * _MISFIT
    return odds


def _kit(foe: Seen, chances: dict[Move, float]) -> Kit:
    kit = Kit()
    for move in foe.moves:
        if move is HIDDEN_POWER:
            _add_hidden_power(kit, chances)
        else:
            kit.add(variant(move, NORMAL, 102) if move in (RETURN, FRUSTRATION) else move, 1.0)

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
