"""A one-dimensional posterior, small enough to store, from which any interval or probability follows."""

from dataclasses import dataclass
from functools import cache, cached_property
from statistics import NormalDist
from typing import Self

import numpy as np

from bayesbrief.results.fit import StoredPosterior
from bayesbrief.results.models import Curve

# Quantiles are kept at evenly spaced Normal scores, on which scale they form a nearly straight line.
NEAR_ZERO = 0.005  # a level that is so likely to be 0 or less leaves ratios to it unbounded
SCORES = np.linspace(-4, 4, 321)
PROBABILITIES = np.array([NormalDist().cdf(score) for score in SCORES])
BANDWIDTH, MOST_SMOOTHING = 0.5, 0.1  # in scores, and in posterior SDs


@dataclass(frozen=True)
class Posterior:
    values: np.ndarray  # quantiles at PROBABILITIES or, with `masses`, the possible values
    masses: np.ndarray | None = None

    @classmethod
    def of(cls, draws: np.ndarray, weights: np.ndarray, is_discrete: bool = False) -> Self:
        weights = weights / weights.sum()
        if is_discrete:
            values, position = np.unique(draws.round(12), return_inverse=True)
            return cls(values, np.bincount(position, weights))
        order = np.argsort(draws)
        order = order[(weights[order] > 0) & np.isfinite(draws[order])]
        return cls(np.interp(PROBABILITIES, np.cumsum(weights[order]) - weights[order] / 2, draws[order]))

    @classmethod
    def from_stored(cls, stored: StoredPosterior) -> Self:
        return cls(np.array(stored.values), None if stored.masses is None else np.array(stored.masses))

    def stored(self) -> StoredPosterior:
        return StoredPosterior(
            values=self.values.tolist(), masses=None if self.masses is None else self.masses.tolist()
        )

    def quantile(self, probability: float) -> float:
        if self.masses is not None:
            return float(self.values.take(np.searchsorted(np.cumsum(self.masses), probability), mode="clip"))
        return float(np.interp(probability, PROBABILITIES, self.values))

    @property
    def median(self) -> float:
        return self.quantile(0.5)

    @property
    def normal_sd(self) -> float:
        """Of the Normal distribution with the same central 90%; finite however heavy the tails."""
        return (self.quantile(0.95) - self.quantile(0.05)) / (2 * NormalDist().inv_cdf(0.95))

    def p_below(self, value: float) -> float:
        if self.masses is not None:
            return float(self.masses[self.values < value - 1e-12].sum())
        return NormalDist().cdf(np.interp(value, self.values, SCORES, left=-np.inf, right=np.inf))

    def p_above(self, value: float) -> float:
        if self.masses is not None:
            return float(self.masses[self.values > value + 1e-12].sum())
        return 1 - self.p_below(value)

    def hdi(self, mass: float) -> tuple[float, float]:
        """The shortest interval that holds `mass`."""
        if self.masses is not None:
            cumulative = np.cumsum(self.masses)
            lasts = np.searchsorted(cumulative, cumulative - self.masses + mass - 1e-12)
            firsts = np.flatnonzero(lasts < len(cumulative))
            best = firsts[
                np.argmin((self.values[lasts[firsts]] - self.values[firsts]).round(9) - 1e-10 * self.masses[firsts])
            ]
            return float(self.values[best]), float(self.values[lasts[best]])
        # The width is flat around its minimum, so noise in raw quantiles would move the ends far.
        tails = np.linspace(0, 1 - mass, 401)[:, None] + [0, mass]
        reach = MOST_SMOOTHING * self.normal_sd  # a larger change would be real structure, such as a second mode
        ends = np.interp(tails, PROBABILITIES, self._smooth.clip(self.values - reach, self.values + reach))
        low, high = ends[np.diff(ends).argmin()]
        return float(low), float(high)

    def curve(self) -> Curve:
        """Points to draw: densities or, for a discrete posterior, probabilities."""
        if self.masses is not None:
            return Curve(x=self.values.tolist(), height=self.masses.tolist(), is_discrete=True)
        inner = np.flatnonzero(np.abs(SCORES) <= 3.3)[::2]
        # Smoothing can overshoot at a gap between modes; the raw quantiles' wider slope then takes over.
        slope = np.maximum(np.gradient(self._smooth), np.convolve(np.gradient(self.values), np.ones(21) / 42, "same"))
        height = np.gradient(PROBABILITIES) / slope.clip(1e-300)
        x = np.maximum.accumulate(self._smooth)
        return Curve(x=x[inner].tolist(), height=height[inner].tolist(), is_discrete=False)

    @cached_property
    def _smooth(self) -> np.ndarray:
        return self.median + _smoother() @ (self.values - self.median)


@cache
def _smoother() -> np.ndarray:
    """Local cubic regression of the quantiles on their scores, trusting the noisy far tails less."""
    offsets = SCORES - SCORES[:, None]
    powers = offsets[..., None] ** np.arange(4)
    weighted = powers * np.exp(-0.5 * (offsets / BANDWIDTH) ** 2 - 0.3 * SCORES**2)[..., None]
    return np.linalg.solve(weighted.mT @ powers, weighted.mT)[:, 0]
