"""A model of how people build: which sets they play, what goes with what, and who leads.

A set's features are its species and its traits. A Team is likelier for each pair of features that
go together, on two of its members, and for each trait that it needs and has.
scripts/fit_metagame.py fits the one that is shipped.
"""

import json
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from importlib.resources import files
from typing import Any

import numpy as np
from numpy.typing import NDArray

from crucible.dex.stats import PERFECT_IVS
from crucible.dex.team import PokemonSet
from crucible.sets.dealer.traits import TRAITS, traits_of
from crucible.sets.edits import with_fitting_ivs
from crucible.sets.library import Library

Floats = NDArray[np.float32]
Picks = NDArray[np.int64]
"""A row for each Team, with its members' places among a Metagame's sets."""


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
