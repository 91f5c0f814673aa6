"""The interval that the data alone would give. A prior that pulls towards 0 would help to rule out harm."""

import numpy as np

from bayesbrief.inference.posterior import Posterior
from bayesbrief.inference.weights import normalised
from bayesbrief.models.ensemble import Ensemble, Member
from bayesbrief.results.base import Interval

TAILS = (0.025, 0.975)


def flat_prior_interval(estimating: Ensemble) -> Interval | None:
    """The central 95% of the difference, with the prior on the effect divided out. None if there is no `effect`."""
    if estimating.models.prior_p_higher is None:
        return None
    differences, weights = estimating.draws(estimating.models.units.difference)
    log_prior = np.concatenate([_log_prior(member) for member in estimating.members])
    counts = weights > 0
    posterior = Posterior.of(differences[counts], normalised(np.log(weights[counts]) - log_prior[counts]))
    low, high = map(posterior.quantile, TAILS)
    return low, high


def _log_prior(member: Member) -> np.ndarray:
    target = member.candidate.target
    with np.errstate(all="ignore"):
        return target.function.prior_terms(member.fit.points, target.data)["effect"]
