"""The mass on one side of a boundary that few draws reach."""

from collections.abc import Callable

import numpy as np
from scipy import special

from bayesbrief.inference.importance import Effort, sample_importance
from bayesbrief.inference.modes import LogDensity, find_modes
from bayesbrief.inference.weights import effective_size, log_sum_exp, normalised

type Margin = Callable[[np.ndarray], np.ndarray]

STEEPENINGS = (2, 6, 18, 54)
LEAST_SHARE, FEWEST_EFFECTIVE = 0.1, 200


def log_mass_beyond(
    log_density: LogDensity, margin: Margin, points: np.ndarray, weights: np.ndarray, effort: Effort, seed: int
) -> float | None:
    """The log of the density's integral where `margin` is positive, given draws from it. None if that fails.

    A logistic wall makes the cut smooth, so that its mode can be found and sampled. Weights of at most 2 undo it.
    """
    points, weights = points[weights > 0], weights[weights > 0]
    margins = margin(points)
    mean = weights @ margins
    sd = np.sqrt(weights @ (margins - mean) ** 2)
    centre = weights @ points
    scale = float(np.sqrt(weights @ (points - centre) ** 2).min())
    starts = np.array([centre, points[margins.argmax()]])
    for steepening in STEEPENINGS:
        # The wall must fall faster than the density rises towards its bulk.
        steepness = steepening * max(1, abs(mean) / sd) / sd

        def walled(points: np.ndarray, steepness: float = steepness) -> np.ndarray:
            total = log_density(points) + special.log_expit(steepness * margin(points))
            return np.where(np.isfinite(total), total, -np.inf)

        if not (modes := find_modes(walled, starts, scale)):
            return None
        fit = sample_importance(walled, modes, effort, seed)
        heights = steepness * margin(fit.points)
        beyond = (heights > 0) & np.isfinite(fit.log_weights)
        if normalised(fit.log_weights)[beyond].sum() >= LEAST_SHARE:
            log_weights = fit.log_weights[beyond] - special.log_expit(heights[beyond])
            if fit.problem or effective_size(log_weights) < FEWEST_EFFECTIVE:
                return None
            return float(fit.log_ml + log_sum_exp(log_weights) - log_sum_exp(fit.log_weights))
    return None
