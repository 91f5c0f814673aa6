"""Every model's evidence, criteria and diagnostics, in the user's units."""

from collections.abc import Sequence

import numpy as np

from bayesbrief.evidence.criteria import WAIC_WARNING, Criteria, compute_criteria
from bayesbrief.evidence.extra_criteria import kfold, wbic
from bayesbrief.inference.engine import Engine
from bayesbrief.models.ensemble import Ensemble, Member, has_difference
from bayesbrief.records import Record

CRITERIA = (
    *("elpd_loo", "elpd_loo_se", "p_loo", "elpd_diff", "elpd_diff_se", "max_pareto_k", "elpd_waic", "elpd_waic_se"),
    *("p_waic", "mean_deviance", "dic", "p_d", "dic_pv", "p_v", "log_ml", "log_ml_error", "probability"),
)
NO_NUMBERS = dict.fromkeys(CRITERIA) | {"loo_refits": 0, "loo_unreliable": 0, "waic_unreliable": 0}


def model_table(ensemble: Ensemble, extra: Sequence[str], engine: Engine) -> Record:
    """A failed fit gets a row with no numbers. If it could matter, no model gets a probability."""
    members, units, is_sound = ensemble.members, ensemble.models.units, not ensemble.problem
    criteria = [compute_criteria(member.candidate.target, member.fit, engine) for member in members]
    rows = {member.candidate: _describe(member, 0) | NO_NUMBERS for member in ensemble.failed}
    for index, (member, own) in enumerate(zip(members, criteria, strict=True)):
        best = max(criteria, key=lambda each: each.total(each.elpd_loo)[0])
        # Densities of standardised values exceed those in the user's units by log(scale) each.
        shift = -best.weights.sum() * np.log(units.scale) if units.is_density else 0.0
        row = _describe(member, shift) | _criteria(own, best, shift)
        row["probability"] = ensemble.probabilities[index] if is_sound else None
        if "wbic" in extra:
            row["wbic"] = wbic(member.candidate, engine) - shift
        if "kfold" in extra:
            elpd, error = own.total(kfold(member.candidate, engine))
            row |= {"elpd_kfold": elpd + shift, "elpd_kfold_se": error}
        rows[member.candidate] = row
    total_weight = sum(candidate.weight for candidate in rows)
    return {
        "models": [
            rows[each] | {"prior_probability": each.weight / total_weight} for each in ensemble.models.candidates
        ],
        "inclusion": _inclusion(ensemble if is_sound else Ensemble(ensemble.models, [])),
        "loo_gain": _loo_gain(members, criteria) if is_sound else None,
    }


def _describe(member: Member, shift: float) -> Record:
    candidate, fit = member.candidate, member.fit
    return {
        "name": candidate.name,
        "likelihood": candidate.likelihood,
        "means": candidate.means,
        "spreads": candidate.spreads,
        "priors": dict(
            candidate.priors[name] for name in candidate.target.function.parameters if name in candidate.priors
        ),
        "engine": fit.engine,
        "diagnostics": fit.diagnostics,
        "problem": fit.problem,
        "log_ml": fit.log_ml + shift,
        "log_ml_error": fit.log_ml_error,
    }


def _criteria(own: Criteria, best: Criteria, shift: float) -> Record:
    elpd_loo, elpd_loo_se = own.total(own.elpd_loo)
    elpd_waic, elpd_waic_se = own.total(own.lppd - own.p_waic)
    elpd_diff, elpd_diff_se = own.total(own.elpd_loo - best.elpd_loo)
    deviance = own.mean_deviance - 2 * shift
    return {
        "elpd_loo": elpd_loo + shift,
        "elpd_loo_se": elpd_loo_se,
        "p_loo": own.total(own.lppd - own.elpd_loo)[0],
        "elpd_diff": elpd_diff,
        "elpd_diff_se": elpd_diff_se,
        "max_pareto_k": min(np.nanmax(own.pareto_k), 99.0),
        "loo_refits": own.refitted,
        "loo_unreliable": own.unreliable,
        "elpd_waic": elpd_waic + shift,
        "elpd_waic_se": elpd_waic_se,
        "p_waic": own.total(own.p_waic)[0],
        "waic_unreliable": int(np.sum(own.p_waic > WAIC_WARNING)),
        "mean_deviance": deviance,
        "dic": deviance + own.p_d,
        "p_d": own.p_d,
        "dic_pv": deviance + own.p_v,
        "p_v": own.p_v,
    }


def _inclusion(ensemble: Ensemble) -> Record:
    """Log inclusion Bayes factors; None where the models do not differ in that respect."""
    return {
        "difference": ensemble.log_bf(has_difference),
        "unequal_spread": ensemble.log_bf(lambda candidate: candidate.spreads == "separate"),
        "outliers": ensemble.log_bf(lambda candidate: candidate.likelihood == "student_t"),
        "extra_variation": ensemble.log_bf(lambda candidate: candidate.likelihood == "negative_binomial"),
    }


def _loo_gain(members: list[Member], criteria: list[Criteria]) -> Record | None:
    """How much better the best model with a difference predicts than the best one without."""
    sides = [
        [own for m, own in zip(members, criteria, strict=True) if m.candidate.has_difference == side] for side in (1, 0)
    ]
    if not all(sides):
        return None
    present, absent = (max(side, key=lambda own: own.total(own.elpd_loo)[0]) for side in sides)
    return dict(zip(("elpd", "se"), present.total(present.elpd_loo - absent.elpd_loo), strict=True))
