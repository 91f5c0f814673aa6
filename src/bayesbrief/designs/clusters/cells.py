"""Compression that never merges rows of different clusters."""

import numpy as np
import pandas as pd

from bayesbrief.data.observations import Observations
from bayesbrief.designs.compression import merged_by_cell, number_cells

FEW_CLUSTERS = 50


def merge_within_clusters(
    sample: Observations, chosen: np.ndarray, values: np.ndarray, alike: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Of the `chosen` rows. The points get a last column: an observation from the same clusters."""
    assert sample.clusters is not None
    assert sample.arm is not None
    weight = sample.weight * _copies(sample)
    positions = np.flatnonzero(chosen & (weight > 0))
    if not positions.size:
        return np.empty((0, values.shape[1] + 1)), np.empty(0)
    cell = number_cells(*sample.clusters[positions].T, sample.arm[positions], alike[positions])
    example = np.empty(cell.max() + 1, int)
    example[cell] = positions
    points, weights, of_cell = merged_by_cell(values[positions], weight[positions], cell)
    # What is constant in a cell comes back with rounding errors, which would keep equal points apart.
    for own, merged in zip(values[positions].T, points.T, strict=True):
        constant = values_if_constant(own, cell)[of_cell]
        merged[:] = np.where(np.isnan(constant), merged, constant)
    distinct = number_cells(of_cell, *points.T)
    first = np.empty(distinct.max() + 1, int)
    first[distinct] = np.arange(len(distinct))
    return np.column_stack([points[first], example[of_cell[first]]]), np.bincount(distinct, weights)


def values_if_constant(values: np.ndarray, cell: np.ndarray) -> np.ndarray:
    """By cell; NaN where they vary."""
    found = np.empty(cell.max() + 1)
    found[cell] = values
    return np.where(np.bincount(cell, values != found[cell]) > 0, np.nan, found)


def _copies(sample: Observations) -> np.ndarray:
    """By observation. Of the clusters with the very same rows, the first stands for them all and the rest for none."""
    assert sample.clusters is not None
    assert sample.arm is not None
    cluster = number_cells(sample.clusters[:, 0])
    if sample.clusters.shape[1] > 1 or cluster.max() < FEW_CLUSTERS:
        return np.ones(len(cluster))
    rows = np.column_stack([sample.arm, sample.y, sample.weight, sample.predictors, *sample.response.values()])
    digests = np.zeros(cluster.max() + 1, np.uint64)
    np.add.at(digests, cluster, pd.util.hash_pandas_object(pd.DataFrame(rows), index=False).to_numpy())
    _, first, counts = np.unique(digests, return_index=True, return_counts=True)
    return np.bincount(first, counts, len(digests))[cluster]
