"""Mixes of Teams: the one that no Team of a field beats, and the safest against a foe's Teams."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float64]

RESAMPLES = 200
MOST_RESAMPLED = 100  # Teams. The cost grows as the cube.

_SLACK = 1e-8  # The equilibria have no interior, so rounding could otherwise leave none.
_DIGITS = 6  # So that the last bits of a linear algebra library change no result.
_IN_THE_MIX = 0.001


@dataclass(frozen=True)
class Resampled:
    """For each Team: the 95% range of its share, and how often it had one."""

    low: Matrix
    high: Matrix
    in_mix: Matrix


def equilibrium(rates: Matrix) -> Matrix:
    """Each Team's share, from each row's win rate against each column.

    Of several equilibria it gives the most even one, which is the nearest to the origin. That is
    Lawson and Hanson's least-distance problem, and non-negative least squares solves it.
    """
    from scipy.optimize import nnls  # Slow to import.

    count = len(rates)
    sides = np.vstack([0.5 - rates, np.eye(count), np.ones(count)])
    floors = np.concatenate([np.full(count, -_SLACK), np.zeros(count), [1.0]])
    system, target = np.vstack([sides.T, floors]), np.eye(count + 1)[count]
    weights, _ = nnls(system, target, maxiter=100 * len(floors))
    mix = np.maximum((system @ weights)[:count], 0)
    return np.asarray(np.round(mix / mix.sum(), _DIGITS))


def safest_mix(rates: Matrix, errors: Matrix) -> Matrix:
    """The mix of rows that does best against whichever column is worst for it.

    Rates that are known roughly would give a mix that leans on their noise. So this is the mean of
    many mixes, each for rates that are drawn again with those standard errors.
    """
    from scipy.optimize import linprog  # Slow to import.

    draws, (rows, columns), mixes = np.random.RandomState(0), rates.shape, []
    for _ in range(RESAMPLES):
        drawn = draws.normal(rates, errors)
        # Von Neumann's form: the least that can be staked, if it is to win 1 against each column.
        stakes = linprog(np.ones(rows), drawn.min() - 1 - drawn.T, -np.ones(columns)).x
        mixes.append(stakes / stakes.sum())
    return np.asarray(np.round(np.clip(np.mean(mixes, axis=0), 0, 1), _DIGITS))


def resampled(rates: Matrix, battles: NDArray[np.int64]) -> Resampled | None:
    """With each Pairing's battles drawn again. None if there are too many Teams."""
    if len(rates) > MOST_RESAMPLED:
        return None
    draws = np.random.RandomState(0)  # Unlike a Generator, it is the same in every numpy.
    chances = (rates * battles + 0.5) / (battles + 1)  # Two wins of two are no certainty.
    mixes = []
    for _ in range(RESAMPLES):
        edges = np.triu(
            (draws.binomial(battles, chances) - battles / 2) / np.maximum(battles, 1), 1
        )
        mixes.append(equilibrium(0.5 + edges - edges.T))
    low, high = np.round(np.quantile(mixes, [0.025, 0.975], axis=0), _DIGITS)
    return Resampled(low, high, np.mean(np.array(mixes) > _IN_THE_MIX, axis=0))
