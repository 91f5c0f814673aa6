"""G-computation: adjusted rates and counts for the rows as a whole.

Through a link, the case with average covariates can have several times the average difference, or a fraction of it.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from bayesbrief.data.rows import EXPOSURE
from bayesbrief.designs.compression import merge_equal, number_cells
from bayesbrief.designs.exposure import at_average_exposure
from bayesbrief.designs.link import Link
from bayesbrief.designs.pilot import pilot_fit
from bayesbrief.designs.points import Points

MOST_CASES = 100


@dataclass(frozen=True, eq=False)
class Cases:
    """Covariates that stand for all rows."""

    covariates: np.ndarray
    shares: np.ndarray
    link: Link

    @classmethod
    def of(cls, points: Points, matrix: dict[str, np.ndarray], link: Link) -> Self:
        """With `per`, a case counts by its exposure, so that a level is all the events over all the exposure."""
        y, weights = points.y.ravel(), points.weights.ravel()
        if EXPOSURE in points.response:
            y, weights = at_average_exposure(y, points.response[EXPOSURE].ravel(), weights)
        covariates, counts = merge_equal(matrix["slopes"], weights)
        if len(counts) > MOST_CASES:  # rows with nearly the same prediction become one case
            slopes = pilot_fit(np.hstack(list(matrix.values())), y, weights, link)[-covariates.shape[1] :]
            score = covariates @ slopes
            cell = number_cells(np.floor(MOST_CASES * (score - score.min()) / (np.ptp(score) or 1)))
            sums = np.column_stack([np.bincount(cell, counts * column) for column in covariates.T])
            counts = np.bincount(cell, counts)
            covariates = sums / counts[:, None]
        return cls(covariates, counts / counts.sum(), link)

    def __call__(self, quantities: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
        """Replaces each level at average covariates by the average level over the cases."""
        level, average = quantities["level"], np.zeros(quantities["level"].shape)
        with np.errstate(all="ignore"):
            for case, share in zip(self.covariates, self.shares, strict=True):
                factor = np.exp((quantities["slopes"] @ case).clip(-300, 300))
                average += share * self.link.shifted(level, factor[:, None])
        return quantities | {"level": average}
