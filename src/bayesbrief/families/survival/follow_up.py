"""What the whole follow-up shows, beyond the horizon too: the hazard ratio, and whether the effect changes."""

from dataclasses import replace

import numpy as np

from bayesbrief.config.prior import Prior
from bayesbrief.data.observations import Observations
from bayesbrief.families.family import Setup
from bayesbrief.families.survival.cells import to_cells
from bayesbrief.families.survival.kaplan_meier import last_shared_time, pooled_curve
from bayesbrief.families.survival.models import hazard_models
from bayesbrief.inference.engine import Engine
from bayesbrief.inference.posterior import Posterior
from bayesbrief.models.candidate import Candidate, ModelSet
from bayesbrief.models.ensemble import Ensemble
from bayesbrief.results.finding import Finding
from bayesbrief.results.verdict import LOG_STRONG

CLEARLY_AHEAD = 0.95
READINGS_PER_PIECE = 4
PRIOR_REACH, WIDENING = 2, 5


def log_hazard_ratio(setup: Setup) -> Posterior | None:
    """A default prior is widened where the effect lies beyond it, since it would hold the effect back."""
    sample = setup.sample.against_baseline(1)
    if not (end := _end_of_comparison(sample)):
        return None
    models = _without_levels(hazard_models(setup, end))
    constant = [each for each in models.candidates if each.has_difference and each.is_constant_effect]
    fitted = Ensemble.fit(replace(models, candidates=constant), Engine(setup.options.seed))
    if not fitted.members:
        return None
    posterior = fitted.posterior(lambda drawn: -models.units.per_effect * drawn["effect"][:, 0])
    scale = float(constant[0].target.data["effect_scale"])
    if setup.family.may_widen(setup) and abs(posterior.median) > PRIOR_REACH * scale * models.units.per_effect:
        return log_hazard_ratio(setup.with_prior(Prior(effect_scale=WIDENING * scale)))
    return posterior


def changing_effect(setup: Setup) -> Finding | None:
    sample = setup.sample
    if not (end := _end_of_comparison(sample)):
        return None
    ensemble = Ensemble.fit(_without_levels(hazard_models(setup, end)), Engine(setup.options.seed).quick)
    if (ensemble.log_bf(_varies) or 0) < LOG_STRONG:
        return None

    clock = to_cells(sample, end).clock
    shares = np.arange(READINGS_PER_PIECE)[::-1] / READINGS_PER_PIECE
    readings = (np.cumsum(clock.widths)[:, None] - np.outer(clock.widths, shares)).ravel()
    hazards, weights = ensemble.only(_varies).draws(lambda drawn: np.exp(drawn["log_hazard"][:, :2]))
    # Whatever the covariates, the side that has built up less hazard has the higher curve.
    p_ahead = weights @ ((hazards[:, 0] - hazards[:, 1]) @ clock.exposure(readings).T > 0)
    if min(p_ahead.max(), 1 - p_ahead.min()) < CLEARLY_AHEAD or setup.design.relation == "slopes":
        return Finding(code="effect_varies", effect="note", case="time")
    if not sample.has_groups:
        return Finding(code="crossing_curves", case="slope")
    case = "ahead_first" if p_ahead.argmax() < p_ahead.argmin() else "behind_first"
    return Finding(code="crossing_curves", case=case, facts={"group": sample.labels[1], "baseline": sample.labels[0]})


def _varies(candidate: Candidate) -> bool:
    return not candidate.is_constant_effect


def _without_levels(models: ModelSet) -> ModelSet:
    """They are the slow part, and mean nothing past the horizon."""
    plain = [replace(each, target=replace(each.target, derive=dict)) for each in models.candidates]
    return replace(models, candidates=plain)


def _end_of_comparison(sample: Observations) -> float | None:
    """Once a group has nobody left, events say nothing about the ratio. None if none came before."""
    end = float(np.nextafter(last_shared_time(sample), np.inf))
    return end if pooled_curve(sample).events_before(end) else None
