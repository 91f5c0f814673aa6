"""PSIS-LOO, WAIC and DIC from equally weighted draws, without ever holding draws x rows.

Vehtari, Gelman and Gabry (2017) for LOO and WAIC; Spiegelhalter et al. (2002) for DIC.
"""

from dataclasses import dataclass, replace

import numpy as np

from bayesbrief.inference.engine import Engine
from bayesbrief.inference.fit import Fit
from bayesbrief.inference.target import Target
from bayesbrief.inference.weights import HIGHEST_PARETO_K, log_sum_exp, pareto_smooth, resample

# Smoothing can change only a cell of high leverage or residual, whose log-likelihood varies more than this.
SMOOTH_ABOVE_VARIANCE, FEWEST_SMOOTHED, MOST_SMOOTHED = 0.2, 8, 500
MOST_REFITS, FEW_PARAMETERS = 25, 12
WAIC_WARNING = 0.4


@dataclass(frozen=True)
class Criteria:
    """Arrays have one entry per observed cell, and stand for one observation there."""

    weights: np.ndarray
    lppd: np.ndarray
    elpd_loo: np.ndarray
    p_waic: np.ndarray
    pareto_k: np.ndarray  # before any refit; NaN where smoothing was not needed
    refitted: int
    unreliable: int  # cells with a high Pareto k that could not be refitted
    mean_deviance: float
    p_d: float
    p_v: float

    def total(self, pointwise: np.ndarray) -> tuple[float, float]:
        """The sum over all observations and its standard error."""
        n, total = self.weights.sum(), self.weights @ pointwise
        return float(total), float(np.sqrt(self.weights @ (pointwise - total / n) ** 2 * n / max(n - 1, 1)))


def compute_criteria(target: Target, fit: Fit, engine: Engine) -> Criteria:
    count = target.affordable(int(np.clip(1_000_000 // len(target.weights), 1000, 4000)))
    points = fit.points[resample(fit.log_weights, count, np.random.default_rng(engine.seed))]
    cells = np.flatnonzero(target.weights)
    weights = target.weights[cells]

    batches = (pointwise[:, cells] for _, pointwise in target.batches(points, at_least=64))
    sums = _Sums(next(batches), weights)
    for log_lik in batches:
        sums.add(log_lik)

    elpd_loo, pareto_k = np.log(count) - sums.log_inverse_likelihood, np.full(len(cells), np.nan)
    for cell, log_lik in zip(sums.variable_cells, np.vstack(sums.variable_draws).T, strict=True):
        log_weights, pareto_k[cell] = pareto_smooth(-log_lik)
        elpd_loo[cell] = log_sum_exp(log_weights + log_lik)
    high = np.argsort(-pareto_k)[: np.sum(pareto_k > HIGHEST_PARETO_K)]
    exact = {cell: _refit_without(target, fit, cells[cell], engine) for cell in high[: _most_refits(target)]}
    exact = {cell: value for cell, value in exact.items() if value is not None}
    elpd_loo[list(exact)] = list(exact.values())

    deviance = -2 * np.concatenate(sums.totals)
    _, at_mean = target.function.log_densities(points.mean(axis=0)[None], target.data)
    return Criteria(
        weights,
        lppd=sums.log_likelihood - np.log(count),
        elpd_loo=elpd_loo,
        p_waic=(sums.squares - sums.deviations**2 / count) / (count - 1),
        pareto_k=pareto_k,
        refitted=len(exact),
        unreliable=len(high) - len(exact),
        mean_deviance=deviance.mean(),
        p_d=deviance.mean() + 2 * at_mean[0, cells] @ weights,
        p_v=deviance.var(ddof=1) / 2,
    )


def _most_refits(target: Target) -> int:
    """A refit's cost grows with the square of the parameters. Cells left over are reported as unreliable."""
    return int(MOST_REFITS * min(1, (FEW_PARAMETERS / target.function.dimension) ** 2))


class _Sums:
    """Per cell, running sums over batches of draws. Only the most variable cells keep their draws."""

    def __init__(self, first: np.ndarray, weights: np.ndarray) -> None:
        variances = first.var(axis=0)
        smoothed = np.clip(np.sum(variances > SMOOTH_ABOVE_VARIANCE), FEWEST_SMOOTHED, MOST_SMOOTHED)
        self.variable_cells = np.argsort(-variances)[:smoothed]
        self.variable_draws: list[np.ndarray] = []
        self.totals: list[np.ndarray] = []
        self.log_likelihood = self.log_inverse_likelihood = np.full(len(weights), -np.inf)
        self.deviations = self.squares = np.zeros(len(weights))
        self._weights, self._near_mean = weights, first.mean(axis=0)
        self.add(first)

    def add(self, log_lik: np.ndarray) -> None:
        self.log_likelihood = np.logaddexp(self.log_likelihood, log_sum_exp(log_lik))
        self.log_inverse_likelihood = np.logaddexp(self.log_inverse_likelihood, log_sum_exp(-log_lik))
        self.deviations = self.deviations + np.sum(log_lik - self._near_mean, axis=0)
        self.squares = self.squares + np.sum((log_lik - self._near_mean) ** 2, axis=0)
        self.totals.append(log_lik @ self._weights)
        self.variable_draws.append(log_lik[:, self.variable_cells])


def _refit_without(target: Target, fit: Fit, cell: int, engine: Engine) -> float | None:
    """p(y_i | the rest) is the ratio of the marginal likelihoods with and without y_i."""
    weights = target.weights.copy()
    weights[cell] -= 1
    starts = np.vstack([target.starts, np.median(fit.points, axis=0)])
    without = engine.quick.fit(replace(target, weights=weights, starts=starts))
    return None if without.problem else fit.log_ml - without.log_ml
