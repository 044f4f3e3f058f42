"""One set against another, by the damage formula: who resists, who walls, and who answers whom.

These are a builder's rules of thumb. They suggest and explain, and battles then decide.
"""

import math
from collections import Counter
from functools import lru_cache

from crucible.calculator.fresh import Hit, built, hits
from crucible.dex.abilities import Ability
from crucible.dex.damage import doublings, is_rolled, is_unaffected
from crucible.dex.moves import HIDDEN_POWER, variant
from crucible.dex.purpose import Purpose, purpose_of
from crucible.dex.team import PokemonSet, Team
from crucible.dex.types import GHOST, TYPES, types_among
from crucible.engine.build import Build

WALL = 135_000  # HP times the defence in question.

_FRAIL = 40_000  # The same. Dugtrio resists Rock, and is no check to it.
_MEAN_ROLL = 0.925
_SHRUGGED_OFF = 0.22  # Of its HP, a turn: so little that it has time for whatever it does.
_HEALING = {Purpose.RECOVER: 0.45, Purpose.REST: 0.3, Purpose.WISH: 0.3, Purpose.LEECH_SEED: 0.3}
_NOT_INTIMIDATED = (Ability.CLEAR_BODY, Ability.HYPER_CUTTER, Ability.WHITE_SMOKE)
_STOPS_BOOSTS = {Purpose.PHAZE, Purpose.HAZE, Purpose.PERISH_SONG}
# What one use multiplies by: Attack, Sp. Attack, Defence, Sp. Defence and Speed.
_BOOSTS = {
    "Dragon Dance": (1.5, 1.0, 1.0, 1.0, 1.5),
    "Swords Dance": (2.0, 1.0, 1.0, 1.0, 1.0),
    "Belly Drum": (4.0, 1.0, 0.5, 0.5, 1.0),
    "Bulk Up": (1.5, 1.0, 1.5, 1.0, 1.0),
    "Curse": (1.5, 1.0, 1.5, 1.0, 0.5),
    "Calm Mind": (1.0, 1.5, 1.0, 1.5, 1.0),
    "Agility": (1.0, 1.0, 1.0, 1.0, 2.0),
}


def resistance(member: PokemonSet, type_name: str) -> int:
    """Above 0 if it resists the type or is immune, and below if it is weak."""
    pokemon, attacking = built(member).pokemon, TYPES[type_name]
    if is_unaffected(pokemon, variant(HIDDEN_POWER, attacking, 70)):
        return 3
    return -doublings(attacking, pokemon)


@lru_cache(maxsize=100_000)
def checks_type(member: PokemonSet, type_name: str) -> bool:
    """Whether it resists the type, or is a wall to it, as Blissey is to Electric."""
    stats, edge = built(member).stats, resistance(member, type_name)
    bulk = stats.hp * (stats.sp_defense if TYPES[type_name].special else stats.defense)
    return edge > 1 or (edge == 1 and bulk >= _FRAIL) or (edge == 0 and bulk >= WALL)


def purposes(member: PokemonSet) -> set[Purpose]:
    return {purpose_of(move) for move in built(member).moves}


def boosting_move(member: PokemonSet) -> str:
    is_ghost = built(member).pokemon.has_type(GHOST)
    boosts = (move for move in member.moves if move in _BOOSTS)
    return next((move for move in boosts if not (is_ghost and move == "Curse")), "")


@lru_cache(maxsize=50_000)
def answers(member: PokemonSet, foe: PokemonSet) -> bool:
    """Whether it can switch in and beat or wall the foe, whether that attacks or boosts."""
    is_scared = (
        member.ability == "Intimidate" and built(foe).pokemon.ability not in _NOT_INTIMIDATED
    )
    attack = 2 / 3 if is_scared else 1.0
    ours, theirs = built(member), built(foe)
    wall = max(_SHRUGGED_OFF, *(_HEALING.get(each, 0) for each in purposes(member)))

    taken, dealt = _mean_hit(foe, member, attack, 1), _mean_hit(member, foe, 1, 1)
    is_faster = ours.stats.speed > theirs.stats.speed
    if taken > wall and not _wins_race(member, foe, 1 - taken, dealt, taken, is_faster):
        return False
    if not (boost := boosting_move(foe)):
        return True

    physical, special, defence, sp_defence, speed = _BOOSTS[boost]
    taken = _mean_hit(foe, member, attack * physical, special)
    dealt = _mean_hit(member, foe, 1 / defence, 1 / sp_defence)
    is_faster = ours.stats.speed > speed * theirs.stats.speed
    stops_it = taken < 0.5 and bool(purposes(member) & _STOPS_BOOSTS)
    wears_it_down = taken <= wall and dealt > 0.2 and "Rest" not in foe.moves
    return stops_it or wears_it_down or _wins_race(member, foe, 1, dealt, taken, is_faster)


def answers_on(team: Team, foe: PokemonSet) -> list[str]:
    return [member.species for member in team.members if answers(member, foe)]


def flaws(team: Team) -> set[str]:
    """What any builder would object to, before a battle is played."""
    members = team.members
    types = Counter(name for member in members for name in _types_of(built(member)))
    found = {f"{name} types" for name, count in types.items() if count > 3}
    for move in ("Rapid Spin", "Spikes"):
        if sum(move in member.moves for member in members) > 1:
            found.add(f"{move} twice")
    for name in ("Rock", "Electric", "Ground", "Water", "Ice", "Fire"):
        checks = sum(checks_type(member, name) for member in members)
        weak = sum(resistance(member, name) < 0 for member in members)
        if weak >= 4 or (not checks and (weak >= 2 or name in ("Rock", "Electric"))):
            found.add(f"{name} attacks")
    return found


def _types_of(build: Build) -> list[str]:
    return [each.name for each in types_among(build.pokemon.type1, build.pokemon.type2)]


def _mean_hit(user: PokemonSet, target: PokemonSet, physical: float, special: float) -> float:
    def mean(hit: Hit) -> float:
        factor = _MEAN_ROLL * (special if hit.move.special else physical)
        return hit.share * int(hit.move.accuracy) / 100 * (factor if is_rolled(hit.move) else 1)

    return max(map(mean, hits(user, target)), default=0.0)


def _wins_race(
    member: PokemonSet, foe: PokemonSet, hp: float, dealt: float, taken: float, is_faster: bool
) -> bool:
    regained = _leftovers(foe)
    if dealt <= regained:
        return False
    suffered = math.ceil((1 - regained) / (dealt - regained)) - is_faster
    return hp > 0 and hp + suffered * (_leftovers(member) - taken) > 0


def _leftovers(member: PokemonSet) -> float:
    """The share of its HP that it regains for each hit taken. Protect earns a second turn's."""
    if member.item != "Leftovers":
        return 0.0
    return 2 / 16 if "Protect" in member.moves else 1 / 16
