"""The analyst's own models, built with Bambi."""

from dataclasses import dataclass, replace
from typing import Any

import bambi as bmb
import numpy as np
import pandas as pd
import pytensor
from pymc.model.transform.optimization import freeze_dims_and_data

from bayesbrief.config.analysis import Analysis
from bayesbrief.config.user_model import UserModel, columns_in, left_side
from bayesbrief.data.observations import Observations
from bayesbrief.errors import InputError, offer, private
from bayesbrief.inference.function import ModelFunction
from bayesbrief.inference.modes import find_modes
from bayesbrief.inference.predictive import independent_prior_points
from bayesbrief.inference.target import Target
from bayesbrief.models.candidate import Candidate, Coefficient, ModelSet, Units
from bayesbrief.models.custom_difference import check_difference, coefficient_contrast
from bayesbrief.models.custom_levels import Predictions
from bayesbrief.models.custom_priors import for_bambi, stated_priors, wide_priors
from bayesbrief.models.custom_terms import COMPARED, OUTCOME, Aliases, Slot

LIKELIHOODS = {"gaussian": "normal", "t": "student_t", "negativebinomial": "negative_binomial"}
DISCRETE = ("bernoulli", "poisson", "negativebinomial")
FUNCTIONS = {"exp": np.exp, "log": np.log, "sqrt": np.sqrt}
MOST_ROWS = 200_000
TRIAL_STARTS = 1024


@dataclass(frozen=True)
class Rows:
    """The distinct rows, with their columns under aliases."""

    frame: pd.DataFrame
    weights: np.ndarray
    aliases: Aliases
    shown: list  # the groups, or the predictor's values, at which levels are reported


def custom_models(sample: Observations, x_shown: np.ndarray | None, analysis: Analysis) -> ModelSet:
    if analysis.difference:
        check_difference(analysis, sample.labels)
    models = _model_set(sample, Units(x_shown=x_shown), analysis, list(analysis.models), is_wide=False)
    if not any(candidate.has_difference for candidate in models.candidates):
        wanted = analysis.difference or analysis.group or analysis.predictor
        raise InputError(f"None of the `models` has a term for '{wanted}', so there is no difference to report.")
    return models


def with_wide_priors(sample: Observations, x_shown: np.ndarray | None, analysis: Analysis, name: str) -> ModelSet:
    """One of the models, with priors that leave its estimate to the data. Its evidence means nothing."""
    return _model_set(sample, Units(x_shown=x_shown), analysis, [name], is_wide=True)


def _model_set(sample: Observations, units: Units, analysis: Analysis, names: list[str], is_wide: bool) -> ModelSet:
    rows = _distinct_rows(sample, analysis, units)
    candidates = []
    for name in names:
        try:
            candidates.append(_candidate(name, analysis, rows, is_wide))
        except InputError as error:
            raise InputError(f"Model '{name}': {error}") from None
    y, compared = rows.frame[OUTCOME].to_numpy(float), rows.frame[COMPARED]
    if analysis.group:
        return ModelSet(candidates, y, compared.cat.codes.to_numpy(), None, units)
    return ModelSet(candidates, y, np.zeros(len(y), dtype=int), compared.to_numpy(), units)


def _distinct_rows(sample: Observations, analysis: Analysis, units: Units) -> Rows:
    assert sample.frame is not None
    aliases = Aliases.of(analysis)
    compared = pd.Categorical.from_codes(sample.group, sample.labels) if analysis.group else sample.x
    rows = sample.frame.rename(columns=aliases.by_column).assign(**{COMPARED: compared, OUTCOME: sample.y})
    counts = pd.Series(sample.weight, rows.index).groupby([rows[name] for name in rows], observed=True).sum()
    if len(counts) > MOST_ROWS:
        raise InputError(f"Your own `models` take up to {MOST_ROWS:,} distinct rows, and there are {len(counts):,}.")
    rows = counts.index.to_frame(index=False)
    for name in rows.select_dtypes("category"):
        rows[name] = rows[name].cat.remove_unused_categories().cat.as_ordered()  # keeps the baseline first
    return Rows(rows, counts.to_numpy(), aliases, list(sample.labels if units.x_shown is None else units.x_shown))


