"""A Pokémon as a Pilot computes with it, apart from its health, status and boosts.

A Profile is what it is, or is taken to be. Its Kit is what its moves let it do, each with the
chance that it has them. A KnownSet is a library set, from which a foe's Profile is inferred.
"""

from typing import Final

from mypy_extensions import i64, mypyc_attr

from crucible.dex.abilities import Ability
from crucible.dex.conditions import Status
from crucible.dex.items import Item
from crucible.dex.moves import Move, move_named, move_of, variant
from crucible.dex.pokemon import Pokemon
from crucible.dex.purpose import Purpose, purpose_of
from crucible.dex.species import Species, species_named
from crucible.dex.stats import Stats, calculate_stats
from crucible.dex.team import PokemonSet
from crucible.dex.types import TYPELESS
from crucible.dex.view import sighted
from crucible.dex.witness import item_bit
from crucible.sets.memo import remember

COUNTER: Final = move_named("Counter")
DREAM_EATER: Final = move_named("Dream Eater")
FAKE_OUT: Final = move_named("Fake Out")
FOCUS_PUNCH: Final = move_named("Focus Punch")
PURSUIT: Final = move_named("Pursuit")
RAPID_SPIN: Final = move_named("Rapid Spin")
SNORE: Final = move_named("Snore")

# Moves whose power the dice decide, at their mean.
_MEAN_POWER: Final = {"Magnitude": 71, "Present": 40, "Psywave": 50, "Triple Kick": 17}

NEGLIGIBLE: Final = 0.08  # The chance of a move that is left out of a foe's Kit.

_MOST_REMEMBERED: Final = 20_000


@mypyc_attr(acyclic=True)
class Attack:
    def __init__(self, move: Move, chance: float) -> None:
        self.move: Final = typical(move)
        self.chance = chance
        # A move that is merely likely counts for more than its chance, because a foe without it
        # usually has another that does the same job.
        self.weight = chance * (2.0 - chance) * _dependability(move)


@mypyc_attr(acyclic=True)
class Kit:
    def __init__(self) -> None:
        self.moves: Final[list[tuple[Move, float]]] = []
        self.attacks: Final[list[Attack]] = []
        self.recovery = 0.0
        self.rest = 0.0
        self.sleep_talk = 0.0
        self.cure = 0.0
        self.set_up = 0.0
        self.phaze = 0.0
        self.toxic = 0.0
        self.other_status = 0.0
        self.status_move: Move | None = None  # Its likeliest, and the chance that it has that.
        self.status_chance = 0.0
        self.counter = 0.0
        self.explosion = 0.0
        self.leech_seed = 0.0
        self.protect = 0.0
        self.spikes = 0.0
        self.spin = 0.0
        self.pursuit = 0.0
        self.baton_pass = 0.0

    def add(self, move: Move, chance: float) -> None:
        self.moves.append((move, chance))
        if purpose_of(move) is Purpose.STATUS and chance > self.status_chance:
            self.status_move, self.status_chance = move, chance
        match purpose_of(move):
            case Purpose.ATTACK:
                self.attacks.append(Attack(move, chance))
                self.spin += chance if move is RAPID_SPIN else 0.0
                self.pursuit += chance if move is PURSUIT else 0.0
                self.explosion += chance if move.explodes else 0.0
            case Purpose.COUNTER if move is COUNTER:
                self.counter = chance
            case Purpose.RECOVER | Purpose.WISH:
                self.recovery = min(self.recovery + chance, 1.0)
            case Purpose.REST:
                self.rest = chance
            case Purpose.SLEEP_TALK:
                self.sleep_talk = chance
            case Purpose.REFRESH | Purpose.CURE_TEAM:
                self.cure = min(self.cure + chance, 1.0)
            case Purpose.SET_UP if move.boosts.speed != 2:  # Agility wins no fight by itself.
                self.set_up = min(self.set_up + chance, 1.0)
            case Purpose.PHAZE | Purpose.HAZE:
                self.phaze = min(self.phaze + chance, 1.0)
            case Purpose.STATUS if move.status is Status.TOXIC:
                self.toxic = chance
            case Purpose.STATUS:
                self.other_status = min(self.other_status + chance, 1.0)
            case Purpose.LEECH_SEED:
                self.leech_seed = chance
            case Purpose.PROTECT:
                self.protect = chance
            case Purpose.SPIKES:
                self.spikes = chance
            case Purpose.BATON_PASS:
                self.baton_pass = chance


