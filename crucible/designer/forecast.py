"""What a Team's Strength is likely to be, from all the Teams that have played.

A few battles say little of one Team, but every Team that shares a set with it says a little more.
This is Bayesian linear regression on a Team's parts. It only chooses where battles are spent.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy import linalg, sparse

from crucible.dex.team import PokemonSet, Team
from crucible.sets.alternatives import played
from crucible.sets.edits import move_names
from crucible.sets.library import FITTED
from crucible.stats.sequential import Scores

MOST_TEAMS = 1000  # That are remembered, since the cost grows as the cube.

# Before any battle: how many points each kind of part may be worth, as a standard deviation.
_ANY, _SPECIES, _PAIR, _LEAD, _MOVE, _ITEM, _TRAINING, _WHOLE = 15, 2.5, 1.3, 1.5, 1.3, 1.5, 1, 1.5
_STAGE = 10  # Each stage of the search has its own opponents, which may be harder.
_UNUSUAL_MOVE, _UNUSUAL_ITEM, _UNUSUAL_SPECIES = -1.5, -1.5, -14.0
_POPULAR_SPECIES, _POPULAR_SET = 1.2, 0.4  # For each factor of e in how often people play it.


class Observation(NamedTuple):
    team: Team
    stage: int
    win_rate: float
    variance: float


class Forecast:
    def __init__(self) -> None:
        self._columns: dict[object, int] = {}
        self._parts: dict[tuple[str, int], dict[int, float]] = {}

    def predict(
        self, seen: Sequence[Observation], teams: Sequence[Team], stage: int
    ) -> tuple[Scores, Scores]:
        """Each Team's win rate in that stage, and the standard deviation of that."""
        seen = sorted(seen, key=lambda each: -each.variance)[-MOST_TEAMS:]
        everyone = [*((each.team, each.stage) for each in seen), *((team, stage) for team in teams)]
        parts, prior = self._matrix(everyone), np.array([_prior(team) for team, _ in everyone])
        known, asked = parts[: len(seen)], parts[len(seen) :]
        mean, variance = prior[len(seen) :], np.ravel(asked.multiply(asked).sum(axis=1))
        if seen:
            noise = np.diag([100**2 * each.variance for each in seen])
            lower = linalg.cholesky((known @ known.T).toarray() + noise, lower=True)
            surprises = np.array([100 * each.win_rate for each in seen]) - prior[: len(seen)]
            links = linalg.solve_triangular(lower, (known @ asked.T).toarray(), lower=True)
            mean = mean + links.T @ linalg.solve_triangular(lower, surprises, lower=True)
            variance = variance - (links**2).sum(axis=0)
        # Rounded, so that the last bits of a linear algebra library change no choice.
        return np.round(mean / 100, 5), np.round(np.sqrt(np.maximum(variance, 0)) / 100, 5)

    def _matrix(self, teams: Sequence[tuple[Team, int]]) -> sparse.csr_matrix:
        rows = [self._row(team, stage) for team, stage in teams]
        starts = [0, *itertools.accumulate(map(len, rows))]
        columns, values = (
            [at for row in rows for at in row],
            [n for row in rows for n in row.values()],
        )
        return sparse.csr_matrix((values, columns, starts), shape=(len(rows), len(self._columns)))

    def _row(self, team: Team, stage: int) -> dict[int, float]:
        if (team.digest, stage) not in self._parts:
            self._parts[team.digest, stage] = {
                self._columns.setdefault(part, len(self._columns)): float(spread)
                for part, spread in (*_parts_of(team), (("stage", stage), _STAGE))
            }
        return self._parts[team.digest, stage]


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
    return 60 + sum(map(_worth, team.members))


@lru_cache(maxsize=20_000)
def _worth(member: PokemonSet) -> float:
    """By how often people play the nearest set, less a little for each departure from it."""
    moves = set(move_names(member))
    likenesses = [
        _POPULAR_SET * math.log(share)
        + _UNUSUAL_MOVE * len(set(like.moves) - moves)
        + _UNUSUAL_ITEM * (like.item != member.item)
        for like, share in played(member.species).items()
    ]
    if not likenesses:
        return _UNUSUAL_SPECIES
    return round(
        max(likenesses) + _POPULAR_SPECIES * math.log(FITTED.popularity[member.species] / 2000), 6
    )
