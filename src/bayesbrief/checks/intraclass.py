"""Intraclass correlation: whether the rows of one unit are alike enough to mislead a model of independent rows."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import special

from bayesbrief.checks.thresholds import TOLERABLE_INFLATION
from bayesbrief.data.observations import Observations
from bayesbrief.designs.compression import number_cells
from bayesbrief.designs.least_squares import LeastSquares


def p_intraclass(sample: Observations, unit: np.ndarray) -> float:
    """The p value of a one-way analysis of variance by unit, within groups; 1 if the rows are barely alike."""
    if sample.splits_rows and sample.weight.max() > 1:  # a row of events and trials counts once, as its rate
        _, kept, row = np.unique(number_cells(sample.row, sample.group), return_index=True, return_inverse=True)
        rates = np.bincount(row, sample.weight * sample.y) / np.bincount(row, sample.weight)
        sample, unit = replace(sample.take(kept), y=rates), unit[kept]
    units = unit.max() + 1
    if len(unit) - units < 2:
        return 1.0
    if sample.x is None:
        inflation = ratio = _variance_ratio(_ranks(sample.y, sample.group), unit)
    else:  # a slope suffers only as far as the predictor is clustered too
        ratio, others = _variance_ratio(_tamed_residuals(sample), unit), len(unit) / units - 1
        ratios = np.array([ratio, _variance_ratio(_ranks(sample.x, sample.group), unit)])
        inflation = 1 + others * np.prod(((ratios - 1) / (ratios + others)).clip(0))
    return special.fdtrc(units - 1, len(unit) - units, ratio) if inflation > TOLERABLE_INFLATION else 1.0


def _ranks(values: np.ndarray, group: np.ndarray) -> np.ndarray:
    ranks = pd.Series(values).groupby(group).rank(pct=True).to_numpy()
    return ranks - (np.bincount(group, ranks) / np.bincount(group).clip(1))[group]


def _tamed_residuals(sample: Observations) -> np.ndarray:
    """Clipped, not ranked: ranks would let the predictor break the outcome's ties, and so copy its clusters."""
    terms = sample.predictors, np.ones(len(sample.y)), sample.group
    residuals = LeastSquares.fit(sample.y, *terms).residuals
    return LeastSquares.fit(residuals.clip(*np.quantile(residuals, [0.05, 0.95])), *terms).residuals


def _variance_ratio(centred: np.ndarray, unit: np.ndarray) -> float:
    sizes = np.bincount(unit)
    between = np.sum(np.bincount(unit, centred) ** 2 / sizes)
    within = max(centred @ centred - between, 1e-12 * between, 1e-300)
    return between / (len(sizes) - 1) / (within / (len(unit) - len(sizes)))
