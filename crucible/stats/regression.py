"""The effects of treatments that were given at random, by least squares."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from crucible.stats.sequential import ALPHA

Matrix = NDArray[np.float64]


class Effect(NamedTuple):
    mean: float
    margin: float  # Of its 95% interval. It is infinite if the rows were too few to tell.


def effects(treatments: Matrix, outcomes: Matrix, blocks: Sequence[int]) -> list[Effect]:
    """Of each column of `treatments`, comparing only the rows of one block with each other.

    If every row has exactly one treatment, each effect is against their mean. An outcome that is
    NaN is left out. The errors are White's, which allow for a treatment that changes the variance,
    or the ordinary ones where those are larger, since White's run small on few rows.
    """
    from scipy.special import stdtrit  # Slow to import.

    kept = ~np.isnan(outcomes)
    _, places = np.unique(np.array(blocks)[kept], return_inverse=True)
    both = np.column_stack([treatments, outcomes])[kept]
    sums = np.zeros((places.max(initial=0) + 1, both.shape[1]))
    np.add.at(sums, places, both)
    both -= sums[places] / np.bincount(places)[places, None]
    solver = np.linalg.pinv(both[:, :-1], 1e-9)
    means, margins = solver @ both[:, -1], np.full(treatments.shape[1], math.inf)
    if (freedom := len(both) - len(sums) - treatments.shape[1]) > 0:
        residuals = both[:, -1] - both[:, :-1] @ means
        white, ordinary = solver**2 @ residuals**2, np.sum(solver**2, 1) * np.mean(residuals**2)
        errors = np.sqrt(np.maximum(white, ordinary) * len(both) / freedom)
        margins = stdtrit(freedom, 1 - ALPHA / 2) * errors
    # Rounded, so that the last bits of a linear algebra library change no result.
    return [Effect(*map(float, pair)) for pair in np.round([means, margins], 6).T]
