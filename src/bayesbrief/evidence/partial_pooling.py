"""Whether estimates from several segments differ, and each one drawn towards the rest as far as the data warrant.

This is the Normal hierarchical model of Rubin (1981), with a flat prior on the common effect. The SD between segments
is 0, or else half-Cauchy with a scale of a few standard errors, since studies are sized for the effects expected.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from bayesbrief.inference.posterior import SCORES, Posterior
from bayesbrief.inference.weights import log_sum_exp, normalised

SCALE_IN_ERRORS = 2.0
LOG_SDS = np.arange(-7, 12, 0.1)  # between segments, relative to the prior's scale
MATCHED_SCORES = (1.96, 2.75)  # further out, the quantiles of a quick fit are noise
ROUNDS = 3


@dataclass(frozen=True)
class Pooling:
    log_bf10: float
    effects: list[Posterior]  # given that they differ


def pool(likelihoods: list[Posterior], correlations: np.ndarray) -> Pooling:
    """`likelihoods` are the segments' posteriors under priors so wide as to have no say."""
    estimates = np.array([each.median for each in likelihoods])
    errors = np.array([each.normal_sd for each in likelihoods])
    for _ in range(ROUNDS):
        common = np.average(estimates, weights=errors**-2)
        errors = np.array([_error_towards(each, common) for each in likelihoods])
    return pool_normal(estimates, correlations * np.outer(errors, errors))


def pool_normal(estimates: np.ndarray, covariance: np.ndarray) -> Pooling:
    same = _Given.sd_between(0.0, estimates, covariance)
    typical_error = np.sqrt((len(estimates) - 1) / same.precisions.sum())  # Higgins and Thompson 2002
    apart = [_Given.sd_between(sd, estimates, covariance) for sd in SCALE_IN_ERRORS * typical_error * np.exp(LOG_SDS)]
    log_prior = np.log(normalised(-np.log(np.cosh(LOG_SDS))))  # a half-Cauchy, on the log scale
    log_joint = log_prior + [each.log_likelihood for each in apart]

    scores = SCORES[::4]
    weights = np.outer(normalised(log_joint), np.exp(-(scores**2) / 2)).ravel()
    values = np.array([each.means[:, None] + each.sds[:, None] * scores for each in apart])
    effects = [Posterior.of(values[:, index].ravel(), weights) for index in range(len(estimates))]
    return Pooling(float(log_sum_exp(log_joint) - same.log_likelihood), effects)


@dataclass(frozen=True)
class _Given:
    """One SD between segments, with the common effect integrated out."""

    log_likelihood: float
    means: np.ndarray
    sds: np.ndarray
    precisions: np.ndarray  # of each estimate's distance from the others

    @classmethod
    def sd_between(cls, sd: float, estimates: np.ndarray, covariance: np.ndarray) -> Self:
        total = covariance + sd**2 * np.eye(len(estimates))
        inverse = np.linalg.inv(total)
        pulls, centred = inverse.sum(axis=0), estimates - estimates.mean()
        projected = inverse - np.outer(pulls, pulls) / pulls.sum()
        log_likelihood = -(np.linalg.slogdet(total)[1] + np.log(pulls.sum()) + centred @ projected @ centred) / 2
        variances = np.diag(covariance - covariance @ projected @ covariance).clip(0)
        return cls(log_likelihood, estimates - covariance @ projected @ centred, np.sqrt(variances), np.diag(projected))


def _error_towards(likelihood: Posterior, common: float) -> float:
    """Of the Normal curve with the same tail where the common effect lies. Few rows make a tail long, or lopsided."""
    score = np.interp(common, likelihood.values, SCORES)
    matched = np.copysign(np.clip(abs(score), *MATCHED_SCORES), score)
    return float((np.interp(matched, SCORES, likelihood.values) - likelihood.median) / matched)
