"""Distributions that PyMC lacks, or has only in a form too slow to evaluate over many draws."""

from functools import partial
from typing import Any

import numpy as np
import pymc as pm
import pytensor.tensor as pt
from scipy.special import gammaln

from bayesbrief.designs.design import Tensor
from bayesbrief.models.normal_interval import normal_interval
from bayesbrief.models.t_interval import t_interval


def spherical_cauchy(name: str, scale: Tensor, size: int) -> Tensor:
    """Normal(0, g) in every direction with one g ~ InverseGamma(1/2, scale^2/2) (Rouder et al. 2012)."""
    if size == 1:
        return pm.Cauchy(name, 0, scale, shape=1)
    power = (size + 1) / 2

    def logp(value: Tensor, zeros: Tensor, scale: Tensor) -> Tensor:
        constant = gammaln(power) - power * np.log(np.pi)
        return constant - size * pt.log(scale) - power * pt.log1p(pt.sum(value**2, axis=-1) / scale**2)

    def random(zeros: np.ndarray, scale: float, rng: np.random.Generator, size: Any) -> np.ndarray:
        return scale * rng.normal(zeros) / abs(rng.normal())

    return pm.CustomDist(name, np.zeros(size), scale, logp=logp, random=random, signature="(n),()->(n)", shape=size)


def bernoulli(name: str, log_odds: Tensor, observed: Tensor) -> Tensor:
    """PyMC's own takes the logarithms of both chances for every cell. The chance is for the predictive checks."""

    def logp(value: Tensor, chance: Tensor, log_odds: Tensor) -> Tensor:
        return -pt.log(1 + pt.exp((1 - 2 * value) * log_odds))

    def random(chance: np.ndarray, log_odds: np.ndarray, rng: np.random.Generator, size: Any) -> np.ndarray:
        return rng.binomial(1, chance, size)

    return pm.CustomDist(name, pt.sigmoid(log_odds), log_odds, logp=logp, random=random, observed=observed)


def negative_binomial(name: str, mu: Tensor, alpha: Tensor, observed: Tensor) -> Tensor:
    """PyMC's own also evaluates a Poisson for every cell, in case alpha is huge."""

    def logp(value: Tensor, mu: Tensor, alpha: Tensor) -> Tensor:
        ways = pt.gammaln(value + alpha) - pt.gammaln(alpha) - pt.gammaln(value + 1)
        return ways + value * pt.log(mu / alpha + 1e-300) - (value + alpha) * pt.log1p(mu / alpha)

    def random(mu: np.ndarray, alpha: np.ndarray, rng: np.random.Generator, size: Any) -> np.ndarray:
        return rng.negative_binomial(alpha, alpha / (alpha + mu), size)

    return pm.CustomDist(name, mu, alpha, logp=logp, random=random, observed=observed)


def rounded(name: str, family: Any, parameters: list[Tensor], step: Tensor, observed: Tensor) -> Tensor:
    """A Normal or Student-t variable known only to the nearest `step`. `parameters` end with mu and sigma."""
    random = partial(_rounded_random, family)
    return pm.CustomDist(name, step, *parameters, logp=_rounded_logp, random=random, observed=observed)


def _rounded_logp(value: Tensor, step: Tensor, *parameters: Tensor) -> Tensor:
    *freedom, mu, sigma = parameters
    interval = t_interval if freedom else normal_interval
    return interval(*freedom, (value - mu) / sigma, step / 2 / sigma)


def _rounded_random(family: Any, step: np.ndarray, *parameters: np.ndarray, rng: Any, size: Any) -> np.ndarray:
    """The value before rounding; where the grid lies is for the caller to say."""
    return family.rv_op.rng_fn(rng, *parameters, size)