def _candidate(name: str, analysis: Analysis, rows: Rows, is_wide: bool) -> Candidate:
    spec = analysis.models[name]
    built, slots, words = _build(spec, rows, is_wide)
    parent = built.family.likelihood.parent
    link = built.family.link[parent]
    of_mean = [slot for slot in slots if slot.parameter == parent]
    if analysis.predictor and any(slot.has_levels_of(COMPARED) for slot in of_mean if not slot.varies):
        raise InputError(f"`C({analysis.predictor})` has no slope. Set `group: {analysis.predictor}` for `predictor`.")
    predictions = Predictions.of(of_mean, link, rows.frame, rows.weights, rows.shown)
    comparing = [slot for slot in of_mean if slot.compares]
    has_difference, is_partial = bool(comparing), False
    if analysis.difference:
        contrast = coefficient_contrast(analysis, comparing, link.name, rows.frame, rows.shown)
        predictions = replace(predictions, contrast=contrast)
        has_difference, is_partial = bool(contrast), len(comparing) > 1

    model = freeze_dims_and_data(built.backend.model)
    coefficients = dict(map(_coefficient, slots))
    reported = {variable: model[variable] for variable in (*coefficients, *predictions.variables)}
    target = _with_start(ModelFunction(model, reported), rows.weights)
    if not spec.is_hierarchical and analysis.group:
        target = _with_group_starts(target, rows.frame[COMPARED].cat.codes.to_numpy())
    role = str(analysis.group or analysis.predictor)
    spread_differs = any(role in columns_in(formula) for formula in spec.formula[1:] if left_side(formula) != "nu")
    return Candidate(
        name,
        LIKELIHOODS.get(spec.family, spec.family),
        "separate" if has_difference else "equal",
        "separate" if spread_differs else "equal",
        replace(target, derive=predictions),
        words,
        spec.weight,
        spec.is_hierarchical,
        coefficients,
        is_partial,
    )


def _build(spec: UserModel, rows: Rows, is_wide: bool) -> tuple[bmb.Model, list[Slot], dict[str, tuple[str, str]]]:
    links = ({"mu": "log"} if spec.family == "gamma" else {}) | spec.links
    options: dict[str, Any] = {
        "family": spec.family,
        "center_predictors": False,  # so that the intercept's prior is on the intercept as written
        "auto_scale": False,
        "extra_namespace": FUNCTIONS,
    }
    try:
        formula = bmb.Formula(*rows.aliases.formulas(spec.formula))
        draft = bmb.Model(formula, rows.frame, **options)
        slots = rows.aliases.slots(draft)
        priors, words = stated_priors(spec.priors, slots)
        if unknown := links.keys() - draft.family.link.keys():
            choices = offer(min(unknown), draft.family.link, are_private=False)
            raise InputError(f"`links` has '{min(unknown)}'. {choices}")
        options["link"] = draft.family.link | {name: bmb.Link(link) for name, link in links.items()}
        if is_wide:
            parent = draft.family.likelihood.parent
            priors = wide_priors(priors, parent, options["link"], *_mean_and_sd(rows, spec.family))
        model = bmb.Model(formula, rows.frame, priors=for_bambi(priors), **options)
        model.build()
    except InputError:
        raise
    except Exception as error:  # Bambi and its formula parser raise many types for a bad formula
        reason = private(f": {rows.aliases.undo(str(error))}", ". `bayesbrief check` says why.")
        raise InputError(f"Bambi cannot build `{'; '.join(spec.formula)}`{reason}") from None
    return model, slots, words


def _mean_and_sd(rows: Rows, family: str) -> tuple[float, float]:
    """Rates and counts gain half an event, which keeps their links finite."""
    y, n = rows.frame[OUTCOME].to_numpy(float), rows.weights.sum()
    mean = (y @ rows.weights + 0.5) / (n + 1) if family in DISCRETE else y @ rows.weights / n
    return mean, float(np.sqrt((y - mean) ** 2 @ rows.weights / n))


def _coefficient(slot: Slot) -> tuple[str, Coefficient]:
    """Of a term such as 1|site, only the spread is reported."""
    suffix = "_sigma" if slot.varies else ""
    return slot.variable + suffix, Coefficient("_".join(slot.key) + suffix, slot.levels)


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
