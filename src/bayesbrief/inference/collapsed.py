"""Importance sampling for a regression with many coefficients, which are drawn given the other parameters.

Given the spreads and the widths of their priors, the coefficients are Normal: exactly under a Normal likelihood, and
nearly under a Student-t. So only the few other parameters need a fitted proposal (Casella and Robert 1996). A spherical
Cauchy prior is a Normal whose variance is one more such parameter. The weights come from the model's own density.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import special

from bayesbrief.inference.fit import Fit
from bayesbrief.inference.importance import Effort, sample_importance
from bayesbrief.inference.modes import find_modes
from bayesbrief.inference.quadratic import Quadratic
from bayesbrief.inference.target import Regression, Target
from bayesbrief.inference.warp import Warp

NEWTON_STEPS = 3
SPREAD_RANGE = (1e-8, 1e8)
FREEDOM_PER_COEFFICIENT = 6  # of the Student-t that the coefficients are drawn from, unless they are exactly Normal
BATCH, FEW_OUTER = 128, 8


def sample_collapsed(target: Target, effort: Effort, seed: int) -> Fit | None:
    """None if no mode is found."""
    assert target.regression
    sampler = _Sampler(target, target.regression, target.starts[np.argmax(target.log_density(target.starts))])
    start = sampler.start
    for _ in range(2 if sampler.has_tails and len(start) <= FEW_OUTER else 1):
        if not (modes := find_modes(sampler.log_density, start[None], 1 / np.sqrt(1 + target.weights.sum()))):
            return None
        start = modes[0].centre
        for _ in range(NEWTON_STEPS if sampler.has_tails else 0):
            sampler = replace(sampler, near=sampler.completed(start[None])[0][0])
    rng = np.random.default_rng(seed)
    drawn: dict[bytes, np.ndarray] = {}
    warp = Warp.at(modes[0], sampler.directions, sampler.log_density) if len(start) > FEW_OUTER else None

    def log_density(proposed: np.ndarray) -> np.ndarray:
        outer, log_jacobian = warp.unwarped(proposed) if warp else (proposed, 0)
        points, log_ratio = sampler.completed(outer, rng)
        drawn.update(zip(map(np.ndarray.tobytes, proposed), points, strict=True))
        return _finite(target.log_density(points) + log_ratio + log_jacobian)

    fit = sample_importance(log_density, [warp.of_mode(modes[0])] if warp else modes, effort, seed)
    return replace(fit, points=np.array([drawn[each.tobytes()] for each in fit.points]))


@dataclass(frozen=True, eq=False)
class _Sampler:
    """An outer point holds the model's other parameters, then the log variance of each Cauchy prior that is inner."""

    target: Target
    regression: Regression
    near: np.ndarray  # a whole point, at which a Student-t likelihood is approximated

    @property
    def has_tails(self) -> bool:
        return "nu" in self.target.function.reported

    @cached_property
    def _inner(self) -> dict[str, slice]:
        """By variable, its columns in a whole point. A single effect stays outside, where draws are most even."""
        columns = {
            name: self.target.function.parameters[name].columns
            for name in self.regression.variables
            if name in self.target.function.parameters
        }
        return {name: own for name, own in columns.items() if name != "effect" or own.stop - own.start > 1}

    @cached_property
    def _inner_columns(self) -> np.ndarray:
        return np.r_[*self._inner.values()]

    @cached_property
    def _outer_columns(self) -> np.ndarray:
        return np.setdiff1d(np.arange(self.target.function.dimension), self._inner_columns)

    @cached_property
    def _mixed(self) -> list[str]:
        return [name for name in self._inner if name in self.regression.cauchy_widths(self.target.data)]

    @property
    def start(self) -> np.ndarray:
        widths, spread = self.regression.cauchy_widths(self.target.data), self._spread(self._drawn(self.near[None]))[0]
        variances = [np.mean(self.near[self._inner[name]] ** 2) / (widths[name] * spread) ** 2 for name in self._mixed]
        return np.append(self.near[self._outer_columns], np.log(np.clip(variances, 1e-4, None)))

    @property
    def directions(self) -> np.ndarray:
        """The outer axes, except that each group's spread gets one of its own."""
        axes, parameters = np.eye(len(self.start)), self.target.function.parameters
        if "log_scale_ratio" in parameters:
            whole = np.r_[parameters["log_scale"].columns, parameters["log_scale_ratio"].columns]
            own, contrasts = np.searchsorted(self._outer_columns, whole), self.target.data["spread_contrasts"]
            axes[np.array(own)[:, None], own] = np.linalg.inv(np.column_stack([np.ones(len(contrasts)), contrasts])).T
        return axes

    def log_density(self, outer: np.ndarray) -> np.ndarray:
        """With the coefficients integrated out by Laplace's method."""
        points, log_ratio = self.completed(outer)
        return _finite(self.target.log_density(points) + log_ratio)

    def completed(self, outer: np.ndarray, rng: np.random.Generator | None = None) -> tuple[np.ndarray, np.ndarray]:
        """Whole points, and what their weights need beside the model's density. Without `rng`, the centres."""
        found = [self._completed(outer[first : first + BATCH], rng) for first in range(0, len(outer), BATCH)]
        return np.vstack([points for points, _ in found]), np.concatenate([log_ratio for _, log_ratio in found])

    def _completed(self, outer: np.ndarray, rng: np.random.Generator | None) -> tuple[np.ndarray, np.ndarray]:
        points, size = np.zeros((len(outer), self.target.function.dimension)), len(self._inner_columns)
        points[:, self._outer_columns], log_variances = np.split(outer, [len(self._outer_columns)], axis=1)
        drawn, inner = self._drawn(points), self._inner_columns
        spread, widths = self._spread(drawn), self.regression.cauchy_widths(self.target.data)
        variances = drawn["spread"].clip(*SPREAD_RANGE) ** 2 + self.target.data.get("step", 0) ** 2 / 12
        precisions, gradients = self._quadratic.given(variances, drawn.get("nu"))

        prior = np.zeros(points.shape)
        for name, log_variance in zip(self._mixed, log_variances.T, strict=True):
            prior[:, self._inner[name]] = (np.exp(-log_variance) / (widths[name] * spread) ** 2).clip(1e-12, 1e12)[
                :, None
            ]
        matrix = (precisions @ self._inner_grams).reshape(-1, size, size)
        diagonal = np.einsum("nii->ni", matrix)
        diagonal += prior[:, inner] + 1e-10 * diagonal.max(axis=1, keepdims=True)
        # The gradient where the inner coefficients are 0. An outer effect is the first parameter.
        grams = self._quadratic.grams[:, inner]
        pulls = gradients[:, inner] + precisions @ (grams @ self.near) - (precisions @ grams[..., 0]) * points[:, :1]

        root = np.linalg.cholesky(matrix)
        scores, log_proposal = self._scores(len(outer), size, rng)
        points[:, self._inner_columns] = _solved(root, pulls, scores)
        log_ratio = -log_proposal - np.log(np.einsum("nii->ni", root)).sum(axis=1)
        for name, log_variance in zip(self._mixed, log_variances.T, strict=True):
            relative = points[:, self._inner[name]] / (widths[name] * spread)[:, None]
            shape, rate = (relative.shape[1] + 1) / 2, (1 + np.sum(relative**2, axis=1)) / 2
            log_ratio += shape * (np.log(rate) - log_variance) - rate * np.exp(-log_variance) - special.gammaln(shape)
        return points, log_ratio

    def _spread(self, drawn: dict[str, np.ndarray]) -> np.ndarray:
        """That the priors are measured in."""
        return np.sqrt(np.mean(drawn["spread"].clip(*SPREAD_RANGE) ** 2, axis=1))

    def _drawn(self, points: np.ndarray) -> dict[str, np.ndarray]:
        return self.target.function.quantities(points, self.target.data)

    def _scores(self, count: int, size: int, rng: np.random.Generator | None) -> tuple[np.ndarray, np.ndarray]:
        scores = rng.standard_normal((count, size)) if rng else np.zeros((count, size))
        if not (rng and (self.has_tails or "step" in self.target.data)):
            return scores, -(np.sum(scores**2, axis=1) + size * np.log(2 * np.pi)) / 2
        freedom = FREEDOM_PER_COEFFICIENT * size
        scores /= np.sqrt(rng.chisquare(freedom, (count, 1)) / freedom)
        power = (freedom + size) / 2
        constant = special.gammaln(power) - special.gammaln(freedom / 2) - size / 2 * np.log(freedom * np.pi)
        return scores, constant - power * np.log1p(np.sum(scores**2, axis=1) / freedom)

    @cached_property
    def _quadratic(self) -> Quadratic:
        return Quadratic.at(self.target, self.near)

    @cached_property
    def _inner_grams(self) -> np.ndarray:
        inner = self._inner_columns
        return self._quadratic.grams[:, inner[:, None], inner].reshape(len(self.regression.rows), -1)


def _solved(root: np.ndarray, pulls: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """The mean plus correlated noise. Substitution over all draws at once is far quicker than LAPACK draw by draw."""
    values = pulls.copy()
    for row in range(root.shape[1]):
        values[:, row] = (values[:, row] - np.vecdot(root[:, row, :row], values[:, :row])) / root[:, row, row]
    values += scores
    for row in reversed(range(root.shape[1])):
        values[:, row] /= root[:, row, row]
        values[:, :row] -= root[:, row, :row] * values[:, row, None]
    return values


def _finite(log_densities: np.ndarray) -> np.ndarray:
    return np.where(np.isfinite(log_densities), log_densities, -np.inf)
