"""Compression with many covariates, where two points a column in every cell would be too many.

A cell keeps its means, and how its outcome and predictor go with the covariates. What is left of the covariates only
scatters the linear predictor, by an amount that their pooled covariance gives, so two more points stand for it all.
That is exact for Normal models. For others the error falls as the rows grow against the square of the columns.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

ARM = np.sqrt(3)  # with a sixth of the weight at each end, the scatter has a Normal's variance and kurtosis


@dataclass(frozen=True)
class Pooled:
    """A point's linear predictor gains `offset` + `arm` x |`root` (slopes - `pilot`)|."""

    root: np.ndarray  # groups x columns x columns
    pilot: np.ndarray

    def as_rows(self, arms: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """Groups x rows x columns that add the same to any sum of squares, if their outcome is the pilot's fit."""
        return np.sqrt(np.sum(weights * arms**2, axis=1))[:, None, None] * self.root


def pool_cells(
    leading: np.ndarray, covariates: np.ndarray, weights: np.ndarray, information: np.ndarray, cell: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Points x (`leading`, covariates, arm), their weights, and the root. `information` is each row's, at the pilot."""
    values, count = np.hstack([leading, covariates]), leading.shape[1]
    totals = np.bincount(cell, weights)
    averaging = sparse.csr_array((weights / totals[cell], (cell, np.arange(len(cell)))))
    means = averaging @ values
    values -= means[cell]

    arms = []
    for index in range(count):  # Gram-Schmidt within every cell
        sd = np.sqrt(averaging @ values[:, index] ** 2)
        score = values[:, index] * np.where(sd > 1e-9, 1 / sd.clip(1e-9), 0)[cell]
        arms.append((averaging * score) @ values)
        values -= score[:, None] * arms[-1][cell]
    left = values[:, count:]
    scatter = averaging @ np.einsum("ij,ij->i", left, left)
    variances, directions = np.linalg.eigh((left.T * weights * information) @ left)
    root = (directions * np.sqrt(variances.clip(0) / max(scatter[cell] @ (weights * information), 1e-300))).T

    reach = np.sqrt(1.5 * count)
    along = [np.column_stack([means + sign * reach * arm, 0 * scatter]) for arm in arms for sign in (1, -1)]
    across = [np.column_stack([means, sign * ARM * np.sqrt(scatter)]) for sign in (1, -1)]
    shares = np.repeat([1 / (3 * count), 1 / 6], [2 * count, 2])
    return np.vstack([*along, *across]), np.outer(shares, totals).ravel(), root
