"""The analyst's own models, built with Bambi."""

from dataclasses import dataclass, replace

import bambi as bmb
import formulae
import numpy as np
import pytensor
from pymc.model.transform.optimization import freeze_dims_and_data

from bayesbrief.config.analysis import Analysis
from bayesbrief.config.user_model import columns_in, left_side
from bayesbrief.data.observations import Observations
from bayesbrief.errors import InputError
from bayesbrief.inference.function import ModelFunction
from bayesbrief.inference.modes import find_modes
from bayesbrief.inference.predictive import independent_prior_points
from bayesbrief.inference.target import Target
from bayesbrief.models.candidate import Candidate, Coefficient, ModelSet, Units
from bayesbrief.models.custom_automatic import automatic_priors, cancelling_priors, wide_priors
from bayesbrief.models.custom_difference import check_difference, coefficient_contrast, is_own_coefficient
from bayesbrief.models.custom_draft import Draft, blamed_on
from bayesbrief.models.custom_levels import Predictions
from bayesbrief.models.custom_priors import Prior, in_words, missing_prior, stated_priors
from bayesbrief.models.custom_rows import distinct_rows
from bayesbrief.models.custom_terms import COMPARED, Aliases, Slot, compares

LIKELIHOODS = {
    "gaussian": "normal",
    "t": "student_t",
    "negativebinomial": "negative_binomial",
    "cumulative": "cumulative_logit",
}
TRIAL_STARTS = 1024


@dataclass(frozen=True, kw_only=True)
class CustomModels(ModelSet):
    drafts: dict[str, Draft]
    has_automatic_priors: bool


@dataclass(frozen=True)
class Reported:
    """Where the levels are taken whose difference gets a verdict."""

    shown: list  # the groups, or the predictor's values
    at_least: float | None  # of ordered answers


def has_contrast(analysis: Analysis) -> bool:
    """If not, the question is which model is best. A lone model has no rival, so it keeps its contrast."""
    if not (analysis.group or analysis.predictor):
        return False
    return len(analysis.models) == 1 or len(_with_difference(analysis)) < len(analysis.models)


def custom_models(
    sample: Observations,
    x_shown: np.ndarray | None,
    at_least: float | None,
    analysis: Analysis,
    wide: str | None = None,
) -> CustomModels:
    """`wide` asks for that model alone, with priors that leave its estimate to the data. Its evidence means nothing."""
    reported = None
    if has_contrast(analysis):
        _check_contrast(analysis, sample)
        reported = Reported(list(sample.labels if x_shown is None else x_shown), at_least)
    # Single trials and their totals give the same Bayes factors. Prediction is judged on whole rows.
    is_binomial = all(spec.family == "binomial" for spec in analysis.models.values())
    rows = distinct_rows(sample, analysis, as_totals=is_binomial and sample.splits_rows and not reported)
    drafts = [Draft.of(name, spec, rows) for name, spec in analysis.models.items()]
    priors, has_automatic_priors = _priors(drafts, _with_difference(analysis) if reported else set())
    if wide:
        priors = {draft: wide_priors(draft, own) for draft, own in priors.items() if draft.name == wide}
    frame = rows.frame
    return CustomModels(
        [_candidate(draft, own, analysis, reported) for draft, own in priors.items()],
        rows.y,
        frame[COMPARED].cat.codes.to_numpy() if analysis.group else np.zeros(len(frame), dtype=int),
        frame[COMPARED].to_numpy() if analysis.predictor else None,
        Units(x_shown=x_shown),
        drafts={draft.name: draft for draft in drafts},
        has_automatic_priors=has_automatic_priors,
    )


def _with_difference(analysis: Analysis) -> set[str]:
    aliases, names = Aliases.of(analysis), set()
    for name, spec in analysis.models.items():
        with blamed_on(name, spec, aliases):
            terms = [term.name for term in formulae.model_description(aliases.formulas(spec.formula)[0]).terms]
        terms = list(filter(is_own_coefficient, terms)) if analysis.difference else terms
        if any(compares(term, aliases.has_groups) for term in terms):
            names.add(name)
    return names


def _check_contrast(analysis: Analysis, sample: Observations) -> None:
    if analysis.difference:
        check_difference(analysis, sample.labels)
    if not _with_difference(analysis):
        wanted = analysis.difference or analysis.group or analysis.predictor
        raise InputError(
            f"None of the `models` has a term for '{wanted}', so there is no difference to report. Add one, or remove "
            "`group`, `predictor` and `difference` to ask which model is best."
        )


