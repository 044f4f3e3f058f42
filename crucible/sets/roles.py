"""The jobs that a set does, what kind of Pokémon it is, and a Team's Archetype."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache

from crucible.calculator.fresh import built
from crucible.dex.purpose import Purpose
from crucible.dex.team import PokemonSet, Team
from crucible.dex.types import GHOST
from crucible.sets.alternatives import attacks_with
from crucible.sets.matchups import boosting_move, purposes

STALL = "Stall"
STALL_WALLS, BALANCE_WALLS = 5, 3  # Defensive members.
TRAPPING = ("Arena Trap", "Magnet Pull")

BULKY = 340  # EVs in HP and the defences.

_DEFENSIVE = (
    *(Purpose.RECOVER, Purpose.REST, Purpose.WISH, Purpose.PROTECT, Purpose.SPIKES),
    *(Purpose.PHAZE, Purpose.HAZE, Purpose.LEECH_SEED, Purpose.CURE_TEAM, Purpose.REFRESH),
)
_OFFENSIVE = 64  # EVs in an attacking stat.
_IDLE = 0.02  # Uses a battle, below which a move does no job.
_HUGE_BULK = 180_000  # HP times a defence. Blissey has it with no EVs at all.


@dataclass(frozen=True)
class Job:
    """Any of these moves or abilities gives it. A Team is built around a `key` one."""

    name: str
    deed: str  # What its holder does. "{}" is the move or ability.
    moves: tuple[str, ...] = ()
    abilities: tuple[str, ...] = ()
    key: bool = True


SPINBLOCKING = Job("spinblocking", "blocks Rapid Spin")
JOBS = (
    Job("Spikes", "lays Spikes", ("Spikes",)),
    SPINBLOCKING,
    Job("phazing", "phazes with {}", ("Roar", "Whirlwind")),
    Job("sand", "starts sand", abilities=("Sand Stream",)),
    Job("trapping Steels", "holds Steels in with {}", abilities=("Magnet Pull",)),
    Job("trapping", "holds foes in with {}", ("Mean Look", "Spider Web", "Block"), ("Arena Trap",)),
    Job("Pursuit trapping", "traps with Pursuit", ("Pursuit",)),
    Job("spinning", "clears Spikes with Rapid Spin", ("Rapid Spin",)),
    Job("cleric", "cures the Team with {}", ("Heal Bell", "Aromatherapy")),
    Job("Wish", "passes Wish", ("Wish",), key=False),
    Job("Baton Pass", "has Baton Pass", ("Baton Pass",), key=False),
    Job(
        "sleep absorber",
        "absorbs sleep with {}",
        ("Sleep Talk",),
        ("Natural Cure", "Insomnia", "Vital Spirit"),
        key=False,
    ),
)


def jobs_of(
    member: PokemonSet, team: Team, uses: Mapping[str, float] | None = None
) -> Iterator[Job]:
    moves = {move for move in member.moves if uses is None or uses.get(move, 0) >= _IDLE}
    for job in JOBS:
        if job is SPINBLOCKING:
            if built(member).pokemon.has_type(GHOST) and _has_spikes(team):
                yield job
        elif member.ability in job.abilities or not moves.isdisjoint(job.moves):
            yield job


def style_of(team: Team) -> str:
    """Its Archetype, by rule."""
    kinds = [kind_of(member) for member in team.members]
    walls = kinds.count("wall")
    if walls >= STALL_WALLS:
        return STALL
    if sum("Baton Pass" in member.moves for member in team.members) >= 2:
        return "Baton Pass"
    if walls >= BALANCE_WALLS:
        has_sand = any(member.ability == "Sand Stream" for member in team.members)
        return "TSS" if _has_spikes(team) and has_sand else "Balance"
    if _has_spikes(team):
        return "Spikes offence"
    lean = kinds.count("physical") - kinds.count("special")
    return "Physical offence" if lean > 1 else "Special offence" if lean < -1 else "Mixed offence"


@lru_cache(maxsize=10_000)
def kind_of(member: PokemonSet) -> str:
    stats = built(member).stats
    is_huge = stats.hp * max(stats.defense, stats.sp_defense) >= _HUGE_BULK
    if is_defensive(member) or (is_huge and Purpose.RECOVER in purposes(member)):
        return "wall"
    used = attacks_with(member)
    if len(used) == 2 and abs(member.evs.attack - member.evs.sp_attack) > 128:
        used = {"atk" if member.evs.attack > member.evs.sp_attack else "spa"}
    return "physical" if used == {"atk"} else "special" if used == {"spa"} else "mixed"


def bulk(member: PokemonSet) -> int:
    return member.evs.hp + member.evs.defense + member.evs.sp_defense


def is_defensive(member: PokemonSet) -> bool:
    return bulk(member) >= BULKY and any(purpose in _DEFENSIVE for purpose in purposes(member))


def is_support(member: PokemonSet) -> bool:
    is_untrained = max(member.evs.attack, member.evs.sp_attack) < _OFFENSIVE
    return is_untrained and not boosting_move(member)


def _has_spikes(team: Team) -> bool:
    return any("Spikes" in member.moves for member in team.members)
