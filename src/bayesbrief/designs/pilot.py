"""A rough, quick regression that places cells and starting points. No reported number comes from it."""

import numpy as np

from bayesbrief.designs.link import Link

ITERATIONS, SETTLED = 12, 0.1  # a last step this small, in squared standard errors, ends them
MOST_ROWS = 50_000


def least_squares(design: np.ndarray, y: np.ndarray, weights: np.ndarray) -> np.ndarray:
    weighted = design.T * weights
    return np.linalg.lstsq(weighted @ design, weighted @ y)[0]


def typical_size(residuals: np.ndarray) -> float:
    """The median, but never next to nothing, as it would be when most values tie."""
    sizes = np.abs(residuals)
    return float(max(np.median(sizes), 0.01 * sizes.mean(), 1e-12))


def pilot_fit(design: np.ndarray, y: np.ndarray, weights: np.ndarray, link: Link) -> np.ndarray:
    """Coefficients on the link scale, by iteratively reweighted least squares; resistant to outliers."""
    thinned = slice(None, None, len(y) // MOST_ROWS + 1)
    design, y, weights = design[thinned], y[thinned], weights[thinned]
    linear = link.start(y)
    for _ in range(ITERATIONS):
        if link.is_identity:
            working, pull = y, 1 / (4 + ((y - linear) / typical_size(y - linear)) ** 2)
        else:
            mean = link.inverse(linear)
            slope = link.derivative(mean)
            working, pull = linear + (y - mean) / slope, slope / link.variance(mean) * slope
        coefficients = least_squares(design, working, weights * pull)
        earlier, linear = linear, design @ coefficients if link.is_identity else (design @ coefficients).clip(-25, 25)
        if (weights * pull) @ (linear - earlier) ** 2 < SETTLED * ((weights * pull) @ (working - linear) ** 2) / len(y):
            break
    return coefficients
