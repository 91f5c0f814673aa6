"""Intervals that owe nothing to the models, to check the HDI against."""

import numpy as np
from scipy import stats

from bayesbrief.data.observations import Observations
from bayesbrief.data.tally import Tally

FEW_EVENTS = 30
FEW_NON_ZERO = 5
FEW_FOR_MEDIANS = 15
UNBOUNDED = (-1e300, 1e300)


def prior_free_interval(sample: Observations) -> tuple[float, float] | None:
    """Newcombe's (1998) 95% interval for a difference of rates. None where there are events enough.

    With few, the prior narrows the HDI, which must not pass for equivalence.
    """
    tallies = sample.tallies if sample.kind == "continuous" else sample.observed
    events = min(tally.n - tally.counts.max() for tally in tallies)
    if sample.kind == "continuous":  # a few amounts among zeros say nothing of how large the next could be
        return UNBOUNDED if not sample.heavy_tails and events < FEW_NON_ZERO else None
    if sample.x is not None or events >= FEW_EVENTS:
        return None
    ends = [_wilson(tally) if sample.kind == "binary" else _exact_poisson(tally) for tally in tallies]
    if len(ends) == 1:
        return ends[0][0] - sample.target, ends[0][1] - sample.target
    (first, second), ((low1, high1), (low2, high2)) = (tally.mean for tally in tallies), ends
    below, above = np.hypot(second - low2, high1 - first), np.hypot(high2 - second, first - low1)
    return second - first - below, second - first + above


def median_interval(sample: Observations) -> tuple[float, float] | None:
    """A generous range for the difference of medians, from order statistics. None on a grid or for few rows."""
    if sample.step or sample.sizes.min() < FEW_FOR_MEDIANS:
        return None
    ends = [tally.quantile(0.5 + np.array([-1.3, 1.3]) / np.sqrt(tally.n)) for tally in sample.tallies]
    baseline = ends[0] if sample.design == "groups" else np.full(2, sample.target)
    return ends[-1][0] - baseline[1], ends[-1][1] - baseline[0]


def _wilson(tally: Tally) -> tuple[float, float]:
    return stats.binomtest(round(tally.mean * tally.n), round(tally.n)).proportion_ci(method="wilson")


def _exact_poisson(tally: Tally) -> tuple[float, float]:
    events = round(tally.mean * tally.n)
    return stats.gamma.ppf(0.025, events) / tally.n if events else 0.0, stats.gamma.ppf(0.975, events + 1) / tally.n
