"""What the default priors make of an estimate that lies `z` standard errors from zero. Needs no fit.

A Cauchy prior is a mixture of Normal ones, whose variance is multiplied by g ~ InverseGamma(1/2, 1/2)
(Rouder et al. 2012). Widths and results are in standard errors.
"""

from typing import NamedTuple

import numpy as np

from bayesbrief.results.effect_prior import CAP_IN_ERRORS, PriorShape

KNOWN_SPREAD = 1e9  # degrees of freedom
_LOG_G = np.arange(-5, 30, 0.5)
_LOG_MASSES = -(_LOG_G + np.exp(-_LOG_G)) / 2
_MIXTURES = {
    "normal": (np.ones(1), np.zeros(1)),
    "cauchy": (np.exp(_LOG_G), _LOG_MASSES - np.logaddexp.reduce(_LOG_MASSES)),
}


class Update(NamedTuple):
    log_bf10: np.ndarray
    mean: np.ndarray
    sd: np.ndarray


def update(z: np.ndarray, shape: PriorShape, width: float | np.ndarray, freedom: float = KNOWN_SPREAD) -> Update:
    """With finite `freedom`, `z` is a t statistic, and the posterior is about a Student-t with scale `sd`."""
    g, log_masses = _MIXTURES[shape]
    inflation = 1 + np.multiply.outer(np.square(width), g)
    misfit = np.square(z)[..., None] / freedom
    terms = log_masses - np.log(inflation) / 2 + (freedom + 1) / 2 * (np.log1p(misfit) - np.log1p(misfit / inflation))
    top = terms.max(axis=-1, keepdims=True)
    masses = np.exp(terms - top)
    total, kept = masses.sum(axis=-1), 1 - 1 / inflation
    shrinkage, squared = (np.sum(masses * each, axis=-1) / total for each in (kept, kept**2))
    variance = shrinkage + (squared - shrinkage**2).clip(0) * np.square(z)
    return Update(top[..., 0] + np.log(total), shrinkage * z, np.sqrt(variance))


def gain_from_cap(
    z: np.ndarray, shape: PriorShape, width: float | np.ndarray, freedom: float = KNOWN_SPREAD
) -> np.ndarray:
    """What the cap of `evidence.cap` adds to the log Bayes factor of a default prior of that width."""
    capped, default = (update(z, shape, each, freedom) for each in (np.minimum(width, CAP_IN_ERRORS[shape]), width))
    return (capped.log_bf10 - default.log_bf10).clip(0)
