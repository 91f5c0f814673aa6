"""The cap on the default prior's width, which keeps the Bayes factor of a large study from demanding ever more.

Studies are sized for the effects expected, so a prior many standard errors wide is not a fair rival to "no effect".
The capped models are the fitted ones reweighted. They give Bayes factors; no estimate comes from them.
"""

from dataclasses import dataclass, replace

import numpy as np
import pymc as pm
from scipy import stats

from bayesbrief.config.prior import Prior
from bayesbrief.evidence.reweighted import log_effect_prior, rescaled, with_effect_scale
from bayesbrief.inference.engine import Engine
from bayesbrief.inference.weights import log_sum_exp, normalised
from bayesbrief.models.ensemble import Ensemble, Member, has_difference
from bayesbrief.results.effect_prior import CAP_IN_ERRORS, EffectPrior, PriorShape

LEAST_NARROWING = 0.97  # a cap nearer to the default than this is within the Monte Carlo error of the standard error
DRAWS = 8192


@dataclass(frozen=True)
class Tested:
    """Models under the prior that their Bayes factors use."""

    ensemble: Ensemble
    prior: EffectPrior | None = None  # None unless it is a default, which alone can be capped


def capped(ensemble: Ensemble, stated: Prior, stretch: float = 1.0) -> Tested:
    """`stretch` multiplies the cap, for models whose default width was multiplied by as much."""
    alternative = ensemble.only(has_difference)
    if stated != Prior() or ensemble.models.prior_p_higher is None or ensemble.problem or not alternative.members:
        return Tested(ensemble)
    shape, default = _shape(alternative.best), float(alternative.best.candidate.target.data["effect_scale"])
    error = float(np.sqrt(alternative.probabilities @ [_variance(each) for each in alternative.members]))
    prior = EffectPrior(shape=shape, width=default, default_width=default, standard_error=error)
    width = float(f"{stretch * CAP_IN_ERRORS[shape] * error:.3g}")
    if not 0 < width < LEAST_NARROWING * default or _is_outgrown(alternative, width / stretch, default / stretch):
        return Tested(ensemble, prior)
    members = [_narrowed(each, width) if each.candidate.has_difference else each for each in ensemble.members]
    if any(member.fit.problem for member in members):
        return Tested(ensemble, prior)
    candidates = {member.candidate.name: member.candidate for member in members}
    models = replace(ensemble.models, candidates=[candidates.get(c.name, c) for c in ensemble.models.candidates])
    return Tested(replace(ensemble, models=models, members=members), prior.changed(width=width))


def _shape(member: Member) -> PriorShape:
    distribution = member.candidate.target.function.model["effect"].owner.op
    return "normal" if isinstance(distribution, pm.Normal) else "cauchy"


def _variance(member: Member) -> float:
    """Of the effect under a flat prior, in the units of `effect_scale`; with three or more groups, the mean variance.

    That is the inverse of the model's information, so it allows for covariates, clusters, censoring and tempering.
    """
    target = member.candidate.target
    points, log_weights = member.fit.leading(DRAWS)
    effects = points[:, target.function.parameters["effect"].columns]
    variances = []
    # A prior that holds back a huge effect leaves few draws to flatten, and the posterior's variance is then larger.
    for weights in map(normalised, (log_weights, log_weights - log_effect_prior(target, points))):
        variances.append(np.mean(weights @ (effects - weights @ effects) ** 2))
    return max(variances) / _unit(member) ** 2


def _unit(member: Member) -> float:
    """What the model multiplies `effect_scale` by, such as its residual scale, read off the prior's height at zero."""
    target, (points, log_weights) = member.candidate.target, member.fit.leading(DRAWS)
    columns = target.function.parameters["effect"].columns
    at_zero = normalised(log_weights) @ points
    at_zero[columns] = 0
    origin = at_zero[columns]
    standard = stats.multivariate_t(origin, df=1 if _shape(member) == "cauchy" else np.inf).logpdf(origin)
    return float(np.exp((standard - log_effect_prior(rescaled(target, 1), at_zero[None])[0]) / len(origin)))


def _is_outgrown(alternative: Ensemble, cap: float, default: float) -> bool:
    """Whether the effect lies so far beyond the cap that the default predicts it better, which takes z > 5.

    A narrow Normal prior would count such an effect against a difference, and for any model that calls it noise.
    """
    with_cap, with_default = (
        log_sum_exp(np.array([_log_score(member, width) for member in alternative.members])) for width in (cap, default)
    )
    return bool(with_cap < with_default)


def _log_score(member: Member, width: float) -> float:
    target, (points, log_weights) = member.candidate.target, member.fit.leading(DRAWS)
    log_ratio = log_effect_prior(rescaled(target, width), points) - log_effect_prior(target, points)
    return member.log_score + float(log_sum_exp(log_weights + log_ratio) - log_sum_exp(log_weights))


def _narrowed(member: Member, width: float) -> Member:
    narrowed = with_effect_scale(member, width, len(member.fit.points), Engine())
    label, words = member.candidate.priors["effect"]
    described = {"effect": (label, f"{words}, with effect_scale capped at {width:.3g} for Bayes factors")}
    return replace(narrowed, candidate=replace(narrowed.candidate, priors=member.candidate.priors | described))
