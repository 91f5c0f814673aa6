"""Intervals that owe nothing to the models, to check the HDI against."""

from collections.abc import Callable

import numpy as np
from scipy import stats

from bayesbrief.data.observations import Observations
from bayesbrief.data.tally import Tally
from bayesbrief.results.base import Interval

FEW_EVENTS = 30
FEW_FOR_MEDIANS = 15


def newcombe_interval(sample: Observations, target: float, interval_of: Callable[[Tally], Interval]) -> Interval | None:
    """Newcombe's (1998) 95% interval for a difference of rates. None where there are events enough."""
    tallies = sample.observed
    if sample.x is not None or min(tally.n - tally.counts.max() for tally in tallies) >= FEW_EVENTS:
        return None
    return difference_interval([tally.mean for tally in tallies], list(map(interval_of, tallies)), target)


def difference_interval(rates: list[float], ends: list[Interval], target: float) -> Interval:
    """From each rate's own interval. A single rate is measured from the target."""
    if len(ends) == 1:
        return ends[0][0] - target, ends[0][1] - target
    (first, second), ((low1, high1), (low2, high2)) = rates, ends
    below, above = np.hypot(second - low2, high1 - first), np.hypot(high2 - second, first - low1)
    return second - first - below, second - first + above


def median_interval(sample: Observations, target: float) -> Interval | None:
    """A generous range for the difference of medians, from order statistics. None for few rows."""
    if sample.sizes.min() < FEW_FOR_MEDIANS:
        return None
    ends = [tally.quantile(0.5 + np.array([-1.3, 1.3]) / np.sqrt(tally.n)) for tally in sample.tallies]
    baseline = ends[0] if sample.has_groups else np.full(2, target)
    return ends[-1][0] - baseline[1], ends[-1][1] - baseline[0]


def wilson_interval(tally: Tally) -> Interval:
    return stats.binomtest(round(tally.mean * tally.n), round(tally.n)).proportion_ci(method="wilson")


def garwood_interval(tally: Tally) -> Interval:
    return poisson_interval(round(tally.mean * tally.n), tally.n)


def poisson_interval(events: float, exposure: float) -> Interval:
    """Garwood's exact interval for a rate."""
    low = stats.gamma.ppf(0.025, events) if events else 0.0
    return low / exposure, stats.gamma.ppf(0.975, events + 1) / exposure
