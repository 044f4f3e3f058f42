"""Mixes of Teams: the one that no Team of a field beats, and the safest against a foe's Teams."""

import numpy as np
from numpy.typing import NDArray

from crucible.stats.rates import exact_bounds
from crucible.stats.sequential import ALPHA

Matrix = NDArray[np.float64]

RESAMPLES = 200
MOST_RANGED = 100  # Teams, for `share_ranges` and `in_mix`. Their cost grows as the cube.

_SLACK = 1e-8  # The equilibria have no interior, so rounding could otherwise leave none.
_DIGITS = 6  # So that the last bits of a linear algebra library change no result.
_IN_THE_MIX = 0.001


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
    draws = np.random.RandomState(0)
    mixes = [_maximin(draws.normal(rates, errors)) for _ in range(RESAMPLES)]
    return np.asarray(np.round(np.clip(np.mean(mixes, axis=0), 0, 1), _DIGITS))


def _maximin(rates: Matrix) -> Matrix:
    (rows, columns), worst = rates.shape, rates.min(axis=1)
    if worst.max() == rates.max(axis=0).min():  # A saddle point: one row is as safe as any mix.
        return np.asarray(np.eye(rows)[worst.argmax()])

    from scipy.optimize import linprog  # Slow to import.

    # Von Neumann's form: the least that can be staked, if it is to win 1 against each column.
    stakes = linprog(np.ones(rows), rates.min() - 1 - rates.T, -np.ones(columns)).x
    return np.asarray(stakes / stakes.sum())


def share_ranges(rates: Matrix, battles: NDArray[np.int64]) -> tuple[Matrix, Matrix]:
    """Each Team's least and greatest share, in any mix that the battles do not rule out.

    A mix is ruled out if a Team clearly beats it, or clearly loses to it while having a share.
    That happens to the true equilibrium at most 5% of the time, so each range holds 95% or more.
    Resampling gives narrower ranges that hold less, because noise spreads a mix over more Teams.
    """
    from scipy.optimize import linprog  # Slow to import.

    count = len(rates)
    least, _ = exact_bounds(rates * battles, np.maximum(battles, 1.0), ALPHA / (count + 1))
    np.fill_diagonal(least, 0.5)
    lows, highs, whole = [], [], {"A_eq": np.ones((1, count)), "b_eq": [1]}
    for share, most in zip(np.eye(count), 1 - least.T, strict=True):
        lows.append(linprog(share, least - 0.5, np.zeros(count), **whole).fun)
        found = linprog(-share, np.vstack([least - 0.5, 0.5 - most]), np.zeros(count + 1), **whole)
        highs.append(-found.fun if found.success else 0)
    low, high = np.round(np.abs([lows, highs]), _DIGITS)
    return low, high


def in_mix(rates: Matrix, battles: NDArray[np.int64]) -> Matrix:
    """How often each Team has a share, when each Pairing's battles are drawn again."""
    draws = np.random.RandomState(0)  # Unlike a Generator, it is the same in every numpy.
    chances = (rates * battles + 0.5) / (battles + 1)  # Two wins of two are no certainty.
    mixes = []
    for _ in range(RESAMPLES):
        edges = np.triu(
            (draws.binomial(battles, chances) - battles / 2) / np.maximum(battles, 1), 1
        )
        mixes.append(equilibrium(0.5 + edges - edges.T))
    return np.asarray(np.mean(np.array(mixes) > _IN_THE_MIX, axis=0))
