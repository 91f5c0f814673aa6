"""The Bayes factor for a difference in one stated direction."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from bayesbrief.config.analysis import SIDES
from bayesbrief.errors import InputError
from bayesbrief.evidence.prior_draws import unfitted
from bayesbrief.inference.engine import MOST_DIMENSIONS, Engine
from bayesbrief.inference.modes import LogDensity
from bayesbrief.inference.tail import log_mass_beyond
from bayesbrief.inference.weights import effective_size, log_sum_exp, normalised
from bayesbrief.models.candidate import Units
from bayesbrief.models.ensemble import Ensemble, Member

TOO_FEW_DRAWS = 0.05  # a side with less probability than this is fitted on its own
FEWEST_COUNTED = 50  # draws on a side whose own fit failed


def log_side_ratio(estimating: Ensemble, hypothesis: str, engine: Engine) -> float | None:
    """Posterior over prior probability of the side. Added to the two-sided log factor, it gives the one-sided one.

    None if the side lies too far out to be measured.
    """
    side, models, members = SIDES[hypothesis], estimating.models, estimating.members
    if models.prior_p_higher is not None:
        log_prior = np.log(np.clip(models.prior_p_higher if side > 0 else 1 - models.prior_p_higher, 1e-12, 1))
        after = np.array([_log_probability_of_effect(member, models.units, side, engine) for member in members])
    else:
        before = np.array([_log_prior_probability(member, models.units, side, engine) for member in members])
        if np.isneginf(before).all():
            raise InputError(f"`hypothesis` is {hypothesis}, which the priors rule out. Remove it, or widen them.")
        weights = np.array([member.candidate.weight for member in members])
        log_prior = log_sum_exp(np.log(weights / weights.sum()) + before)
        after = np.full(len(members), -np.inf)
        for index in np.flatnonzero(~np.isneginf(before)):
            member = members[index]
            after[index] = _log_probability(member, member.candidate.target.log_density, models.units, side, engine)
    scores = np.array([member.log_score for member in members])
    ratio = float(log_sum_exp(scores + after) - log_sum_exp(scores) - log_prior)
    return ratio if np.isfinite(ratio) else None


def _log_probability_of_effect(member: Member, units: Units, side: int, engine: Engine) -> float:
    """The built-in models' difference has the sign of one parameter."""
    target, fit, weights = member.candidate.target, member.fit, normalised(member.fit.log_weights)
    probability = weights[_margins(member, units, side) > 0].sum()
    if probability >= TOO_FEW_DRAWS:
        return np.log(probability)
    column = target.function.parameters["effect"].columns.start
    return engine.log_mass_on_side(target, column, side, weights @ fit.points) - fit.log_ml


def _log_prior_probability(member: Member, units: Units, side: int, engine: Engine) -> float:
    target, prior = member.candidate.target, unfitted(member.candidate, engine)
    if not prior.fit.is_discrete and not _can_reach(prior, units, side):
        return -np.inf

    def log_density(points: np.ndarray) -> np.ndarray:
        return np.sum(list(target.function.prior_terms(points, target.data).values()), axis=0)

    return _log_probability(prior, log_density, units, side, engine)


def _can_reach(prior: Member, units: Units, side: int) -> bool:
    """Whether any draw is on that side, even when thrown far out; a prior with limits keeps them all off it."""
    points = prior.fit.points
    centre = np.median(points, axis=0)
    thrown = (replace(prior, fit=replace(prior.fit, points=centre + reach * (points - centre))) for reach in (1, 5, 50))
    return any((_margins(member, units, side) > 0).any() for member in thrown)


def _log_probability(member: Member, log_density: LogDensity, units: Units, side: int, engine: Engine) -> float:
    """NaN if it cannot be measured."""
    target, fit, margins = member.candidate.target, member.fit, _margins(member, units, side)
    # Where a link saturates, rounding hides the sign.
    on_side, on_either = (np.where(chosen, fit.log_weights, -np.inf) for chosen in (margins > 0, np.abs(margins) > 0))
    counted = float(log_sum_exp(on_side) - log_sum_exp(on_either))
    if fit.is_discrete or counted >= np.log(TOO_FEW_DRAWS):
        return counted

    def margin(points: np.ndarray) -> np.ndarray:
        return side * units.difference(target.quantities(points))

    log_mass = None
    if target.function.dimension <= MOST_DIMENSIONS and not fit.problem:
        with np.errstate(all="ignore"), suppress(np.linalg.LinAlgError):
            weights = normalised(fit.log_weights)
            log_mass = log_mass_beyond(log_density, margin, fit.points, weights, engine.effort, engine.seed)
    if log_mass is not None:
        return log_mass - fit.log_ml
    return counted if np.isfinite(counted) and effective_size(on_side) >= FEWEST_COUNTED else np.nan


def _margins(member: Member, units: Units, side: int) -> np.ndarray:
    with np.errstate(all="ignore"):
        return side * units.difference(member.quantities)
