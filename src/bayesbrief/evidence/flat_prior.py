"""The interval that the data alone would give. A prior that pulls towards 0 would help to rule out harm."""

import numpy as np

from bayesbrief.data.observations import Observations
from bayesbrief.families.family import Setup
from bayesbrief.inference.posterior import Posterior
from bayesbrief.inference.weights import normalised
from bayesbrief.models.ensemble import Ensemble, Member
from bayesbrief.results.base import Interval

TAILS, Z = (0.025, 0.975), 1.96


def interval_without_prior(setup: Setup, estimating: Ensemble, averaging: Ensemble | None) -> Interval | None:
    """`averaging` holds the models for the average, where there are any. With no `focus`, both answers are covered."""
    if not averaging or setup.options.focus == "typical":
        return flat_prior_interval(estimating)
    if not (average := flat_prior_interval(averaging)):
        return None
    intervals = [average, _allowing_for_skew(average, setup.sample)]
    if estimating.members != averaging.members and (typical := flat_prior_interval(estimating)):
        intervals.append(typical)
    return min(low for low, _ in intervals), max(high for _, high in intervals)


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


def _allowing_for_skew(interval: Interval, sample: Observations) -> Interval:
    """Shifted by the first Cornish-Fisher term of the studentised difference.

    A small group that lacks its few large values looks both lower and surer than it is. It hides its skew too,
    so the groups' skewness is pooled.
    """
    tallies = [tally for tally in sample.tallies if tally.sd > 0]
    if sample.x is not None or len(tallies) < sample.group_count:
        return interval
    sizes, sds = np.array([(tally.n, tally.sd) for tally in tallies]).T
    cubes = sum(tally.counts @ ((tally.values - tally.mean) / tally.sd) ** 3 for tally in tallies)
    third_moments = cubes / sizes.sum() * sds**3 / sizes**2
    skewness = (third_moments[-1] - third_moments[:-1].sum()) / np.sum(sds**2 / sizes) ** 1.5
    low, high = interval
    shift = (high - low) / (2 * Z) * skewness * (2 * Z**2 + 1) / 6
    return low + shift, high + shift


def _log_prior(member: Member) -> np.ndarray:
    target = member.candidate.target
    with np.errstate(all="ignore"):
        return target.function.prior_terms(member.fit.points, target.data)["effect"]
