"""Choosing the engine: a closed form, else importance sampling, else NUTS."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np

from bayesbrief.errors import InputError
from bayesbrief.inference.collapsed import sample_collapsed
from bayesbrief.inference.failure import failure
from bayesbrief.inference.fit import Fit
from bayesbrief.inference.importance import FULL, QUICK, Effort, sample_importance
from bayesbrief.inference.modes import MANY_PARAMETERS, LogDensity, Mode, find_modes
from bayesbrief.inference.nuts import sample_nuts
from bayesbrief.inference.target import Target

MOST_DIMENSIONS = 80  # beyond this, importance weights collapse
MANY_COEFFICIENTS, WIDE_ERROR = 12, 0.01
FEW_CELLS, FEW_OBSERVATIONS = 8, 40  # draws are cheap here, and the long tails need more of them
BRISK_ERROR, MANY_CONTRASTS = 0.007, 10
MANY_CELLS, MANY_CELLS_ERROR = 1000, 0.004  # with this many, draws are dear and the posterior is nearly Normal
WORK, INTEGRATED_ERROR = 8e6, 0.02  # with random effects, draws are dear: their budget, and the error at 1,024 of them


@dataclass(frozen=True)
class Engine:
    seed: int = 1
    nuts: Literal["always", "fallback", "never"] = "fallback"
    effort: Effort = FULL

    @property
    def quick(self) -> Self:
        """For the many refits whose third decimal does not matter."""
        return replace(self, nuts="never", effort=QUICK)

    def for_one_of(self, contrasts: int) -> Self:
        """No table shows a contrast's models, so its Bayes factor need only be within 1%."""
        effort = replace(self.effort, log_ml_error=BRISK_ERROR)
        if contrasts >= MANY_CONTRASTS:
            effort = Effort(min(effort.draws, 2048), effort.most_draws, WIDE_ERROR, 512, 1, QUICK.efficiency, starts=3)
        return replace(self, effort=effort)

    def fit(self, target: Target, needs_nuts: bool = False) -> Fit:
        if target.solve:
            exact = target.solve(target, self.seed)
            return Fit("exact", exact.points, exact.log_weights, exact.log_ml, 0.0, is_discrete=exact.is_discrete)
        is_large = target.function.dimension > MOST_DIMENSIONS and not target.regression
        if self.nuts != "never" and (needs_nuts or is_large):
            return sample_nuts(target, target.starts, self.seed)
        if self.nuts == "always":
            return self.fall_back(target)
        if is_large:
            return _failed(target, "too_many_parameters")
        coefficients = target.regression.coefficients if target.regression else 0
        if coefficients >= MANY_COEFFICIENTS or (coefficients and target.function.dimension >= MANY_PARAMETERS):
            return self._attempt(self._collapsed, target)
        fit = self._attempt(self._adaptive, target)
        if fit.problem and coefficients > 1 and not (second := self._attempt(self._collapsed, target)).problem:
            return second
        return fit

    @staticmethod
    def _attempt(sample: Callable[[Target], Fit | None], target: Target) -> Fit:
        try:
            with np.errstate(all="ignore"):  # a posterior that is out of reach shows up in the checks
                return sample(target) or _failed(target, "collapsed")
        except np.linalg.LinAlgError:
            return _failed(target, "collapsed")

    def _adaptive(self, target: Target) -> Fit:
        effort, starts = self._effort_for(target), target.starts
        if effort.starts and len(starts) > effort.starts:
            starts = starts[np.argsort(-target.log_density(starts))[: effort.starts]]
        modes = _modes(target.log_density, starts, target)
        return sample_importance(target.log_density, modes, effort, self.seed, target.function.plateaus(modes[0]))

    def _collapsed(self, target: Target) -> Fit | None:
        return sample_collapsed(target, self._effort_for(target), self.seed)

    def fall_back(self, target: Target) -> Fit:
        """NUTS, with chains started at every mode found."""
        if target.work and target.weights.max() > 1:  # identical clusters are integrated once, which NUTS cannot copy
            return replace(self, nuts="never", seed=self.seed + 1).fit(target)
        modes = _modes(target.log_density, target.starts, target)
        is_plain = self.nuts == "always" and len(modes) == 1  # a fallback has already proved hard
        starts = np.array([mode.centre for mode in modes])
        return sample_nuts(target, starts, self.seed, modes[0].covariance if is_plain else None)

    def log_mass_on_side(self, target: Target, column: int, sign: int, start: np.ndarray) -> float:
        """The log marginal likelihood of the half-space where one parameter has the given sign."""

        def log_density(points: np.ndarray) -> np.ndarray:
            folded = points.copy()
            folded[:, column] = sign * np.exp(points[:, column].clip(max=300))
            return target.log_density(folded) + points[:, column]

        starts = np.vstack([start, target.starts])
        starts[:, column] = np.log(_posterior_scale(target))
        fit = sample_importance(log_density, _modes(log_density, starts, target), self.effort, self.seed)
        return np.nan if fit.problem else fit.log_ml

    def _effort_for(self, target: Target) -> Effort:
        if target.work:
            doublings = (7, 10) if target.is_far_behind else (9, 12)
            draws = min(self.effort.draws, 2 ** int(np.clip(np.log2(WORK / target.work), *doublings)))
            error = max(self.effort.log_ml_error, INTEGRATED_ERROR * np.sqrt(1024 / draws))
            to_adapt = max(draws // 4, min(256, draws) if len(target.weights) < MANY_CELLS else 0)
            return Effort(draws, max(8 * draws, 8192), error, to_adapt, 1, QUICK.efficiency)
        if target.function.dimension >= MANY_PARAMETERS:
            draws, error = min(self.effort.draws, 2048), max(self.effort.log_ml_error, WIDE_ERROR)
            return Effort(draws, 8 * draws, error, 256, 1, QUICK.efficiency, starts=2)
        if len(target.weights) <= FEW_CELLS or target.weights.sum() <= FEW_OBSERVATIONS:
            return replace(self.effort, draws=2 * self.effort.draws) if self.effort == FULL else self.effort
        if len(target.weights) < MANY_CELLS:
            return self.effort
        draws, error = min(self.effort.draws, 2048), max(self.effort.log_ml_error, MANY_CELLS_ERROR)
        return replace(self.effort, draws=draws, most_draws=8 * draws, log_ml_error=error, adaptation_draws=512)


def _modes(log_density: LogDensity, starts: np.ndarray, target: Target) -> list[Mode]:
    if modes := find_modes(log_density, starts, _posterior_scale(target)):
        return modes
    raise InputError("A model gives these data zero probability. Check that its family and priors allow every value.")


def _failed(target: Target, case: str) -> Fit:
    return Fit("importance", target.starts[:1], np.zeros(1), np.nan, np.inf, problem=failure(case))


def _posterior_scale(target: Target) -> float:
    return 1 / np.sqrt(1 + target.weights.sum())
