"""The Savage-Dickey density ratio, as a check on the marginal likelihoods that uses only the larger model.

A kernel density estimate is far off in the tails. This is Chen's (1994) importance-weighted marginal
density, with the prior's density at zero taken inside the average (Verdinelli and Wasserman 1995).
"""

from collections.abc import Iterator

import numpy as np
from scipy import stats

from bayesbrief.inference.weights import effective_size, log_sum_exp, normalised
from bayesbrief.models.ensemble import Ensemble, Member
from bayesbrief.results.models import NestedPair

DRAWS = 1024
FEWEST_EFFECTIVE = 50
NESTED_BY = {"means": "effect", "spreads": "log_scale_ratio"}


def nested_pairs(ensemble: Ensemble) -> Iterator[NestedPair]:
    for larger in ensemble.members:
        for trait, parameter in NESTED_BY.items():
            if ensemble.models.prior_p_higher is None or parameter not in larger.candidate.target.function.parameters:
                continue
            if not larger.candidate.is_constant_effect:  # no effect then takes more than one parameter at zero
                continue
            wanted = _traits(larger) | {trait: "equal"}
            if not (smaller := next((member for member in ensemble.members if _traits(member) == wanted), None)):
                continue
            bridge = larger.fit.log_ml - smaller.fit.log_ml
            log_bf10, error = savage_dickey(larger, parameter)
            allowed = 4 * np.linalg.norm([error, larger.fit.log_ml_error, smaller.fit.log_ml_error]) + 0.02
            usable = np.isfinite(error)
            yield NestedPair(
                larger=larger.candidate.name,
                smaller=smaller.candidate.name,
                tests=trait,
                bridge_log_bf10=bridge,
                log_bf10=log_bf10 if usable else None,
                error=error,
                agrees=bool(abs(log_bf10 - bridge) <= allowed) if usable else None,
            )


def savage_dickey(member: Member, parameter: str) -> tuple[float, float]:
    """The log Bayes factor against `parameter` = 0, and its error: infinite when 0 is too far out to judge."""
    target = member.candidate.target
    points, log_weights = member.fit.leading(target.affordable(DRAWS))
    if effective_size(log_weights) < FEWEST_EFFECTIVE:  # a failed fit, whose draws have no covariance
        return np.nan, np.inf
    columns = target.function.parameters[parameter].columns
    at_zero = points.copy()
    at_zero[:, columns] = 0
    prior_at_zero = target.function.prior_terms(at_zero, target.data)[parameter]

    weights = normalised(log_weights)
    others = np.column_stack([np.ones(len(points)), np.delete(points, columns, axis=1)])
    root = np.sqrt(weights)[:, None]
    residuals = points[:, columns] - others @ np.linalg.lstsq(others * root, points[:, columns] * root)[0]
    # A guess at the conditional density; slightly narrow, since tails heavier than the truth would add variance.
    guess = stats.multivariate_normal(cov=0.9 * (residuals.T * weights) @ residuals).logpdf(residuals)
    terms = guess + target.log_density(at_zero) - prior_at_zero - target.log_density(points)
    terms += log_weights - log_sum_exp(log_weights)
    if not np.isfinite(terms).any() or effective_size(terms) < FEWEST_EFFECTIVE:
        return np.nan, np.inf
    is_chain = member.fit.engine == "nuts"
    dependence = max(1, len(member.fit.points) / member.fit.diagnostics["effective_draws"]) if is_chain else 1
    return float(-log_sum_exp(terms)), float(np.sqrt(dependence * np.sum((normalised(terms) - weights) ** 2)))


def _traits(member: Member) -> dict[str, str]:
    return {
        trait: getattr(member.candidate, trait)
        for trait in ("likelihood", "means", "spreads", "is_constant_effect", "varies_by_cluster")
    }
