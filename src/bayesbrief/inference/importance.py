"""The fast engine: adaptive importance sampling from a mixture placed on every mode."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from bayesbrief.inference.failure import failure
from bayesbrief.inference.fit import Fit
from bayesbrief.inference.mixture import Mixture
from bayesbrief.inference.modes import MANY_PARAMETERS, LogDensity, Mode
from bayesbrief.inference.weights import (
    HIGHEST_PARETO_K,
    effective_size,
    is_bounded,
    log_sum_exp,
    normalised,
    pareto_smooth,
)

BLOCKS = 8
MOST_ADAPTATIONS = 8
GOOD_ENOUGH = 0.5


@dataclass(frozen=True)
class Effort:
    draws: int
    most_draws: int
    log_ml_error: float  # draws double until the error is below this
    adaptation_draws: int
    adaptations: int
    efficiency: float  # adaptation goes on until this share of the draws is effective
    starts: int | None = None  # how many of the likeliest starts to search from, if not all


FULL = Effort(draws=8192, most_draws=65536, log_ml_error=0.0025, adaptation_draws=1024, adaptations=2, efficiency=0.65)
QUICK = Effort(draws=1024, most_draws=8192, log_ml_error=0.04, adaptation_draws=512, adaptations=1, efficiency=0.3)


def sample_importance(
    log_density: LogDensity, modes: list[Mode], effort: Effort, seed: int, plateaus: Sequence[Mode] = ()
) -> Fit:
    mixture = _adapt(log_density, [*modes, *plateaus], effort, seed)
    fit = _weigh(log_density, mixture, effort, seed, may_give_up=effort.adaptations > 1)
    if fit.problem and effort != QUICK:  # the many draws have found a neglected tail
        wider = mixture.with_component_at(fit.points[fit.log_weights.argmax()])
        fit = _weigh(log_density, wider.refit(fit.points, normalised(fit.log_weights), 5), effort, seed + 1)
    return replace(fit, diagnostics=fit.diagnostics | {"modes": len(modes)})


def _weigh(log_density: LogDensity, mixture: Mixture, effort: Effort, seed: int, may_give_up: bool = False) -> Fit:
    points, ratios = np.empty((0, mixture.dimension)), np.empty(0)
    while True:
        fresh = mixture.draw(2 * len(ratios) or effort.draws, seed)[len(ratios) :]
        points = np.vstack([points, fresh])
        ratios = np.append(ratios, log_density(fresh) - mixture.log_density(fresh))
        log_ml, error = _log_mean_weight(ratios)
        pareto_k = pareto_smooth(ratios[np.isfinite(ratios)])[1]
        has_heavy_tail = pareto_k > HIGHEST_PARETO_K and not is_bounded(ratios)
        if error <= effort.log_ml_error or len(points) >= effort.most_draws or (has_heavy_tail and may_give_up):
            break

    effective, problem = effective_size(ratios), None
    if has_heavy_tail and (may_give_up or error > 2 * effort.log_ml_error):
        problem = failure("pareto_k", pareto_k)
    elif not np.isfinite([log_ml, error]).all():
        problem = failure("not_finite")
    elif not effective >= effort.draws / 8:
        problem = failure("effective_draws", effective)
    diagnostics = {"draws": len(points), "effective_draws": effective, "pareto_k": pareto_k}
    return Fit("importance", points, ratios, log_ml, error, diagnostics, problem)


def _log_mean_weight(log_weights: np.ndarray) -> tuple[float, float]:
    """The importance-sampling estimate of the log marginal likelihood, and its error from the scatter of blocks.

    Blocks of one Sobol sequence make up for each other's gaps, so the error is, if anything, overstated.
    """
    blocks = log_sum_exp(log_weights.reshape(BLOCKS, -1), axis=1) - np.log(len(log_weights) / BLOCKS)
    return float(log_sum_exp(blocks) - np.log(BLOCKS)), float(np.std(blocks, ddof=1) / np.sqrt(BLOCKS))


def _adapt(log_density: LogDensity, modes: list[Mode], effort: Effort, seed: int) -> Mixture:
    mixture = Mixture(
        normalised(np.array([mode.log_mass for mode in modes])),
        np.array([mode.centre for mode in modes]),
        np.array([mode.covariance for mode in modes]),
    )
    if mixture.dimension >= MANY_PARAMETERS:  # a refit of so many covariances adds more noise than it removes
        points = mixture.draw(effort.adaptation_draws, seed, stream=1)
        if effective_size(log_density(points) - mixture.log_density(points)) >= GOOD_ENOUGH * len(points):
            return mixture
    # A covariance has dimension-squared entries to learn.
    size = effort.adaptation_draws * 2 ** min(3, mixture.dimension // 8)
    for done in range(MOST_ADAPTATIONS):
        points = mixture.draw(2 * size if done >= 3 else size, seed, stream=1 + done)
        ratios = log_density(points) - mixture.log_density(points)
        is_efficient = effective_size(ratios) >= effort.efficiency * len(points)
        if done and not is_efficient:
            mixture = mixture.with_component_at(points[ratios.argmax()])
        mixture = mixture.refit(points, normalised(ratios), steps=2 if is_efficient else 5)
        if is_efficient and done + 1 >= effort.adaptations:
            break
    return mixture
