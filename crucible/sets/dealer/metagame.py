"""A model of how people build: which sets they play, what goes with what, and who leads.

A set's features are its species and its traits, which are what a builder notices about it. A Team
is likelier for each pair of features that go together, on two of its members, and for each trait
that it needs and has. scripts/build/metagame.py fits the one that is shipped.
"""

import json
import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, lru_cache, partial
from importlib.resources import files
from typing import Any

import numpy as np
from numpy.typing import NDArray

from crucible.calculator.fresh import built
from crucible.dex.purpose import Purpose
from crucible.dex.stats import PERFECT_IVS
from crucible.dex.team import PokemonSet
from crucible.dex.types import GHOST
from crucible.sets.edits import with_fitting_ivs
from crucible.sets.library import Library
from crucible.sets.matchups import WALL, checks_type, purposes, resistance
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

Floats = NDArray[np.float32]
Picks = NDArray[np.int64]
"""A row for each Team, with its members' places among a Metagame's sets."""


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


@dataclass(frozen=True)
class Metagame:
    """`pairs`, `needs` and `leads` are log-odds, by feature. One that is absent is 0."""

    sets: dict[PokemonSet, float]  # The share of Teams that have each.
    styles: dict[str, float] = field(default_factory=dict)  # The share of each Archetype.
    pairs: dict[str, dict[str, float]] = field(default_factory=dict)  # Each pair is listed once.
    needs: dict[str, float] = field(default_factory=dict)
    leads: dict[str, float] = field(default_factory=dict)

    @cached_property
    def members(self) -> list[PokemonSet]:
        return [*self.sets]

    @cached_property
    def shares(self) -> Floats:
        return np.array([*self.sets.values()], np.float32)

    @cached_property
    def names(self) -> list[str]:
        """Of the features."""
        return [*TRAITS, *sorted({member.species for member in self.sets})]

    @cached_property
    def features(self) -> Floats:
        """A row for each set."""
        own = [{member.species, *traits_of(member)} for member in self.sets]
        return np.array([[name in each for name in self.names] for each in own], np.float32)

    def vector(self, by_name: dict[str, float]) -> Floats:
        return np.array([by_name.get(name, 0) for name in self.names], np.float32)

    @cached_property
    def matrix(self) -> Floats:
        """`pairs`, in both orders."""
        once = np.array([self.vector(self.pairs.get(name, {})) for name in self.names])
        return np.array(once + once.T - np.diag(once.diagonal()), np.float32)

    def odds_of_leading(self, member: PokemonSet) -> float:
        """Of any set, against its teammates'."""
        features = sorted({member.species, *traits_of(member)})
        return math.exp(sum(self.leads.get(name, 0) for name in features))

    def fits(self, teammates: Floats, matrix: Floats, needs: Floats) -> Floats:
        """Of each set beside some teammates, whose features are summed in each row."""
        pulls = teammates @ matrix + (teammates == 0) * needs
        pulls[:, len(TRAITS) :] -= 1000 * teammates[:, len(TRAITS) :]  # The Species Clause.
        return np.asarray(pulls @ self.features.T)


def metagame_of(tables: dict[str, Any]) -> Metagame:
    library = Library(lambda: tables)
    sets = {
        with_fitting_ivs(replace(each.member, ivs=PERFECT_IVS)): each.weight
        / 100
        * library.popularity[species]
        / 10_000
        for species, own in library.sets.items()
        for each in own
    }
    return Metagame(sets, tables["styles"], tables["pairs"], tables["needs"], tables["leads"])


@cache
def shipped() -> Metagame:
    return metagame_of(
        json.loads(files("crucible.sets.dealer").joinpath("metagame.json").read_bytes())
    )
