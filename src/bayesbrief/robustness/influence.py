"""The evidence without the observations that push the estimate furthest from zero."""

from collections.abc import Callable

import numpy as np

from bayesbrief.evidence.comparison import Comparison
from bayesbrief.inference.engine import Engine
from bayesbrief.inference.weights import normalised
from bayesbrief.records import Record
from bayesbrief.robustness.refit import refit

LEFT_OUT = (1, 3)
DRAWS = 512
FEWEST_KEPT = 0.8


def without_influential(comparison: Comparison, locate: Callable[[int], str], engine: Engine) -> list[Record]:
    sample, positions = comparison.sample, most_influential(comparison, max(LEFT_OUT))
    variants = []
    for count in LEFT_OUT:
        if count > 1 and count > (1 - FEWEST_KEPT) * sample.weight.sum():
            break
        if evidence := refit(sample.without_one_each(positions[:count]), comparison.analysis, engine):
            rows = list(dict.fromkeys(locate(sample.row[position]) for position in positions[:count]))
            variants.append({"change": "without_rows", "count": count, "rows": rows, "evidence": evidence})
    return variants


def most_influential(comparison: Comparison, count: int) -> list[int]:
    """Leaving a row out moves a posterior mean by about minus its covariance with that row's log-likelihood."""
    member, models, sample = comparison.estimating.best, comparison.estimating.models, comparison.sample
    target = member.candidate.target
    points, log_weights = member.fit.leading(DRAWS)
    weights, difference = normalised(log_weights), models.units.difference(target.quantities(points))
    matters = weights > 1e-9 * weights.max()
    points, weights, difference = points[matters], weights[matters], difference[matters]
    centre = weights @ difference
    deviations, pull, done = np.sign(centre) * weights * (difference - centre), np.zeros(len(target.weights)), 0
    for _, pointwise in target.batches(points):
        pull += deviations[done : done + len(pointwise)] @ pointwise
        done += len(pointwise)

    cells = np.argsort(np.where(target.weights > 0, -pull, np.inf))[:count]
    remaining, positions = sample.weight.copy(), []
    for cell in np.repeat(cells, np.ceil(target.weights[cells]).clip(max=count).astype(int))[:count]:
        distance = np.abs(sample.y - models.y[cell]) / (sample.robust_sd or 1)
        if sample.x is not None and models.x is not None:
            distance += np.abs(sample.x - models.x[cell]) / sample.x.std()
        positions.append(int(np.where((sample.group == models.group[cell]) & (remaining > 0), distance, np.inf).argmin()))
        remaining[positions[-1]] -= 1
    return positions
