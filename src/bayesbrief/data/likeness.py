"""Whether rows of one unit resemble each other enough to mislead a model that takes them as independent."""

import numpy as np
import pandas as pd
from scipy import special

from bayesbrief.data.compression import number_cells
from bayesbrief.data.lines import Line
from bayesbrief.data.sample import Sample

TOLERABLE_INFLATION = 1.5  # of the variance of the estimate


def p_alike(sample: Sample, unit: np.ndarray) -> float:
    """The p value of a one-way analysis of variance by unit, on ranks within groups; 1 if they are barely alike."""
    y, group = sample.y, sample.group
    if sample.x is not None:
        y = Line.fit(y, sample.predictors, sample.weight, group).residuals
    kept: np.ndarray | slice = slice(None)
    if sample.kind == "binary" and sample.weight.max() > 1:  # a row of events and trials counts once, as its rate
        _, kept, row = np.unique(number_cells(sample.row, group), return_index=True, return_inverse=True)
        y, group, unit = np.bincount(row, sample.weight * y) / np.bincount(row, sample.weight), group[kept], unit[kept]
    units = unit.max() + 1
    if len(unit) - units < 2:
        return 1.0
    inflation = ratio = _variance_ratio(y, group, unit)
    if sample.x is not None:  # a slope suffers only as far as the predictor is clustered too
        others = len(unit) / units - 1
        ratios = np.array([ratio, _variance_ratio(sample.x[kept], group, unit)])
        inflation = 1 + others * np.prod(((ratios - 1) / (ratios + others)).clip(0))
    return special.fdtrc(units - 1, len(unit) - units, ratio) if inflation > TOLERABLE_INFLATION else 1.0


def _variance_ratio(values: np.ndarray, group: np.ndarray, unit: np.ndarray) -> float:
    ranks = pd.Series(values).groupby(group).rank(pct=True).to_numpy()
    ranks = ranks - (np.bincount(group, ranks) / np.bincount(group).clip(1))[group]
    sizes = np.bincount(unit)
    between = np.sum(np.bincount(unit, ranks) ** 2 / sizes)
    return between / (len(sizes) - 1) / max((ranks @ ranks - between) / (len(unit) - len(sizes)), 1e-12)
