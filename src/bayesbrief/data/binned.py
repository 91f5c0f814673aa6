"""Summaries that picture the data without any single observation."""

import numpy as np

from bayesbrief.data.observations import Observations
from bayesbrief.data.tally import Tally
from bayesbrief.results.data import Binned

FEWEST_FOR_QUANTILES, FEWEST_IN_BIN, MOST_BINS = 10, 5, 10


def binned(sample: Observations) -> Binned:
    if sample.x is None:
        return Binned(boxes=[_quartiles(tally) for tally in sample.observed], bins=None)
    return Binned(boxes=None, bins=bin_means(sample.x, sample.y, sample.weight).tolist())


def _quartiles(tally: Tally) -> list[float] | None:
    """Each is averaged with the values on either side, so that it is nobody's own."""
    if tally.n < FEWEST_FOR_QUANTILES:
        return None
    return [tally.quantile(quartile + np.array([-1, 0, 1]) / tally.n).mean() for quartile in (0.25, 0.75)]


def bin_means(x: np.ndarray, y: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """The means of x and y in bins of about equal weight. Rows with the same x stay together."""
    xs = Tally.of(x, weight)
    count = np.clip(xs.n // FEWEST_IN_BIN, 1, MOST_BINS)
    bin_of_value = ((np.cumsum(xs.counts) - xs.counts / 2) / xs.n * count).astype(int)
    bins = bin_of_value[np.searchsorted(xs.values, x)]
    sizes = np.bincount(bins, weight)
    sums = np.column_stack([np.bincount(bins, weight * values) for values in (x, y)])
    is_shown = sizes >= min(FEWEST_IN_BIN - 2, sizes.max())  # ties can leave a bin short
    return sums[is_shown] / sizes[is_shown, None]
