"""Counts that vary more, or less, than the count models can allow for."""

import numpy as np
from scipy import optimize, special

from bayesbrief.checks.thresholds import FALSE_ALARM_RATE
from bayesbrief.config.prior import Prior
from bayesbrief.data.observations import Observations
from bayesbrief.designs.exposure import compared_terms
from bayesbrief.designs.lack_of_fit import misses_means
from bayesbrief.designs.link import LOG
from bayesbrief.designs.pilot import MOST_ROWS, pilot_fit
from bayesbrief.designs.points import Points, to_points
from bayesbrief.families.family import Chosen, Setup
from bayesbrief.results.finding import Finding, Setting

MOST_RATIO, LEAST_RATIO = 1.5, 0.5  # of the difference's real variance to the one that the models imply
FEWEST_EVENTS = 10


def handle_uneven_counts(setup: Setup) -> Chosen:
    sample = setup.sample
    if min(tally.mean * tally.n for tally in sample.tallies) < FEWEST_EVENTS or not (case := _misfit(setup)):
        return setup, []
    return answer_by_averages(setup, case)


def answer_by_averages(setup: Setup, case: str) -> Chosen:
    if setup.options.prior != Prior():
        fixes: list[Setting] = [{"kind": "continuous"}]
        return setup, [Finding(code="uneven_counts", effect="withhold", case=f"{case}_with_prior", fixes=fixes)]
    return setup.choosing(by_averages=True), [Finding(code="uneven_counts", effect="note", case=case)]


def _misfit(setup: Setup) -> str | None:
    sample = setup.sample
    if sample.is_adjusted and _misses_totals(sample):
        return "missed_totals"
    ratio = variance_ratios(setup).max()
    freedom = sample.sizes.sum() - sample.group_count
    if ratio > MOST_RATIO:
        return "overdispersed"
    is_steady = ratio < LEAST_RATIO and special.chdtr(freedom, freedom * ratio) < FALSE_ALARM_RATE
    return "underdispersed" if is_steady and sample.robust_sd else None


def _misses_totals(sample: Observations) -> bool:
    """Through a log link, a line in a skewed column can predict thousands where the data have tens."""
    few = sample.thinned(MOST_ROWS)
    design = np.hstack([np.eye(few.group_count)[few.group], few.predictors - few.predictors.mean(axis=0)])
    design /= np.abs(design).max(axis=0).clip(1e-300)
    mean = np.exp((design @ pilot_fit(design, few.y, few.weight, LOG)).clip(-25, 25))
    return bool(few.sizes.all() and misses_means(np.bincount(few.group, few.weight * mean) / few.sizes, few.tallies, 2))


def variance_ratios(setup: Setup) -> np.ndarray:
    """For each difference, its sandwich variance over its variance under one negative binomial."""
    sample = setup.sample
    points = to_points(sample, setup.design, LOG, pool=False)
    y, weights = points.y.ravel(), points.weights.ravel()
    design = cell_design(points)
    mean = design[:, : sample.group_count] @ [tally.mean for tally in sample.tallies]
    if sample.is_adjusted:
        mean = np.exp((design @ pilot_fit(design, y, weights, LOG)).clip(-25, 25))
    inflation = 1 + mean / fit_shape(y, mean, weights)
    squares = (y - mean) ** 2 / (mean * inflation).clip(1e-300)
    return variance_shares(sample, points, mean / inflation) @ (weights * squares)


def cell_design(points: Points) -> np.ndarray:
    """Cells x terms: a column per group, then the predictor, the covariates and any slopes of the groups' own."""
    groups, cells = points.y.shape
    members = np.repeat(np.eye(groups), cells, axis=0)
    x, covariates = (each.reshape(len(members), -1) for each in (points.x, points.covariates))
    return np.hstack([members, x, covariates, *([members[:, 1:] * x] if x.size else [])])


def variance_shares(sample: Observations, points: Points, information: np.ndarray) -> np.ndarray:
    """Differences x cells: the share of each difference's variance that one observation in the cell gives.

    Their sum, each times its squared Pearson residual, is the sandwich variance over the model's own.
    """
    weights, design = points.weights.ravel(), cell_design(points)
    implied = np.linalg.pinv((design.T * weights * information) @ design)
    shares = (compared_terms(sample, design.shape[1]) @ implied @ design.T) ** 2 * information
    return shares / (shares @ weights)[:, None]


def fit_shape(y: np.ndarray, mean: np.ndarray, weights: np.ndarray) -> float:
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
