"""Counts per exposure that the count models would misjudge, so that the ratio of their totals must answer."""

import numpy as np
from scipy import special

from bayesbrief.checks.thresholds import FALSE_ALARM_RATE
from bayesbrief.data.observations import Observations
from bayesbrief.data.rows import EXPOSURE
from bayesbrief.data.totals import AMOUNT, totals
from bayesbrief.designs.delta_method import linearised
from bayesbrief.designs.exposure import POISSON, at_average_exposure, exposure_points
from bayesbrief.designs.pilot import pilot_fit
from bayesbrief.designs.points import Points
from bayesbrief.families.uneven_counts import (
    FEWEST_EVENTS,
    LEAST_RATIO,
    MOST_RATIO,
    cell_design,
    fit_shape,
    variance_shares,
)

ROUNDS = 3
CLEAR_P = 0.02
CLEAR_MISS, NOTABLE_MISS = 3, 0.5  # in standard errors: of the miss itself, and of the group's total


def misfit_of_rates(sample: Observations) -> str | None:
    if totals(sample, AMOUNT).min() < FEWEST_EVENTS or sample.sizes.min() < 2:
        return None
    points = exposure_points(sample, sample.response[AMOUNT])
    mean, inflation = _negative_binomial_fit(points)
    if _misses_totals(points, mean.reshape(points.y.shape), inflation.reshape(points.y.shape)):
        return "rate_follows_exposure"
    return _misjudged_spread(sample, points, mean, inflation)


def _misjudged_spread(sample: Observations, points: Points, mean: np.ndarray, inflation: np.ndarray) -> str | None:
    """A few long exposures can carry most of the weight, so the sandwich variance is judged against its own chance."""
    weights, variance = points.weights.ravel(), (mean * inflation).clip(1e-300)
    shares = variance_shares(sample, points, mean / inflation)
    ratios = shares @ (weights * (points.y.ravel() - mean) ** 2 / variance)
    excess_kurtosis = (1 + 6 * inflation * (inflation - 1)) / variance
    freedom = 2 / (shares**2 @ (weights * (2 + excess_kurtosis)))  # Satterthwaite's
    if np.any((ratios > MOST_RATIO) & (special.chdtrc(freedom, freedom * ratios) < CLEAR_P / len(ratios))):
        return "overdispersed"
    left = 1 - cell_design(points).shape[1] / weights.sum()  # of the squares, once the terms are fitted
    is_steady = (ratios < LEAST_RATIO * left) & (special.chdtr(freedom * left, freedom * ratios) < FALSE_ALARM_RATE)
    return "underdispersed" if is_steady.all() and linearised(sample).robust_sd else None


def _negative_binomial_fit(points: Points) -> tuple[np.ndarray, np.ndarray]:
    """Each cell's expected count, and its variance over that."""
    events, weights, exposure = (each.ravel() for each in (points.y, points.weights, points.response[EXPOSURE]))
    design, inflation = cell_design(points), np.ones(len(events))
    scaled, scaled_weights = at_average_exposure(events, exposure, weights)
    for _ in range(ROUNDS):
        log_rate = design @ pilot_fit(design, scaled, scaled_weights / inflation, POISSON)
        mean = np.exp(log_rate.clip(-25, 25)) * exposure / np.average(exposure, weights=weights)
        inflation = 1 + mean / fit_shape(events, mean, weights)
    return mean, inflation


def _misses_totals(points: Points, mean: np.ndarray, inflation: np.ndarray) -> bool:
    """A negative binomial counts small and large exposures nearly alike, so it misses where their rates differ.

    This is Hausman's (1978) test of its rate against all the events over all the exposure.
    """

    def by_group(values: np.ndarray) -> np.ndarray:
        return np.sum(points.weights * values, axis=1)

    miss = by_group(points.y - mean)
    variance = by_group(mean * inflation)
    efficient = by_group(mean) ** 2 / by_group(mean / inflation)
    return bool(np.any((miss**2 > CLEAR_MISS**2 * (variance - efficient)) & (miss**2 > NOTABLE_MISS**2 * efficient)))
