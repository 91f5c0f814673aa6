"""Link functions, for the rough fits that place cells and starting points and test the form of a covariate."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit

from bayesbrief.results.fit import LinkName

type Elementwise = Callable[[np.ndarray], np.ndarray]


@dataclass(frozen=True)
class Link:
    name: LinkName
    inverse: Elementwise
    derivative: Elementwise  # of the mean, given the mean
    variance: Elementwise  # given the mean, up to a factor
    start: Elementwise  # a first linear predictor, given the outcome
    shifted: Callable[[np.ndarray, np.ndarray], np.ndarray]  # a mean, when exp(predictor) is multiplied by a factor
    highest: float  # linear predictor at which residuals can still be standardised

    @property
    def is_identity(self) -> bool:
        return self.name == "identity"


def _same(mean: np.ndarray) -> np.ndarray:
    return mean


def _bernoulli_variance(mean: np.ndarray) -> np.ndarray:
    return mean * (1 - mean)


def _geometric_variance(mean: np.ndarray) -> np.ndarray:
    return mean * (1 + mean)


def _times_odds(rate: np.ndarray, factor: np.ndarray) -> np.ndarray:
    return rate * factor / (1 - rate + rate * factor)


IDENTITY = Link(
    "identity", _same, np.ones_like, np.ones_like, np.zeros_like, lambda mean, factor: mean + np.log(factor), np.inf
)
LOGIT = Link("logit", expit, _bernoulli_variance, _bernoulli_variance, np.zeros_like, _times_odds, 12)
LOG = Link("log", np.exp, _same, _geometric_variance, lambda y: np.log(y + 0.5), np.multiply, 25)
POISSON = replace(LOG, variance=_same)
