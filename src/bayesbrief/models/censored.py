"""A Normal or Student-t variable of which some values are known only to lie beyond a limit (Tobin 1958)."""

from functools import partial
from typing import Any

import numpy as np
import pymc as pm
import pytensor.tensor as pt

from bayesbrief.designs.design import Tensor


def censored(name: str, family: Any, parameters: list[Tensor], beyond: Tensor, observed: Tensor) -> Tensor:
    """`beyond` is -1 for a value below the observed limit, 1 above it, else 0. `parameters` end with mu and sigma.

    Cells are groups x points, with the censored points first: the t's distribution function is too slow for all.
    """
    logp, random = partial(_logp, family), partial(_random, family)
    return pm.CustomDist(name, beyond, *parameters, logp=logp, random=random, observed=observed)


def _logp(family: Any, value: Tensor, beyond: Tensor, *parameters: Tensor) -> Tensor:
    *freedom, mu, sigma = parameters
    standard, score = family.dist(*freedom, mu=0.0, sigma=1.0), (value - mu) / sigma
    limits = pt.neq(beyond[0], 0).sum()
    log_tail = pm.logcdf(standard, (-beyond * score)[:, :limits])
    log_density = pm.logp(standard, score) - pt.log(sigma)
    return pt.concatenate([log_tail, log_density[:, limits:]], axis=1)


def _random(family: Any, beyond: np.ndarray, *parameters: np.ndarray, rng: Any, size: Any) -> np.ndarray:
    """The value as it would be without a limit."""
    return family.rv_op.rng_fn(rng, *parameters, size)
