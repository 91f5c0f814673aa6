"""Whether the values of a numbered covariate have effects of their own, as stores do and ages do not."""

from dataclasses import dataclass
from typing import Self

import numpy as np

FEWEST_REPEATED = 10
CLEAR_Z, LIKELY_Z = 3.1, 2.0
LEAST_SHARE = 0.01  # of the residual variation
LEAST_ROUGHNESS = 0.25  # near 0 for a smooth effect, and near 1 for labels


@dataclass(frozen=True)
class LevelEffects:
    """From products of residuals that share a level (Zheng 1996), so the spread may differ between levels.

    The arrays have an entry per level, in the order of the values.
    """

    sizes: np.ndarray
    means: np.ndarray
    products: np.ndarray  # summed over ordered pairs of different observations
    product_variances: np.ndarray
    total: float  # the sum of squares

    @classmethod
    def of(cls, residuals: np.ndarray, weights: np.ndarray, level: np.ndarray) -> Self:
        """`level` is numbered from 0 without gaps; `weights` are frequencies."""
        sizes, sums, squares, fourths = (np.bincount(level, weights * residuals**power) for power in (0, 1, 2, 4))
        return cls(sizes, sums / sizes, sums**2 - squares, 2 * (squares**2 - fourths).clip(0), squares.sum())

    @property
    def are_clear(self) -> bool:
        if np.count_nonzero(self.sizes > 1) < FEWEST_REPEATED:
            return False
        error = np.sqrt(np.sum(self.product_variances / self.sizes**2))
        return bool(np.sum(self.products / self.sizes) > CLEAR_Z * error)

    @property
    def are_rough(self) -> bool:
        """Whether levels in general, and not just those at a step or a spike, are unlike their neighbours."""
        padded = np.pad(self.means, 1, mode="reflect")
        neighbours = (padded[:-2] + padded[2:]) / 2
        own = self.products / self.sizes
        unshared = own - (self.sizes - 1) * self.means * neighbours
        least = max(LIKELY_Z * np.linalg.norm(unshared), LEAST_ROUGHNESS * own.sum(), LEAST_SHARE * self.total)
        return bool(unshared.sum() > least)
