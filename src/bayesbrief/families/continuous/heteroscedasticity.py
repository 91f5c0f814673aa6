"""A spread that changes along the predictor, which makes a slope look surer than it is."""

from dataclasses import replace

import numpy as np

from bayesbrief.config.analysis import Analysis
from bayesbrief.data.alarm import Alarm
from bayesbrief.data.observations import Observations
from bayesbrief.designs.least_squares import LeastSquares
from bayesbrief.designs.pilot import MOST_ROWS

TOLERABLE_RATIO, CLEAR_SCORE = 1.25, 3
CAPPED_AT = 0.97  # quantile of the squares; lone outliers are the t models' job


def temper_uneven_spread(sample: Observations, analysis: Analysis) -> tuple[Observations, list[Alarm]]:
    """Tempers the likelihood by the model's variance of the slope over the sandwich variance (White 1980)."""
    if sample.x is None or sample.kind != "continuous" or analysis.models:
        return sample, []
    few = sample.thinned(MOST_ROWS)
    weights = few.weight / few.weight.sum()
    squares = LeastSquares.fit(few.y, few.predictors, few.weight, few.group).residuals ** 2
    x, covariates = few.predictors[:, 0], few.predictors[:, 1:]
    leverage = (
        LeastSquares.fit(x, covariates, few.weight, few.group).residuals ** 2
        if covariates.size
        else (x - weights @ x) ** 2
    )
    if not (squares.any() and leverage.any()):
        return sample, []
    capped = squares.clip(max=np.quantile(squares, CAPPED_AT))
    score = np.sqrt(few.weight.sum()) * _correlation(
        capped, leverage.clip(max=np.quantile(leverage, CAPPED_AT)), weights
    )
    ratio = weights @ (squares * leverage) / (weights @ squares) / (weights @ leverage)
    if score < CLEAR_SCORE or ratio < TOLERABLE_RATIO:
        return sample, []
    note = "The results scatter more towards the ends of the line, so the range has been widened to allow for that."
    return replace(sample, power=float(1 / ratio)), [Alarm("uneven_spread", note, "note")]


def _correlation(first: np.ndarray, second: np.ndarray, weights: np.ndarray) -> float:
    covariances = np.cov(first, second, aweights=weights, ddof=0)
    return float(covariances[0, 1] / np.sqrt(covariances[0, 0] * covariances[1, 1]).clip(1e-300))
