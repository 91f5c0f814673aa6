"""One model under a slightly different prior or dataset, from the draws already made."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from bayesbrief.inference.engine import Engine
from bayesbrief.inference.target import Target
from bayesbrief.inference.weights import effective_size, log_sum_exp
from bayesbrief.models.ensemble import Member

LEAST_EFFECTIVE_SHARE = 0.3


def reweighted(
    member: Member, target: Target, log_ratio: Callable[[np.ndarray], np.ndarray], draws: int, engine: Engine
) -> Member:
    """`log_ratio` gives the new target's log density less the old one's. Refits if too few draws carry the weight."""
    points, log_weights = member.fit.leading(draws)
    shifted = log_weights + log_ratio(points)
    share = effective_size(shifted) / effective_size(log_weights)
    if member.fit.is_discrete or share >= LEAST_EFFECTIVE_SHARE:
        log_ml = member.fit.log_ml + float(log_sum_exp(shifted) - log_sum_exp(log_weights))
        error = member.fit.log_ml_error / np.sqrt(min(share, 1))
        fit = replace(member.fit, points=points, log_weights=shifted, log_ml=log_ml, log_ml_error=error)
    else:
        fit = engine.quick.fit(target)
    return Member(replace(member.candidate, target=target), fit)


def with_effect_scale(member: Member, width: float, draws: int, engine: Engine) -> Member:
    old = member.candidate.target
    new = rescaled(old, width)

    def log_ratio(points: np.ndarray) -> np.ndarray:
        return log_effect_prior(new, points) - log_effect_prior(old, points)

    return reweighted(member, new, log_ratio, draws, engine)


def rescaled(target: Target, width: float) -> Target:
    return replace(target, data={**target.data, "effect_scale": np.asarray(width, dtype=float)})


def log_effect_prior(target: Target, points: np.ndarray) -> np.ndarray:
    return target.function.prior_terms(points, target.data)["effect"]
