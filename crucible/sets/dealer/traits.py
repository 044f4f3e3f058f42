"""What a builder notices about a set, when deciding whether it belongs on a Team."""

from collections.abc import Callable
from functools import lru_cache, partial

from crucible.dex.purpose import Purpose
from crucible.dex.team import PokemonSet
from crucible.dex.types import GHOST
from crucible.sets.matchups import WALL, built, checks_type, purposes, resistance
from crucible.sets.roles import JOBS, SPINBLOCKING, Job, kind_of

_FAST = 330  # Speed. It is more than a base 100 can reach.
_ATTACKING_TYPES = ("Normal", "Fighting", "Ground", "Rock", "Fire", "Water", "Electric", "Ice")
_MOVES = {
    "Explosion": ("Explosion", "Self-Destruct"),
    "physical boosts": ("Dragon Dance", "Swords Dance", "Belly Drum", "Bulk Up"),
    "Calm Mind": ("Calm Mind",),
    "Curse": ("Curse",),
    "Rest": ("Rest",),
    "Protect": ("Protect",),
    "Toxic": ("Toxic", "Will-O-Wisp"),
    "paralysis": ("Thunder Wave", "Stun Spore"),
    "sleep": ("Spore", "Sleep Powder", "Hypnosis", "Lovely Kiss", "Sing"),
    "weather": ("Rain Dance", "Sunny Day"),
    "pinch attacks": ("Endeavor", "Flail", "Reversal", "Endure"),
    "Substitute": ("Substitute",),
}


def _does(job: Job, member: PokemonSet) -> bool:
    if job is SPINBLOCKING:
        return built(member).pokemon.has_type(GHOST)
    return member.ability in job.abilities or _knows(job.moves, member)


def _knows(moves: tuple[str, ...], member: PokemonSet) -> bool:
    return any(move in member.moves for move in moves)


def _is_weak_to(type_name: str, member: PokemonSet) -> bool:
    return resistance(member, type_name) < 0


def _is_special_wall(member: PokemonSet) -> bool:
    stats = built(member).stats
    return stats.hp * stats.sp_defense >= WALL


_TESTS: dict[str, Callable[[PokemonSet], bool]] = {
    **{job.name: partial(_does, job) for job in JOBS},
    **{name: partial(_knows, moves) for name, moves in _MOVES.items()},
    **{f"checks {name}": partial(checks_type, type_name=name) for name in _ATTACKING_TYPES},
    **{f"weak to {name}": partial(_is_weak_to, name) for name in _ATTACKING_TYPES[1:]},
    "special wall": _is_special_wall,
    "recovery": lambda member: Purpose.RECOVER in purposes(member),
    "Choice Band": lambda member: member.item == "Choice Band",
    "no Leftovers": lambda member: member.item != "Leftovers",
    "fast": lambda member: built(member).stats.speed >= _FAST,
    "above Spikes": lambda member: not built(member).pokemon.is_grounded(),
}
TRAITS = [*_TESTS, "wall", "physical", "special", "mixed"]


@lru_cache(maxsize=10_000)
def traits_of(member: PokemonSet) -> frozenset[str]:
    return frozenset([kind_of(member), *(name for name, has in _TESTS.items() if has(member))])