def typical(move: Move) -> Move:
    if move.power > 0 or move.name not in _MEAN_POWER:
        return move
    return variant(move, move.type, _MEAN_POWER[move.name])


def mean_hits(move: Move) -> float:
    return 3.0 if move.most_hits == 5 else float(move.most_hits)


def _dependability(move: Move) -> float:
    """The share of its damage that a move can be counted on for, turn after turn."""
    share = float(move.accuracy) / 100.0
    if move.explodes or move in (FAKE_OUT, DREAM_EATER, SNORE):
        return share * 0.15
    if move is FOCUS_PUNCH:
        return share * 0.35
    if move.charges or move.recharges:
        return share * 0.5
    return share * 0.8 if move.user_boosts.total() < 0 else share


class Figures:
    """Stats as floats. A battle shows a defence only together with HP, as bulk."""

    def __init__(self, stats: Stats) -> None:
        self.hp: Final = float(stats.hp)
        self.attack: Final = float(stats.attack)
        self.sp_attack: Final = float(stats.sp_attack)
        self.defense: Final = float(stats.defense)
        self.sp_defense: Final = float(stats.sp_defense)
        self.bulk: Final = float(stats.hp * stats.defense)
        self.sp_bulk: Final = float(stats.hp * stats.sp_defense)
        self.speed: Final = float(stats.speed)


class KnownSet:
    """A library set, with its moves and stats worked out."""

    def __init__(self, index: i64, weight: float, member: PokemonSet, species: Species) -> None:
        self.index: Final = index
        self.weight: Final = weight
        self.member: Final = member
        self.moves: Final = [move_of(member, name) for name in member.moves]
        self.plain_moves: Final = [move.plain for move in self.moves]
        self.item: Final = Item(member.item)
        self.item_name: Final = member.item  # Enums hash slowly.
        self.item_bit: Final = item_bit(self.item)
        self.ability: Final = Ability(member.ability)
        self.ability_name: Final = member.ability
        self.figures: Final = Figures(
            calculate_stats(species.base_stats, member.level, member.nature, member.evs, member.ivs)
        )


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


def own_profile(known: Pokemon, stats: Stats, moves: tuple[Move, ...], spent: i64) -> Profile:
    """`spent` has a bit for each move that is out of PP."""
    key: object = (
        known.species, known.level, known.type1, known.type2, id(known.item), id(known.ability),
        moves, spent, stats,
    )  # fmt: skip
    return _OWN.get(key) or remember(_OWN, key, _own(known, stats, moves, spent), _MOST_REMEMBERED)


def _own(known: Pokemon, stats: Stats, moves: tuple[Move, ...], spent: i64) -> Profile:
    kit = Kit()
    for slot in range(len(moves)):
        if spent >> slot & 1 == 0:
            kit.add(moves[slot], 1.0)
    return Profile(known, stats, known.item, known.ability, kit)


def _stranger() -> Profile:
    seen = sighted(species_named("Mew"), 100)
    seen.type1 = TYPELESS
    kit = Kit()
    kit.add(variant(move_named("Tackle"), TYPELESS, 130), 1.0)
    return Profile(seen, Stats(350, 290, 260, 290, 260, 240), Item.LEFTOVERS, Ability.NONE, kit)


STRANGER: Final = _stranger()  # An ordinary OU Pokémon with no type.
