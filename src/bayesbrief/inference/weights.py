"""Arithmetic on log importance weights."""

import warnings

import numpy as np
from arviz_stats.base import array_stats

HIGHEST_PARETO_K = 0.7  # Vehtari et al. (2024), Pareto smoothed importance sampling


def log_sum_exp(values: np.ndarray, axis: int = 0) -> np.ndarray:
    """SciPy's version spends 0.1 ms on checks per call, which would double the time of a fit."""
    top = np.max(values, axis=axis, keepdims=True)
    top = np.where(np.isfinite(top), top, 0)
    with np.errstate(divide="ignore"):
        return np.log(np.exp(values - top).sum(axis=axis)) + top.squeeze(axis)


def normalised(log_weights: np.ndarray) -> np.ndarray:
    return np.exp(log_weights - log_sum_exp(log_weights))


def effective_size(log_weights: np.ndarray) -> float:
    return float(1 / np.sum(normalised(log_weights) ** 2))


def pareto_smooth(log_weights: np.ndarray) -> tuple[np.ndarray, float]:
    """Normalised, smoothed log weights and their Pareto k, from ArviZ."""
    try:
        with np.errstate(all="ignore"), warnings.catch_warnings(action="error", category=UserWarning):
            smoothed, k = array_stats.psislw(-log_weights)  # it negates its input
    except ValueError, UserWarning:  # the largest weights are all equal, so there is no tail
        return log_weights - log_sum_exp(log_weights), 0.0
    if np.isfinite(k):
        return smoothed, float(k)
    # No fit is possible when the tail is flat, which is harmless, or when a few draws hold all the weight.
    return smoothed, 0.0 if is_bounded(log_weights) else np.inf


def is_bounded(log_weights: np.ndarray) -> bool:
    """Whether no draw weighs much. Pareto k ignores scale, so it can be high for all but equal weights."""
    return bool(normalised(log_weights).max() * len(log_weights) < 10)


def resample(log_weights: np.ndarray, size: int, rng: np.random.Generator) -> np.ndarray:
    """Indices of equally weighted draws, by systematic resampling, in random order."""
    positions = (rng.random() + np.arange(size)) / size
    chosen = np.searchsorted(np.cumsum(normalised(log_weights)), positions)
    return rng.permutation(chosen.clip(max=len(log_weights) - 1))
