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
    levels = np.eye(sample.group_count)[sample.group]
    design = np.column_stack([levels, *others, levels * x[:, None], x**2])

    def residuals(values: np.ndarray, columns: np.ndarray) -> np.ndarray:
        return values - columns @ least_squares(columns, values, sample.weight)

    flat, straight, curved = (
        sample.weight @ residuals(y, design[:, :end]) ** 2 for end in (-1 - sample.group_count, -1, None)
    )
    freedom = sample.weight.sum() - design.shape[1]
    if freedom < 1 or straight - curved <= max(flat - straight, LEAST_SHARE * flat, 1e-9):
        return []
    variance = max(curved / freedom, 1e-12)
    if sample.cluster is not None:  # a few clusters that stand high in the middle make no curve
        bend = residuals(x**2, design[:, :-1])
        totals = np.bincount(sample.cluster, sample.weight * bend * residuals(y, design))
        variance = max(variance, totals @ totals / (sample.weight @ bend**2))
        freedom = max(min(freedom, len(np.unique(sample.cluster)) - 3), 1)
    if special.fdtrc(1, freedom, (straight - curved) / variance) >= FALSE_ALARM_RATE:
        return []
    return [Finding(code="curved_link", effect="withhold", facts={"column": str(analysis.predictor)})]
