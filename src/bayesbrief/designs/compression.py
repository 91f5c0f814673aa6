"""Many rows as a few weighted points with all but the same likelihood.

Rows that a model cannot tell apart share a cell. Each cell becomes two points per column that keep
its mean and covariance, which is exact for Normal models and leaves a fourth-order error for others.
"""

import numpy as np
import pandas as pd

FEW_POINTS = 300  # up to this many are used as they are


def cell_width(n: float) -> float:
    """In asinh(standardised value). The log-likelihood's error grows as n x width^4."""
    return 0.02 * (1e6 / n) ** 0.25


def number_cells(*keys: np.ndarray) -> np.ndarray:
    """Numbers from 0 for the distinct combinations of the keys, whatever the order of the rows."""
    cell = np.zeros(len(keys[0]), dtype=np.int64)
    for key in keys:
        codes, distinct = pd.factorize(key, sort=True)
        cell = pd.factorize(cell * len(distinct) + codes, sort=True)[0]
    return cell


def merge_cells(values: np.ndarray, weights: np.ndarray, cell: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """`values` is rows x columns. Cells with few rows stay as they are."""
    return merged_by_cell(values, weights, cell)[:2]


def merged_by_cell(
    values: np.ndarray, weights: np.ndarray, cell: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The points, their weights and their cells."""
    columns = values.shape[1]
    is_crowded = np.bincount(cell) > 2 * columns
    total = np.bincount(cell, weights)
    means = np.column_stack([np.bincount(cell, weights * column) / total for column in values.T])
    offsets = values - means[cell]
    covariances = np.zeros((len(total), columns, columns))
    for i, j in zip(*np.tril_indices(columns), strict=True):
        covariances[:, i, j] = covariances[:, j, i] = np.bincount(cell, weights * offsets[:, i] * offsets[:, j]) / total
    # A column can be constant or collinear within a cell; the nudge keeps the factorisation defined.
    nudged = covariances[is_crowded] * (1 + 1e-9 * np.eye(columns)) + 1e-60 * np.eye(columns)
    arms = np.sqrt(columns) * np.linalg.cholesky(nudged).mT
    merged = means[is_crowded, None] + np.concatenate([arms, -arms], axis=1)
    alone = ~is_crowded[cell]
    return (
        np.vstack([merged.reshape(-1, columns), values[alone]]),
        np.append(np.repeat(total[is_crowded] / (2 * columns), 2 * columns), weights[alone]),
        np.append(np.repeat(np.flatnonzero(is_crowded), 2 * columns), cell[alone]),
    )


def merge_equal(values: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    distinct, position = np.unique(values, axis=0, return_inverse=True)
    return distinct, np.bincount(position, weights)
