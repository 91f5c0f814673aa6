"""The Bayes factor for a difference in one stated direction."""

from dataclasses import replace

import numpy as np

from bayesbrief.evidence.classical import SIDES
from bayesbrief.evidence.ensemble import Ensemble, Member
from bayesbrief.evidence.prior_draws import prior_difference
from bayesbrief.inference.engine import Engine
from bayesbrief.inference.weights import log_sum_exp, normalised

TOO_FEW_DRAWS = 0.05  # a side with less posterior probability than this is fitted on its own


def log_side_ratio(estimating: Ensemble, hypothesis: str, engine: Engine) -> float:
    """Posterior over prior probability of the side. Added to the two-sided log factor, it gives the one-sided one."""
    side, prior = SIDES[hypothesis], estimating.models.prior_p_higher
    if prior is None:
        prior = prior_difference(estimating, engine).p_above(0)
    prior = float(np.clip(prior if side > 0 else 1 - prior, 1e-12, 1))
    log_sides = [_log_probability(replace(estimating, members=[member]), side, engine) for member in estimating.members]
    scores = np.array([member.log_score for member in estimating.members])
    return float(log_sum_exp(scores + log_sides) - log_sum_exp(scores) - np.log(prior))


def _log_probability(single: Ensemble, side: int, engine: Engine) -> float:
    draws, weights = single.draws(single.models.units.difference)
    probability = weights[side * draws > 0].sum()
    if probability >= TOO_FEW_DRAWS or single.models.prior_p_higher is None:
        return np.log(probability or 0.5 / len(draws))  # with no draw there, an upper bound
    return _fit_side(single.best, side, engine)


def _fit_side(member: Member, side: int, engine: Engine) -> float:
    target, fit = member.candidate.target, member.fit
    column = target.function.parameters["effect"].columns.start
    return engine.log_mass_on_side(target, column, side, normalised(fit.log_weights) @ fit.points) - fit.log_ml
