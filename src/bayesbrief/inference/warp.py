"""Coordinates in which a posterior with many skewed directions is nearly Normal.

A little skew in each of thirty spreads is enough to defeat a symmetric proposal. Each direction gets the Box-Cox
power that removes its third derivative at the mode; for a variance, that is Wilson and Hilferty's cube root.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from bayesbrief.inference.modes import LogDensity, Mode

STENCIL = np.array([-2, -1, 0, 1, 2]) * 0.3  # in conditional SDs
SECOND, THIRD = np.array([0, 1, -2, 1, 0]) / 0.3**2, np.array([-1, 2, 0, -2, 1]) / (2 * 0.3**3)
LEAST_POWER, MOST_POWER = 1e-6, 0.35  # per SD; a greater one would leave a tail to too few draws


@dataclass(frozen=True)
class Warp:
    centre: np.ndarray
    directions: np.ndarray  # one in each row, a conditional SD long
    powers: np.ndarray

    @classmethod
    def at(cls, mode: Mode, directions: np.ndarray, log_density: LogDensity) -> Self:
        """`directions` are those along which the posterior is nearest to independent."""
        precisions = np.vecdot(directions, np.linalg.solve(mode.covariance, directions.T).T)
        directions = directions / np.sqrt(precisions)[:, None]
        points = mode.centre + STENCIL[:, None, None] * directions
        heights = log_density(points.reshape(-1, len(directions))).reshape(len(STENCIL), -1)
        powers = np.nan_to_num((THIRD @ heights) / (-3 * SECOND @ heights)).clip(-MOST_POWER, MOST_POWER)
        return cls(mode.centre, directions, np.where(np.abs(powers) < LEAST_POWER, LEAST_POWER, powers))

    def of_mode(self, mode: Mode) -> Mode:
        """The same mode in these coordinates. The Jacobian moves it by about the powers."""
        inverse = np.linalg.inv(self.directions)
        covariance = inverse.T @ mode.covariance @ inverse
        return Mode(covariance @ self.powers, covariance, mode.log_mass)

    def unwarped(self, warped: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The points and their log Jacobians. Beyond a power's pole there is no point, and so no density."""
        is_beyond = (self.powers * warped >= 1).any(axis=1)
        log_slopes = -np.log1p(-self.powers * np.where(is_beyond[:, None], 0, warped))
        log_jacobians = log_slopes.sum(axis=1) + np.linalg.slogdet(self.directions)[1]
        return self.centre + log_slopes / self.powers @ self.directions, np.where(is_beyond, -np.inf, log_jacobians)
