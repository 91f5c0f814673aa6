"""Counts that vary more, or less, than the count models can allow for."""

from dataclasses import replace

import numpy as np
from scipy import optimize, special

from bayesbrief.checks.clusters import FALSE_ALARM_RATE
from bayesbrief.config.analysis import Analysis
from bayesbrief.config.prior import Prior
from bayesbrief.data.alarm import Alarm
from bayesbrief.data.observations import Observations
from bayesbrief.designs.lack_of_fit import misses_means
from bayesbrief.designs.pilot import MOST_ROWS, pilot_fit
from bayesbrief.designs.points import to_points

MOST_RATIO, LEAST_RATIO = 1.5, 0.5  # of the difference's real variance to the one that the models imply
FEWEST_EVENTS = 10


def handle_uneven_counts(sample: Observations, analysis: Analysis) -> tuple[Observations, list[Alarm]]:
    if sample.kind != "count" or analysis.models or min(t.mean * t.n for t in sample.tallies) < FEWEST_EVENTS:
        return sample, []
    ratios, freedom = variance_ratios(sample), sample.sizes.sum() - sample.group_count
    is_steady = ratios.max() < LEAST_RATIO and special.chdtr(freedom, freedom * ratios.max()) < FALSE_ALARM_RATE
    misses_totals = sample.is_adjusted and _misses_totals(sample)
    if ratios.max() <= MOST_RATIO and not misses_totals and not (is_steady and sample.robust_sd):
        return sample, []
    found = f"The counts vary {'less' if is_steady else 'more'} than the usual models of counts allow"
    if misses_totals:
        found = "The usual models of counts do not reproduce the averages seen"
    if analysis.prior != Prior():
        fix = "so a `prior` on their ratio cannot be used. Remove it, or set `kind: continuous`."
        return sample, [Alarm("uneven_counts", f"{found}, {fix}", "withhold")]
    note = Alarm("uneven_counts", f"{found}, so the answer comes from models of their plain averages.", "note")
    return replace(sample, fits_count_models=False), [note]


def _misses_totals(sample: Observations) -> bool:
    """Through a log link, a line in a skewed column can predict thousands where the data have tens."""
    few = sample.thinned(MOST_ROWS)
    design = np.hstack([np.eye(few.group_count)[few.group], few.predictors - few.predictors.mean(axis=0)])
    design /= np.abs(design).max(axis=0).clip(1e-300)
    mean = np.exp((design @ pilot_fit(design, few.y, few.weight, "count")).clip(-25, 25))
    return bool(few.sizes.all() and misses_means(np.bincount(few.group, few.weight * mean) / few.sizes, few.tallies, 2))


def variance_ratios(sample: Observations) -> np.ndarray:
    """For each difference, its sandwich variance over its variance under one negative binomial."""
    points = to_points(sample)
    y, weights = points.y.ravel(), points.weights.ravel()
    members = np.repeat(np.eye(sample.group_count), points.y.shape[1], axis=0)
    design = np.hstack([members, *(each.reshape(len(y), -1) for each in (points.x, points.covariates))])
    mean = members @ [tally.mean for tally in sample.tallies]
    if sample.is_adjusted:
        mean = np.exp((design @ pilot_fit(design, y, weights, "count")).clip(-25, 25))

    inflation = 1 + mean / _shape(y, mean, weights)
    implied = np.linalg.pinv((design.T * weights * mean / inflation) @ design)
    real = implied @ (design.T * weights * ((y - mean) / inflation) ** 2) @ design @ implied
    columns = np.eye(design.shape[1])
    differences = (
        columns[1 : sample.group_count] - columns[0]
        if sample.design == "groups"
        else columns[[int(sample.x is not None)]]
    )
    return np.diag(differences @ real @ differences.T) / np.diag(differences @ implied @ differences.T)


def _shape(y: np.ndarray, mean: np.ndarray, weights: np.ndarray) -> float:
    """The negative binomial's, by maximum likelihood."""

    def deviance(log_shape: float) -> float:
        shape = np.exp(log_shape)
        return weights @ (
            special.betaln(y + 1, shape)
            + np.log(y + shape)
            + (y + shape) * np.log1p(mean / shape)
            - y * np.log(mean / shape)
        )

    return float(np.exp(optimize.minimize_scalar(deviance, bounds=(-10, 25)).x))
