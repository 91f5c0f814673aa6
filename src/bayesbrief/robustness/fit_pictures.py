"""A model's fit, cut down to what the report draws."""

import numpy as np

from bayesbrief.data.binned import bin_means
from bayesbrief.data.tally import Tally
from bayesbrief.results.choice import Histogram
from bayesbrief.results.residuals import Scatter

MOST_POINTS, MOST_CURVE_POINTS = 300, 120
BARS, MOST_WHOLE_BARS = 14, 25
SMOOTHING = 0.03  # of the range


def scatter(x: np.ndarray, y: np.ndarray, weights: np.ndarray, shows_points: bool = True) -> Scatter:
    """Of a large sample, evenly spaced observations."""
    order, count = np.argsort(x, kind="stable"), int(min(weights.sum(), MOST_POINTS)) if shows_points else 0
    chosen = np.unique(order[np.searchsorted(np.cumsum(weights[order]), np.linspace(0.5, weights.sum() - 0.5, count))])
    return Scatter(points=np.column_stack([x, y])[chosen].tolist(), bins=bin_means(x, y, weights).tolist())


def curve(x: np.ndarray, expected: np.ndarray, simulated: np.ndarray) -> list[list[float]]:
    """Rows of x, the prediction, and the ends of the central 90% of new observations."""
    values, firsts = np.unique(x, return_index=True)
    spaced = np.searchsorted(values, np.linspace(values[0], values[-1], MOST_CURVE_POINTS))
    cells = firsts[np.unique(spaced.clip(max=len(values) - 1))]
    reach = np.quantile(simulated[:, cells], [0.05, 0.95], axis=0) - expected[cells]
    # Neighbours share the noise of the simulation, which would otherwise fray the band.
    nearness = np.exp(-0.5 * (np.subtract.outer(x[cells], x[cells]) / (SMOOTHING * np.ptp(x) or 1)) ** 2)
    band = expected[cells] + reach @ nearness / nearness.sum(axis=0)
    return np.column_stack([x[cells], expected[cells], *band]).tolist()


def histogram(y: np.ndarray, simulated: np.ndarray, weights: np.ndarray) -> Histogram:
    """The outer bars take in all that lies beyond them."""
    edges = _edges(Tally.of(y, weights))

    def shares(values: np.ndarray) -> list[float]:
        bars = np.searchsorted(edges[1:-1], values, side="right").ravel()
        totals = np.bincount(bars, np.broadcast_to(weights, values.shape).ravel(), len(edges) - 1)
        return (totals / totals.sum()).tolist()

    return Histogram(edges=edges.tolist(), observed=shares(y), simulated=shares(simulated))


def _edges(tally: Tally) -> np.ndarray:
    """Round numbers, so that none is an observation."""
    low, high = tally.quantile(np.array([0.005, 0.995]))
    if low == high:
        low, high = tally.values[[0, -1]]
    is_whole = not (tally.values % 1).any()
    if is_whole and high - low < MOST_WHOLE_BARS:
        return np.arange(np.floor(low), np.ceil(high) + 2) - 0.5
    least = (high - low) / BARS or 1 / BARS
    steps = 10 ** np.floor(np.log10(least)) * np.array([1, 2, 5, 10])
    step = steps[steps >= least][0]
    first = 0 if 0 <= tally.values[0] <= low < step else np.floor(low / step) - 1
    return step * np.arange(first, np.floor(high / step) + 3)
