"""The observations in brief, for the report's tables and its picture of the data."""

import numpy as np

from bayesbrief.data.observations import Observations
from bayesbrief.data.tally import Tally
from bayesbrief.results.data import Dots, GroupSummary

MOST_DOTS = 150


def describe_groups(sample: Observations) -> list[GroupSummary]:
    return [
        GroupSummary(
            label=label,
            n=round(tally.n),
            mean=tally.mean,
            sd=tally.sd,
            median=tally.median,
            min=tally.values[0],
            max=tally.values[-1],
            share_non_zero=1 - tally.share_at(0),
        )
        for label, tally in zip(sample.labels, sample.observed, strict=True)
    ]


def dots(sample: Observations) -> Dots:
    """Every value of a small sample; evenly spaced ones of a large sample."""
    groups = [_evenly_spaced(tally) for tally in sample.observed]
    first = sample.x if sample.x is not None else sample.before
    if first is None:
        return Dots(groups=groups, pairs=None)
    second = sample.y if sample.before is None else sample.before + sample.y
    order = np.lexsort((second, first))
    chosen = order[np.linspace(0, len(order) - 1, min(len(order), 2 * MOST_DOTS)).round().astype(int)]
    return Dots(groups=groups, pairs=np.column_stack([first[chosen], second[chosen]]).tolist())


def _evenly_spaced(tally: Tally) -> list[float]:
    count = min(round(tally.n), MOST_DOTS)
    ranks = (np.arange(count) + 0.5) / count * tally.n
    return tally.values[np.searchsorted(np.cumsum(tally.counts), ranks)].tolist()
