"""Clusters whose level goes with their mix of groups, or with their mean predictor (Simpson's paradox).

A random effect is assumed not to, and would pass part of that link off as the effect. With each cluster's mix as a
covariate, the effect is the one within clusters (Mundlak 1978).
"""

from dataclasses import replace

import numpy as np
from scipy import special

from bayesbrief.data.observations import Covariate, Observations
from bayesbrief.designs.compression import number_cells

UNEVEN_P, DISAGREES_Z = 0.01, 2.5
FEWEST_CLUSTERS, FEWEST_COMPARING = 4, 2


def confounded_factors(sample: Observations) -> list[int]:
    """The columns of `clusters` whose mix must be allowed for. `sample` has one number a row as its outcome."""
    if sample.clusters is None:
        return []
    return [
        index
        for index, codes in enumerate(map(number_cells, sample.clusters.T))
        if any(_is_confounded(column, sample.y, sample.weight, codes) for column in _compared(sample).T)
    ]


def with_mixes(sample: Observations, factors: list[int]) -> Observations:
    for index in factors:
        assert sample.clusters is not None
        codes = number_cells(sample.clusters[:, index])
        mixes = np.column_stack([_means(column, sample.weight, codes)[codes] for column in _compared(sample).T])
        mixes = mixes[:, np.ptp(mixes - _compared(sample), axis=0) > 1e-9]  # a group given to whole clusters
        covariates = mixes if sample.covariates is None else np.hstack([sample.covariates, mixes])
        entry = Covariate(f"{sample.clustered_by[index]} mix", "line", mixes.shape[1])
        sample = replace(sample, covariates=covariates, adjusted=(*sample.adjusted, entry))
    return sample


def _compared(sample: Observations) -> np.ndarray:
    """The predictor, or else an indicator of each group but the baseline."""
    return np.eye(sample.group_count)[sample.group, 1:] if sample.x is None else sample.x[:, None]


def _means(values: np.ndarray, weights: np.ndarray, codes: np.ndarray) -> np.ndarray:
    return np.bincount(codes, weights * values) / np.bincount(codes, weights)


def _is_confounded(x: np.ndarray, y: np.ndarray, weights: np.ndarray, codes: np.ndarray) -> bool:
    """Where most clusters hold a comparison, an uneven mix is enough. Where few do, relying on them alone costs much
    precision, so the slopes within and between clusters must disagree (Hausman 1978)."""
    x_means, y_means, sizes = _means(x, weights, codes), _means(y, weights, codes), np.bincount(codes, weights)
    dx, dy, count = x - x_means[codes], y - y_means[codes], len(sizes)
    squares, spare = np.bincount(codes, weights * dx**2), weights.sum() - count
    comparing = np.count_nonzero(squares > 1e-12 * x.var() * sizes)
    if count < FEWEST_CLUSTERS or comparing < FEWEST_COMPARING or np.ptp(x_means) < 1e-9 * np.ptp(x):
        return False
    between = sizes @ (x_means - np.average(x_means, weights=sizes)) ** 2 / (count - 1)
    if comparing > count / 2:
        return bool(special.fdtrc(count - 1, spare, between / (squares.sum() / spare)) < UNEVEN_P)
    within = weights @ (dx * dy) / squares.sum()
    within_variance = weights @ (dy - within * dx) ** 2 / max(spare - 1, 1) / squares.sum()
    (across, _), covariance = np.polyfit(x_means, y_means, 1, cov=True)
    return bool(abs(across - within) > DISAGREES_Z * np.sqrt(within_variance + covariance[0, 0]))
