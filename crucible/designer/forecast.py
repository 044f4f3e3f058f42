"""What a Team's Strength is likely to be, from all the Teams that have played.

A few battles say little of one Team, but every Team that shares a set with it says a little more.
This is Bayesian linear regression on a Team's parts. It only chooses where battles are spent.
"""

import itertools
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np
from scipy import linalg, sparse

from crucible.critic.fixes import worth
from crucible.dex.team import PokemonSet, Team
from crucible.pilots.library import WRITTEN
from crucible.stats.sequential import Scores
from crucible.teams.edits import move_names

MOST_TEAMS = 1500  # That are remembered, since the cost grows as the cube.

# Before any battle: how many points each kind of part may be worth, as a standard deviation.
_ANY, _SPECIES, _PAIR, _LEAD, _MOVE, _ITEM, _TRAINING, _WHOLE = 15, 2.5, 1.3, 1.5, 1.3, 1.5, 1, 1.5
_UNUSUAL_MOVE, _UNUSUAL_ITEM, _UNUSUAL_SPECIES = -1.5, -1.5, -14.0
_BATTLE_VARIANCE = 0.22 * 100**2

Observation = tuple[Team, float, int]
"""A Team, its Strength, and its battles."""


class Forecast:
    def __init__(self) -> None:
        self._columns: dict[object, int] = {}
        self._parts: dict[str, dict[int, float]] = {}

    def predict(self, seen: Sequence[Observation], teams: Sequence[Team]) -> tuple[Scores, Scores]:
        """Each Team's Strength, and the standard deviation of that."""
        seen = sorted(seen, key=lambda each: each[2])[-MOST_TEAMS:]
        everyone = [*(team for team, _, _ in seen), *teams]
        parts, prior = self._matrix(everyone), np.array([_prior(team) for team in everyone])
        known, asked = parts[: len(seen)], parts[len(seen) :]
        mean, variance = prior[len(seen) :], np.ravel(asked.multiply(asked).sum(axis=1))
        if seen:
            noise = np.diag([_BATTLE_VARIANCE / battles for _, _, battles in seen])
            lower = linalg.cholesky((known @ known.T).toarray() + noise, lower=True)
            surprises = np.array([100 * strength for _, strength, _ in seen]) - prior[: len(seen)]
            links = linalg.solve_triangular(lower, (known @ asked.T).toarray(), lower=True)
            mean = mean + links.T @ linalg.solve_triangular(lower, surprises, lower=True)
            variance = variance - (links**2).sum(axis=0)
        # Rounded, so that the last bits of a linear algebra library change no choice.
        return np.round(mean / 100, 5), np.round(np.sqrt(np.maximum(variance, 0)) / 100, 5)

    def _matrix(self, teams: Sequence[Team]) -> sparse.csr_matrix:
        rows = [self._row(team) for team in teams]
        starts = [0, *itertools.accumulate(map(len, rows))]
        columns, values = (
            [at for row in rows for at in row],
            [n for row in rows for n in row.values()],
        )
        return sparse.csr_matrix((values, columns, starts), shape=(len(rows), len(self._columns)))

    def _row(self, team: Team) -> dict[int, float]:
        if team.digest not in self._parts:
            self._parts[team.digest] = {
                self._columns.setdefault(part, len(self._columns)): float(spread)
                for part, spread in _parts_of(team)
            }
        return self._parts[team.digest]


def _parts_of(team: Team) -> Iterator[tuple[object, float]]:
    yield "any", _ANY
    yield team.digest, _WHOLE
    yield ("lead", team.members[0].species), _LEAD
    for pair in itertools.combinations(sorted(member.species for member in team.members), 2):
        yield ("pair", pair), _PAIR
    for member in team.members:
        name = member.species
        yield name, _SPECIES
        yield (name, "item", member.item), _ITEM
        yield (name, "nature", member.nature), _TRAINING
        yield (name, "evs", member.evs), _TRAINING
        for move in move_names(member):
            yield (name, "move", move), _MOVE


def _prior(team: Team) -> float:
    return 55 + sum(map(_worth, team.members))


@lru_cache(maxsize=20_000)
def _worth(member: PokemonSet) -> float:
    """That of the library's nearest set, less a little for each departure from it."""
    moves = set(move_names(member))
    likenesses = [
        (
            _UNUSUAL_MOVE * len(set(each.member.moves) - moves)
            + _UNUSUAL_ITEM * (each.member.item != member.item),
            worth()[member.species][each.name],
        )
        for each in WRITTEN.sets.get(member.species, [])
    ]
    return sum(max(likenesses)) if likenesses else _UNUSUAL_SPECIES
