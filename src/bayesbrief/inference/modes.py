"""Posterior modes, by Newton's method from all starts at once.

SciPy's optimisers call the density once per point and start. A call costs a millisecond whatever
its size, so here each step evaluates every start's finite differences in one call.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

type LogDensity = Callable[[np.ndarray], np.ndarray]

DIFFERENCE_STEP = 0.05  # in posterior standard deviations
STEP_LENGTHS = np.array([0, 1 / 512, 1 / 64, 1 / 16, 1 / 4, 1 / 2, 1, 2, 4, 16])
MOST_STEPS, MOST_ROUGH_STEPS = 80, 25
MANY_PARAMETERS = 24
NEGLIGIBLE_LOG_MASS = 14


@dataclass(frozen=True)
class Mode:
    centre: np.ndarray
    covariance: np.ndarray
    log_mass: float  # Laplace's approximation, up to a constant


def find_modes(log_density: LogDensity, starts: np.ndarray, first_scale: float) -> list[Mode]:
    """Distinct modes, heaviest first. `first_scale` is a guess at the posterior standard deviation."""
    points = starts
    # Each start works in coordinates whitened by its last Hessian, so step sizes suit any posterior.
    axes = np.tile(first_scale * np.eye(starts.shape[1]), (len(starts), 1, 1))
    modes: list[Mode] = []
    is_rough = starts.shape[1] >= MANY_PARAMETERS  # the Hessian's diagonal then does until the mode is near
    for step in range(MOST_STEPS):
        height, gradient, hessian = _derivatives(log_density, points, axes, is_rough)
        usable = np.isfinite(hessian).all(axis=(1, 2))
        curvature, directions = np.linalg.eigh(-np.where(usable[:, None, None], hessian, -100 * np.eye(len(axes[0]))))
        rescale = directions.mT / np.sqrt(np.abs(curvature).clip(1e-2, 1e6))[:, :, None]
        axes = rescale @ axes
        gradient = np.matvec(rescale, np.where(usable[:, None], gradient, 0))
        arrived = usable & (np.sum(gradient**2, axis=1) < 0.1) & (np.abs(np.log(curvature.clip(1e-9))) < 2).all(axis=1)
        if is_rough:
            is_rough, arrived = step < MOST_ROUGH_STEPS and not arrived[np.argmax(height)], np.zeros_like(arrived)

        inverses = np.linalg.inv(axes)
        moving: list[int] = []
        for i in np.argsort(-height)[: np.isfinite(height).sum()]:
            others = [mode.centre for mode in modes] + [points[j] for j in moving]
            if others and (np.sum(((others - points[i]) @ inverses[i]) ** 2, axis=1) < 1).any():
                continue
            if arrived[i] or step == MOST_STEPS - 1:
                modes.append(Mode(points[i], axes[i].T @ axes[i], height[i] + np.linalg.slogdet(axes[i])[1]))
            else:
                moving.append(i)
        if not moving:
            break
        axes = axes[moving]
        trials = points[moving, None] + STEP_LENGTHS[:, None] * np.vecmat(gradient[moving], axes)[:, None]
        points = trials[np.arange(len(moving)), _evaluate(log_density, trials).argmax(axis=1)]

    modes.sort(key=lambda mode: -mode.log_mass)
    return [mode for mode in modes if mode.log_mass > modes[0].log_mass - NEGLIGIBLE_LOG_MASS]


def _derivatives(
    log_density: LogDensity, points: np.ndarray, axes: np.ndarray, only_diagonal: bool
) -> tuple[np.ndarray, ...]:
    """Height, gradient and Hessian by central differences along each start's `axes`."""
    dimension = points.shape[1]
    unit, (rows, columns) = np.eye(dimension), np.triu_indices(dimension, dimension if only_diagonal else 1)
    forward = np.vstack([unit, unit[rows] + unit[columns]]) * DIFFERENCE_STEP
    values = _evaluate(log_density, points[:, None] + np.vstack([np.zeros(dimension), forward, -forward]) @ axes)
    height, (ahead, behind) = values[:, 0], np.split(values[:, 1:], 2, axis=1)
    with np.errstate(invalid="ignore"):
        second = (ahead + behind - 2 * height[:, None]) / DIFFERENCE_STEP**2
        hessian = second[:, :dimension, None] * unit
        mixed = (second[:, dimension:] - second[:, rows] - second[:, columns]) / 2
        hessian[:, rows, columns] = hessian[:, columns, rows] = mixed
        return height, (ahead - behind)[:, :dimension] / (2 * DIFFERENCE_STEP), hessian


def _evaluate(log_density: LogDensity, points: np.ndarray) -> np.ndarray:
    return log_density(points.reshape(-1, points.shape[-1])).reshape(points.shape[:-1])
