"""The effects of treatments that were given at random, by least squares."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from crucible.stats.sequential import z_for

Matrix = NDArray[np.float64]


class Effect(NamedTuple):
    mean: float
    error: float  # The standard one.

    def interval(self, among: int) -> tuple[float, float]:
        """So wide that, 95% of the time, that many are all right at once."""
        margin = z_for(max(among, 1)) * self.error
        return self.mean - margin, self.mean + margin


def effects(treatments: Matrix, outcomes: Matrix, blocks: Sequence[int]) -> list[Effect]:
    """Of each column of `treatments`, comparing only the rows of one block with each other.

    If every row has exactly one treatment, each effect is against their mean. An outcome that is
    NaN is left out. The errors are White's, which allow for a treatment that changes the variance.
    """
    kept = ~np.isnan(outcomes)
    _, places = np.unique(np.array(blocks)[kept], return_inverse=True)
    both = np.column_stack([treatments, outcomes])[kept]
    sums = np.zeros((places.max(initial=0) + 1, both.shape[1]))
    np.add.at(sums, places, both)
    both -= sums[places] / np.bincount(places)[places, None]
    freedom = len(both) - len(sums) - treatments.shape[1]
    if freedom < 1:
        return [Effect(0.0, 1.0)] * treatments.shape[1]
    solver = np.linalg.pinv(both[:, :-1], 1e-9)
    means = solver @ both[:, -1]
    residuals = both[:, -1] - both[:, :-1] @ means
    errors = np.sqrt(solver**2 @ residuals**2 * len(both) / freedom)
    # Rounded, so that the last bits of a linear algebra library change no result.
    return [Effect(*map(float, pair)) for pair in np.round([means, errors], 6).T]
