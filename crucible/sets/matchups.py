"""Which types a set takes well, and the flaws that a Team's types and moves give it.

These are a builder's rules of thumb. They suggest, and battles then decide.
"""

from collections import Counter
from functools import lru_cache

from crucible.calculator.fresh import built
from crucible.dex.damage import doublings, is_unaffected
from crucible.dex.moves import HIDDEN_POWER, variant
from crucible.dex.purpose import Purpose, purpose_of
from crucible.dex.team import PokemonSet, Team
from crucible.dex.types import GHOST, TYPES, types_among
from crucible.engine.build import Build

WALL = 135_000  # HP times the defence in question.

_FRAIL = 40_000  # The same. Dugtrio resists Rock, and is no check to it.
_BOOSTS = ("Dragon Dance", "Swords Dance", "Belly Drum", "Bulk Up", "Curse", "Calm Mind", "Agility")


@lru_cache(maxsize=100_000)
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
