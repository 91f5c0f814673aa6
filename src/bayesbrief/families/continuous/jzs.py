"""The default Bayes factors of R's BayesFactor package, by quadrature (Rouder et al. 2009, 2012)."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import stats

from bayesbrief.designs.linear import LinearDesign
from bayesbrief.families.continuous.models import SLOPE_SCALE
from bayesbrief.inference.weights import log_sum_exp


@dataclass(frozen=True)
class Moments:
    """Sums of products of (effect columns, covariates, y), centred if the design has a common level."""

    products: np.ndarray
    effects: int
    freedom: float

    @classmethod
    def of(cls, design: LinearDesign) -> Self:
        rows, weights, columns = design.regression("separate")
        rows = rows.reshape(weights.size, -1)
        products, has_level = (rows.T * weights.ravel()) @ rows, "common" in columns
        if has_level:
            products = (products - np.outer(products[0], products[0]) / products[0, 0])[1:, 1:]
        effects = columns["effect"].stop - columns["effect"].start
        return cls(products, effects, design.points.weights.sum() - has_level)

    @property
    def covariates(self) -> int:
        return len(self.products) - self.effects - 1

    def adjusted(self, precision: float = 0) -> tuple[np.ndarray, float]:
        """The products of effect columns and y with the covariates integrated out, and the log determinant."""
        kept = np.r_[: self.effects, -1]
        inner = self.products[self.effects : -1, self.effects : -1] + precision * np.eye(self.covariates)
        cross = self.products[self.effects : -1, kept]
        return self.products[np.ix_(kept, kept)] - cross.T @ np.linalg.solve(inner, cross), np.linalg.slogdet(inner)[1]


def jzs_log_bf10(moments: Moments, scale: float, side: int = 0) -> float:
    """For the effect against the covariates alone. `side` is 1 or -1 for a one-sided test of a single effect."""
    log_g, log_prior = _g_grid(scale, step=0.1)
    slope_grid = zip(*_g_grid(SLOPE_SCALE, step=0.25), strict=True) if moments.covariates else [(0.0, 0.0)]
    with_effect, without = [], []
    for slope_log_g, slope_log_prior in slope_grid:
        products, log_determinant = moments.adjusted(np.exp(-slope_log_g))
        total = products[-1, -1]
        null = slope_log_prior - (log_determinant + moments.covariates * slope_log_g) / 2
        null -= moments.freedom / 2 * np.log(total / moments.products[-1, -1])
        information, directions = np.linalg.eigh(products[:-1, :-1])
        precision = information + np.exp(-log_g)[:, None]
        explained = np.sum((products[-1, :-1] @ directions) ** 2 / precision, axis=1).clip(max=total * (1 - 1e-15))
        log_bf = -np.sum(np.log(precision) + log_g[:, None], axis=1) / 2 - moments.freedom / 2 * np.log1p(
            -explained / total
        )
        if side:
            t = side * np.sign(products[-1, 0]) * np.sqrt(moments.freedom * explained / (total - explained))
            log_bf += np.log(2) + _t_log_cdf(t, moments.freedom)
        with_effect.append(null + log_sum_exp(log_prior + log_bf))
        without.append(null)
    return float(log_sum_exp(np.array(with_effect)) - log_sum_exp(np.array(without)))


def regression_log_bf10(moments: Moments, scale: float, side: int = 0) -> float:
    """The same for a slope. All continuous predictors then share one g, as in Liang et al. (2008)."""
    log_g, log_prior = _g_grid(scale, step=0.1)
    g, total, freedom = np.exp(log_g) * (moments.freedom + 1), moments.products[-1, -1], moments.freedom
    (information, score), (_, left_by_covariates) = moments.adjusted()[0]
    left_by_all = max(left_by_covariates - score**2 / information, 1e-15 * total)

    def log_joint(terms: int, left: float) -> np.ndarray:
        return log_prior + (freedom - terms) / 2 * np.log1p(g) - freedom / 2 * np.log1p(g * left / total)

    with_slope = log_joint(moments.covariates + 1, left_by_all)
    if side:
        variance = (total + g * left_by_all) / (1 + g) / freedom
        with_slope += np.log(2) + _t_log_cdf(side * score * np.sqrt(g / (1 + g) / information / variance), freedom)
    return float(log_sum_exp(with_slope) - log_sum_exp(log_joint(moments.covariates, left_by_covariates)))


def _g_grid(scale: float, step: float) -> tuple[np.ndarray, np.ndarray]:
    """Nodes in log g, and their masses under InverseGamma(1/2, scale^2 / 2)."""
    log_g = 2 * np.log(scale) + np.arange(-6, 45, step)
    return log_g, stats.invgamma.logpdf(np.exp(log_g), 0.5, scale=scale**2 / 2) + log_g + np.log(step)


def _t_log_cdf(t: np.ndarray, freedom: float) -> np.ndarray:
    """Where the CDF underflows, the leading term of its tail."""
    with np.errstate(divide="ignore"):
        direct = stats.t.logcdf(t, freedom)
        return np.where(np.isfinite(direct), direct, stats.t.logpdf(t, freedom) + np.log(np.abs(1 / t + t / freedom)))
