"""Every model's evidence, criteria and diagnostics, in the user's units."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bayesbrief import progress
from bayesbrief.evidence.criteria import WAIC_WARNING, Criteria, compute_criteria
from bayesbrief.evidence.extra_criteria import kfold, wbic
from bayesbrief.evidence.stacking import stacking_weights
from bayesbrief.inference.engine import Engine
from bayesbrief.models.ensemble import Ensemble, Member, has_difference, varies_by_cluster
from bayesbrief.results.models import Diagnostics, Inclusion, LooGain, ModelRow


@dataclass(frozen=True)
class ModelTable:
    rows: list[ModelRow]
    inclusion: Inclusion
    loo_gain: LooGain | None


@progress.stage("scoring the models")
def model_table(ensemble: Ensemble, extra: Sequence[str], engine: Engine) -> ModelTable:
    """A failed fit gets a row with no numbers. If it could matter, no model gets a probability."""
    members, models, is_sound = ensemble.members, ensemble.models, not ensemble.problem
    total_weight = sum(candidate.weight for candidate in models.candidates)
    criteria = [compute_criteria(member.candidate.target, member.fit, engine) for member in members]
    rows = {member.candidate: _described(member, total_weight) for member in (*members, *ensemble.failed)}
    for index, (member, own) in enumerate(zip(members, criteria, strict=True)):
        # Densities of standardised values exceed those in the user's units by log(scale) each.
        shift = -own.weights.sum() * np.log(models.units.scale) if models.units.is_density else 0.0
        shift += models.log_jacobian
        row = _with_criteria(rows[member.candidate], own, max(criteria, key=_elpd_loo), shift).changed(
            log_ml=member.fit.log_ml + shift,
            log_ml_error=member.fit.log_ml_error,
            probability=ensemble.probabilities[index] if is_sound else None,
        )
        if "wbic" in extra:
            row = row.changed(wbic=wbic(member.candidate, engine) - shift)
        if "kfold" in extra:
            elpd, error = own.total(kfold(member.candidate, engine))
            row = row.changed(elpd_kfold=elpd + shift, elpd_kfold_se=error)
        rows[member.candidate] = row
    if is_sound and members[0].candidate.coefficients:  # the analyst's own
        shares = stacking_weights(np.column_stack([own.elpd_loo for own in criteria]), criteria[0].weights)
        for member, share in zip(members, shares, strict=True):
            rows[member.candidate] = rows[member.candidate].changed(stacking_weight=round(share, 6))
    ordered = [rows[candidate] for candidate in models.candidates]
    if not is_sound:
        return ModelTable(ordered, Inclusion(), None)
    return ModelTable(ordered, _inclusion(ensemble), _loo_gain(members, criteria))


def _elpd_loo(criteria: Criteria) -> float:
    return criteria.total(criteria.elpd_loo)[0]


def _described(member: Member, total_weight: float) -> ModelRow:
    candidate, fit = member.candidate, member.fit
    parameters = candidate.target.function.parameters
    return ModelRow(
        name=candidate.name,
        likelihood=candidate.likelihood,
        means=candidate.means,
        spreads=candidate.spreads,
        priors=dict(candidate.priors[name] for name in parameters if name in candidate.priors),
        prior_probability=candidate.weight / total_weight,
        engine=fit.engine,
        diagnostics=Diagnostics.model_validate(fit.diagnostics),
        failure=fit.problem,
    )


def _with_criteria(row: ModelRow, own: Criteria, best: Criteria, shift: float) -> ModelRow:
    elpd_loo, elpd_loo_se = own.total(own.elpd_loo)
    elpd_waic, elpd_waic_se = own.total(own.lppd - own.p_waic)
    elpd_diff, elpd_diff_se = own.total(own.elpd_loo - best.elpd_loo)
    deviance = own.mean_deviance - 2 * shift
    return row.changed(
        elpd_loo=elpd_loo + shift,
        elpd_loo_se=elpd_loo_se,
        p_loo=own.total(own.lppd - own.elpd_loo)[0],
        elpd_diff=elpd_diff,
        elpd_diff_se=elpd_diff_se,
        max_pareto_k=min(np.nanmax(own.pareto_k), 99.0),
        loo_refits=own.refitted,
        loo_unreliable=own.unreliable,
        elpd_waic=elpd_waic + shift,
        elpd_waic_se=elpd_waic_se,
        p_waic=own.total(own.p_waic)[0],
        waic_unreliable=int(np.sum(own.p_waic > WAIC_WARNING)),
        mean_deviance=deviance,
        dic=deviance + own.p_d,
        p_d=own.p_d,
        dic_pv=deviance + own.p_v,
        p_v=own.p_v,
    )


def _inclusion(ensemble: Ensemble) -> Inclusion:
    return Inclusion(
        difference=ensemble.log_bf(has_difference),
        unequal_spread=ensemble.log_bf(lambda candidate: candidate.spreads == "separate"),
        outliers=ensemble.log_bf(lambda candidate: candidate.likelihood.endswith("student_t")),
        extra_variation=ensemble.log_bf(lambda candidate: candidate.likelihood == "negative_binomial"),
        varies_by_cluster=ensemble.log_bf(varies_by_cluster),
    )


def _loo_gain(members: list[Member], criteria: list[Criteria]) -> LooGain | None:
    """How much better the best model with a difference predicts than the best one without."""
    with_difference = [own for member, own in zip(members, criteria, strict=True) if member.candidate.has_difference]
    without = [own for member, own in zip(members, criteria, strict=True) if not member.candidate.has_difference]
    if not (with_difference and without):
        return None
    present, absent = max(with_difference, key=_elpd_loo), max(without, key=_elpd_loo)
    elpd, error = present.total(present.elpd_loo - absent.elpd_loo)
    return LooGain(elpd=elpd, se=error)
