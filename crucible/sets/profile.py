"""A Pokémon as a Pilot computes with it, apart from its health, status and boosts.

A Profile is what it is, or is taken to be. Its Kit is what its moves let it do, each with the
chance that it has them. A KnownSet is a library set, from which a foe's Profile is inferred.
"""

from typing import Final

from mypy_extensions import i64, mypyc_attr

from crucible.dex.abilities import Ability
from crucible.dex.conditions import Status
from crucible.dex.items import Item
from crucible.dex.moves import Move, move_named, variant
from crucible.dex.pokemon import Pokemon
from crucible.dex.purpose import Purpose, purpose_of
from crucible.dex.species import species_named
from crucible.dex.stats import Stats
from crucible.dex.types import TYPELESS
from crucible.dex.view import Seen, sighted
from crucible.sets.belief.guess import guess
from crucible.sets.library import Library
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
