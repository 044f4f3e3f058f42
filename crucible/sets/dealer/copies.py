"""Whether a Team is a near copy of another: it has the same species, or most of the same moves."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from crucible.dex.team import PokemonSet, Team

NEAR_COPY = 15  # Of a Team's 24 moves, each on the same species.


class Originals:
    """Teams that must not be copied."""

    def __init__(self, teams: Iterable[Team]) -> None:
        self.teams = [*teams]
        self._by_species = defaultdict[frozenset[str], list[int]](list)
        self._users = defaultdict[tuple[str, str], list[int]](list)
        for place, team in enumerate(self.teams):
            self._by_species[_species(team.members)].append(place)
            for member in team.members:
                for move in _moves(member):
                    self._users[member.species, move].append(place)
        self._shared: dict[PokemonSet, NDArray[np.int8]] = {}

    def near(self, members: Sequence[PokemonSet]) -> list[int]:
        """The places of those that a Team with these members is a near copy of."""
        shared = reduce(np.add, map(self._moves_shared, members))
        alike = np.flatnonzero(shared >= NEAR_COPY).tolist()
        return sorted({*alike, *self._by_species.get(_species(members), [])})

    def _moves_shared(self, member: PokemonSet) -> NDArray[np.int8]:
        """With each of the Teams."""
        if member not in self._shared:
            self._shared[member] = shared = np.zeros(len(self.teams), np.int8)
            for move in _moves(member):
                shared[self._users[member.species, move]] += 1
        return self._shared[member]


def _species(members: Iterable[PokemonSet]) -> frozenset[str]:
    return frozenset(member.species for member in members)


def _moves(member: PokemonSet) -> set[str]:
    return {"Hidden Power" if move.startswith("Hidden Power") else move for move in member.moves}
