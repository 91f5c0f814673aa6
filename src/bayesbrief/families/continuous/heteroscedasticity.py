"""A spread that changes along the predictor, which makes a slope look surer than it is."""

import numpy as np

from bayesbrief.designs.least_squares import LeastSquares
from bayesbrief.designs.pilot import MOST_ROWS
from bayesbrief.families.family import Chosen, Setup
from bayesbrief.results.finding import Finding

TOLERABLE_RATIO, CLEAR_SCORE = 1.25, 3
CAPPED_AT = 0.97  # quantile of the squares; lone outliers are the t models' job


def temper_uneven_spread(setup: Setup) -> Chosen:
    """Tempers the likelihood by the model's variance of the slope over the sandwich variance (White 1980)."""
    sample = setup.sample
    if sample.x is None:
        return setup, []
    few = sample.thinned(MOST_ROWS)
    weights = few.weight / few.weight.sum()
    squares = LeastSquares.fit(few.y, few.predictors, few.weight, few.group).residuals ** 2
    # A spread that differs between groups is the job of the models with separate spreads.
    squares /= (np.bincount(few.group, few.weight * squares) / np.bincount(few.group, few.weight)).clip(1e-300)[
        few.group
    ]
    covariates = np.empty((len(few.y), 0)) if few.covariates is None else few.covariates
    leverage = LeastSquares.fit(few.predictors[:, 0], covariates, few.weight, few.group).residuals ** 2
    if not (squares.any() and leverage.any()):
        return setup, []
    capped = squares.clip(max=np.quantile(squares, CAPPED_AT))
    score = np.sqrt(few.weight.sum()) * _correlation(
        capped, leverage.clip(max=np.quantile(leverage, CAPPED_AT)), weights
    )
    ratio = weights @ (squares * leverage) / (weights @ squares) / (weights @ leverage)
    if score < CLEAR_SCORE or ratio < TOLERABLE_RATIO:
        return setup, []
    return setup.choosing(power=float(1 / ratio), power_of_average=float(1 / ratio)), [
        Finding(code="uneven_spread", effect="note")
    ]


def _correlation(first: np.ndarray, second: np.ndarray, weights: np.ndarray) -> float:
    covariances = np.cov(first, second, aweights=weights, ddof=0)
    return float(covariances[0, 1] / np.sqrt(covariances[0, 0] * covariances[1, 1]).clip(1e-300))
