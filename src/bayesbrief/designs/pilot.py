"""A rough, quick regression that places cells and starting points. No reported number comes from it."""

import numpy as np
from scipy.special import expit

from bayesbrief.config.analysis import Kind

ITERATIONS = 12
MOST_ROWS = 50_000


def least_squares(design: np.ndarray, y: np.ndarray, weights: np.ndarray) -> np.ndarray:
    weighted = design.T * weights
    return np.linalg.lstsq(weighted @ design, weighted @ y)[0]


def typical_size(residuals: np.ndarray) -> float:
    """The median, but never next to nothing, as it would be when most values tie."""
    sizes = np.abs(residuals)
    return float(max(np.median(sizes), 0.01 * sizes.mean(), 1e-12))


def pilot_fit(design: np.ndarray, y: np.ndarray, weights: np.ndarray, kind: Kind) -> np.ndarray:
    """Coefficients on the link scale, by iteratively reweighted least squares; resistant to outliers."""
    thinned = slice(None, None, len(y) // MOST_ROWS + 1)
    design, y, weights = design[thinned], y[thinned], weights[thinned]
    linear = np.log(y + 0.5) if kind == "count" else np.zeros(len(y))
    for _ in range(ITERATIONS):
        if kind == "continuous":
            working, pull = y, 1 / (4 + ((y - linear) / typical_size(y - linear)) ** 2)
        else:
            mean = expit(linear) if kind == "binary" else np.exp(linear)
            slope = mean * (1 - mean) if kind == "binary" else mean
            working, pull = linear + (y - mean) / slope, slope if kind == "binary" else mean / (1 + mean)
        coefficients = least_squares(design, working, weights * pull)
        linear = design @ coefficients if kind == "continuous" else (design @ coefficients).clip(-25, 25)
    return coefficients
