"""A relation that rises and falls, of which a straight line would say that there is none."""

import numpy as np
import pandas as pd
from scipy import special

from bayesbrief.checks.thresholds import FALSE_ALARM_RATE
from bayesbrief.config.analysis import Analysis
from bayesbrief.data.observations import Observations
from bayesbrief.designs.pilot import MOST_ROWS, least_squares
from bayesbrief.results.finding import Finding

LEAST_SHARE = 0.02  # of the variation; in a large sample a fainter curve is real but beside the point


def check_curvature(sample: Observations, analysis: Analysis) -> list[Finding]:
    """On ranks, so that neither outliers nor a steady but curved rise can set it off."""
    if sample.x is None or analysis.models:
        return []
    sample = sample.thinned(MOST_ROWS)
    y, x = (pd.Series(values).rank(pct=True).to_numpy() - 0.5 for values in (sample.y, sample.x))
    others = [] if sample.covariates is None else list((sample.covariates - sample.covariates.mean(axis=0)).T)
    design = np.column_stack([np.ones(len(y)), *others, x, x**2])

    def unexplained(columns: np.ndarray) -> float:
        return sample.weight @ (y - columns @ least_squares(columns, y, sample.weight)) ** 2

    flat, straight, curved = (unexplained(design[:, :end]) for end in (-2, -1, None))
    freedom = sample.weight.sum() - design.shape[1]
    if freedom < 1 or straight - curved <= max(flat - straight, LEAST_SHARE * flat, 1e-9):
        return []
    if special.fdtrc(1, freedom, freedom * (straight - curved) / max(curved, 1e-12)) >= FALSE_ALARM_RATE:
        return []
    return [Finding(code="curved_link", effect="withhold", facts={"column": str(analysis.predictor)})]
