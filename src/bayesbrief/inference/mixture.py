"""The proposal: a mixture of multivariate Student-t distributions, drawn at scrambled Sobol points."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Self

import numpy as np
from scipy import special
from scipy.stats import qmc

from bayesbrief.inference.weights import log_sum_exp

WIDE_SHARE = 0.06  # of each component goes to a wider, heavier-tailed copy, which keeps the weights bounded
WIDE_FACTOR, WIDE_FREEDOM = 1.5, 2
SMALLEST_SHARE = 0.02


@dataclass(frozen=True)
class Mixture:
    shares: np.ndarray  # components
    centres: np.ndarray  # components x dimension
    shapes: np.ndarray  # components x dimension x dimension

    @property
    def dimension(self) -> int:
        return self.centres.shape[1]

    def draw(self, size: int, seed: int, stream: int = 0) -> np.ndarray:
        """The first `size` points of a scrambled sequence. Streams are independent of each other."""
        choice, narrow, wide = _standard_points(self.dimension, size, seed, stream)
        edges = np.cumsum(np.outer(self._shares, [1 - WIDE_SHARE, WIDE_SHARE]))
        component, is_wide = np.divmod(np.searchsorted(edges[:-1], choice), 2)
        points = np.where(is_wide[:, None], WIDE_FACTOR * wide, narrow)
        for index, (centre, root) in enumerate(zip(self.centres, self._roots, strict=True)):
            points[component == index] = centre + points[component == index] @ root.T
        return points

    def log_density(self, points: np.ndarray) -> np.ndarray:
        return log_sum_exp(self._log_components(self._distances(points)))

    def refit(self, points: np.ndarray, weights: np.ndarray, steps: int = 2) -> Self:
        """Weighted expectation-maximisation steps (Cappé et al. 2008, population Monte Carlo)."""
        freedom, mixture = _degrees_of_freedom(self.dimension), self
        for _ in range(steps):
            distances = mixture._distances(points)
            log_components = mixture._log_components(distances)
            owned = weights * np.exp(log_components - log_sum_exp(log_components)) + 1e-150
            totals = owned.sum(axis=1)
            pulls = owned / totals[:, None] * (freedom + self.dimension) / (freedom + distances)
            centres = pulls @ points / pulls.sum(axis=1)[:, None]
            offsets = points - centres[:, None]
            shapes = (offsets.mT * pulls[:, None]) @ offsets
            # With few effective draws, stay near the old fit rather than collapse onto them.
            effective = totals**2 / np.sum(owned**2, axis=1)
            trust = effective / (effective + 3 * self.dimension)
            mixture = type(self)(
                totals,
                mixture.centres + trust[:, None] * (centres - mixture.centres),
                mixture.shapes + trust[:, None, None] * (shapes - mixture.shapes),
            )
        return mixture

    def with_component_at(self, point: np.ndarray) -> Self:
        """Cover a neglected region with a copy of the component nearest to it."""
        nearest = self._log_components(self._distances(point[None])).argmax()
        return type(self)(
            np.append(self._shares, 0.1),
            np.vstack([self.centres, point]),
            np.vstack([self.shapes, self.shapes[[nearest]]]),
        )

    @cached_property
    def _shares(self) -> np.ndarray:
        floored = np.maximum(self.shares / self.shares.sum(), SMALLEST_SHARE)
        return floored / floored.sum()

    @cached_property
    def _roots(self) -> np.ndarray:
        return np.linalg.cholesky(self.shapes * (1 + 1e-12 * np.eye(self.dimension)))

    def _distances(self, points: np.ndarray) -> np.ndarray:
        whitened = (points - self.centres[:, None]) @ np.linalg.inv(self._roots).mT
        return np.einsum("cnd,cnd->cn", whitened, whitened)

    def _log_components(self, distances: np.ndarray) -> np.ndarray:
        narrow = np.log(1 - WIDE_SHARE) + _log_t(distances, self.dimension, _degrees_of_freedom(self.dimension), 1)
        wide = np.log(WIDE_SHARE) + _log_t(distances, self.dimension, WIDE_FREEDOM, WIDE_FACTOR)
        log_roots = np.log(np.diagonal(self._roots, axis1=1, axis2=2)).sum(axis=1)
        return (np.log(self._shares) - log_roots)[:, None] + np.logaddexp(narrow, wide)


def _log_t(distances: np.ndarray, dimension: int, freedom: float, scale: float) -> np.ndarray:
    power, spread = (freedom + dimension) / 2, freedom * scale**2
    constant = special.gammaln(power) - special.gammaln(freedom / 2) - dimension / 2 * np.log(spread * np.pi)
    return constant - power * np.log(1 + distances / spread)


def _degrees_of_freedom(dimension: int) -> int:
    """Heavy tails are safe in few dimensions and wasteful in many."""
    return 2 + 2 * dimension


@lru_cache(maxsize=128)
def _standard_points(dimension: int, size: int, seed: int, stream: int) -> tuple[np.ndarray, ...]:
    """Per draw: a uniform number to choose the component, and standard t points for the narrow and wide copies."""
    # Sobol's first coordinates are the most even, so they go to what shapes the first parameter's tails.
    uniform = sobol(dimension + 2, size, seed, stream)
    normal = special.ndtri(np.delete(uniform, [1, 2], axis=1))
    halves = _degrees_of_freedom(dimension) / 2, WIDE_FREEDOM / 2
    return uniform[:, 2], *(normal / np.sqrt(special.gammaincinv(half, uniform[:, 1:2]) / half) for half in halves)


def sobol(dimension: int, size: int, seed: int, stream: int = 0) -> np.ndarray:
    return qmc.Sobol(dimension, rng=np.random.default_rng([seed, stream])).random(size).clip(1e-12, 1 - 1e-12)