def _priors(drafts: list[Draft], tested: set[str]) -> tuple[dict[Draft, dict[Slot, Prior]], bool]:
    """And whether any is automatic. `tested` names the models with the difference, if one gets a verdict."""
    stated, missing = {}, {}
    for draft in drafts:
        with blamed_on(draft.name, draft.spec, draft.rows.aliases):
            stated[draft] = stated_priors(draft.spec.priors, draft.free)
        missing[draft] = {slot: prior for slot, prior in automatic_priors(draft).items() if slot not in stated[draft]}
    if 0 < len(tested) < len(drafts):
        missing = cancelling_priors(missing, {draft for draft in drafts if draft.name in tested})
    priors = {draft: stated[draft] | missing[draft] for draft in drafts}
    unset = [(draft, slot) for draft in drafts for slot in draft.free if slot not in priors[draft]]
    if unset:
        draft, slot = min(unset, key=lambda pair: not pair[1].compares)
        raise InputError(f"Model '{draft.name}': {missing_prior(slot)}")
    return priors, any(missing.values())


def _candidate(draft: Draft, priors: dict[Slot, Prior], analysis: Analysis, reported: Reported | None) -> Candidate:
    spec, rows = draft.spec, draft.rows
    with blamed_on(draft.name, spec, rows.aliases):
        built = draft.built(priors)
        predictions = _predictions(draft, analysis, reported) if reported else None
        model = freeze_dims_and_data(built.backend.model)
        coefficients = dict(_coefficient(slot, draft.thresholds) for slot in draft.free)
        variables = [*coefficients, *(predictions.variables if predictions else [])]
        target = _with_start(ModelFunction(model, {variable: model[variable] for variable in variables}), rows.weights)
    comparing = [slot for slot in draft.of_mean if slot.compares]
    has_difference = bool(predictions.contrast if predictions and analysis.difference else comparing)

    if not spec.is_hierarchical and analysis.group:
        target = _with_group_starts(target, rows.frame[COMPARED].cat.codes.to_numpy())
    role = analysis.group or analysis.predictor or ""
    spread_differs = any(role in columns_in(formula) for formula in spec.formula[1:] if left_side(formula) != "nu")
    return Candidate(
        draft.name,
        LIKELIHOODS.get(spec.likelihood, spec.likelihood),
        "separate" if has_difference else "equal",
        "separate" if spread_differs else "equal",
        replace(target, derive=predictions or dict),
        in_words(priors),
        spec.weight,
        spec.is_hierarchical,
        coefficients,
        is_partial=bool(analysis.difference) and len(comparing) > 1,
        is_about_mean=spec.likelihood != "lognormal",
    )


def _predictions(draft: Draft, analysis: Analysis, reported: Reported) -> Predictions:
    rows, link = draft.rows, draft.links[draft.parent]
    comparing = [slot for slot in draft.of_mean if slot.compares]
    if analysis.predictor and any(slot.has_levels_of(COMPARED) for slot in draft.of_mean if not slot.varies):
        raise InputError(f"`C({analysis.predictor})` has no slope. Set `group: {analysis.predictor}` for `predictor`.")
    if any(slot.is_offset for slot in comparing):
        raise InputError("an offset's slope is fixed, so its column cannot be the `predictor`.")
    if draft.spec.likelihood == "lognormal":
        if link.name != "identity":
            raise InputError("the lognormal family already takes the logarithm. Remove `mu` from `links`.")
        link = bmb.Link("log")  # so the levels are medians
    predictions = Predictions.of(draft.of_mean, link, rows.frame, rows.weights, reported.shown)
    if reported.at_least is not None:
        below = int(np.sum(rows.answers < reported.at_least))
        if not 0 < below <= draft.thresholds:
            raise InputError("every answer is on one side of `at_least`. Set it to an answer that divides them.")
        predictions = predictions.above(below - 1, draft.thresholds)
    if not analysis.difference:
        return predictions
    return replace(
        predictions, contrast=coefficient_contrast(analysis, comparing, link.name, rows.frame, reported.shown)
    )


def _coefficient(slot: Slot, thresholds: int) -> tuple[str, Coefficient]:
    """Of a term such as 1|site, only the spread is reported."""
    suffix = "_sigma" if slot.varies else ""
    levels = [str(number + 1) for number in range(thresholds)] if slot.parameter == "threshold" else slot.levels
    return slot.variable + suffix, Coefficient("_".join(slot.key) + suffix, levels)


def _with_start(function: ModelFunction, weights: np.ndarray) -> Target:
    """The priors' centre; or their best draw, where the centre is impossible, as a rate of exp(0) is."""
    with pytensor.config.change_flags(mode="FAST_COMPILE"):
        initial = function.model.initial_point(random_seed=0)
    centre = function.flatten({key: initial[each.value.name] for key, each in function.parameters.items()})
    target = Target(function, {}, weights, centre[None])
    if np.isfinite(target.log_density(target.starts)).all():
        return target
    trials = independent_prior_points(function, TRIAL_STARTS, seed=0)
    return replace(target, starts=trials[[target.log_density(trials).argmax()]])


def _with_group_starts(target: Target, group: np.ndarray) -> Target:
    """Add the best fit to each group nearly alone, where a model with one mean can have further modes."""
    starts = [target.starts[0]]
    for index in range(group.max() + 1):
        tilted = replace(target, weights=target.weights * np.where(group == index, 1, 0.05))
        starts += [mode.centre for mode in find_modes(tilted.log_density, target.starts, 0.1)]
    return replace(target, starts=np.array(starts))
