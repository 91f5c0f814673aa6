"""The analyst's own models, built with Bambi."""

import re
from dataclasses import replace
from typing import Any

import bambi as bmb
import numpy as np
import pandas as pd
import pytensor
import pytensor.tensor as pt
from pymc.model.transform.optimization import freeze_dims_and_data
from pytensor.graph import graph_replace

from bayesbrief.config.analysis import Analysis
from bayesbrief.config.user_model import UserModel, columns_in, left_side
from bayesbrief.data.sample import Sample
from bayesbrief.errors import InputError, offer
from bayesbrief.inference.function import ModelFunction
from bayesbrief.inference.modes import find_modes
from bayesbrief.inference.target import Target
from bayesbrief.models.candidate import Candidate, ModelSet, Sharing, Units
from bayesbrief.models.custom_priors import bambi_priors
from bayesbrief.models.linear import shown_predictor

LIKELIHOODS = {"gaussian": "normal", "t": "student_t", "negativebinomial": "negative_binomial"}
KINDS = {"bernoulli": "binary", "poisson": "count", "negativebinomial": "count"}
FUNCTIONS = {"exp": np.exp, "log": np.log, "sqrt": np.sqrt}
MOST_PATTERNS = 60
MOST_ROWS = 200_000


def custom_models(sample: Sample, analysis: Analysis) -> ModelSet:
    units = Units(x_shown=shown_predictor(sample))
    frame, weights, averaging = _model_frame(sample, analysis, units)
    candidates = []
    for name, spec in analysis.models.items():
        try:
            candidates.append(_candidate(name, spec, analysis, sample, frame, weights, averaging))
        except InputError as error:
            raise InputError(f"Model '{name}': {error}") from None
    if not any(candidate.has_difference for candidate in candidates):
        wanted = analysis.difference or analysis.group or analysis.predictor
        raise InputError(f"None of the `models` has a term for '{wanted}', so there is no difference to report.")
    group = frame[analysis.group].cat.codes.to_numpy() if analysis.group else np.zeros(len(frame), dtype=int)
    x = frame[analysis.predictor].to_numpy() if analysis.predictor else None
    return ModelSet(candidates, frame[analysis.outcome].to_numpy(float), group, x, units)


def _model_frame(sample: Sample, analysis: Analysis, units: Units) -> tuple[pd.DataFrame, np.ndarray, np.ndarray]:
    """The distinct rows, then rows of weight 0 that ask what the same cases would give in each group.

    Also the weights, and the matrix that averages those extra rows into one level per group.
    """
    assert sample.frame is not None
    role = str(analysis.group or analysis.predictor)
    compared = pd.Categorical.from_codes(sample.group, sample.labels) if analysis.group else sample.x
    rows = sample.frame.assign(**{role: compared, str(analysis.outcome): sample.y})
    counts = pd.Series(sample.weight, rows.index).groupby([rows[name] for name in rows], observed=True).sum()
    if len(counts) > MOST_ROWS:
        raise InputError(f"Your own `models` take up to {MOST_ROWS:,} distinct rows, and there are {len(counts):,}.")
    rows, weights = counts.index.to_frame(index=False), counts.to_numpy()
    for name in rows.select_dtypes("category"):
        rows[name] = rows[name].cat.remove_unused_categories().cat.as_ordered()  # keeps the baseline first

    spaced = np.searchsorted(np.cumsum(weights), (np.arange(MOST_PATTERNS) + 0.5) / MOST_PATTERNS * weights.sum())
    cases = rows.iloc[spaced if sample.frame.size else spaced[:1]]
    shown = sample.labels if units.x_shown is None else units.x_shown
    extra = [cases.assign(**{role: value}).astype(rows.dtypes) for value in shown]
    averaging = np.kron(np.eye(len(shown)), np.full(len(cases), 1 / len(cases)))
    return pd.concat([rows, *extra], ignore_index=True), np.pad(weights, (0, averaging.shape[1])), averaging


def _candidate(
    name: str,
    spec: UserModel,
    analysis: Analysis,
    sample: Sample,
    frame: pd.DataFrame,
    weights: np.ndarray,
    averaging: np.ndarray,
) -> Candidate:
    if (kind := KINDS.get(spec.family, "continuous")) != sample.kind:
        raise InputError(f"the family '{spec.family}' is for `kind: {kind}`, but the outcome is {sample.kind}.")
    built, words = _build(spec, frame)
    model = freeze_dims_and_data(built.backend.model)
    mean = model[built.family.likelihood.parent]
    # Levels are for an average site, school or other cluster.
    average_cluster = {rv: pt.zeros(rv.type.shape) for rv in model.free_RVs if rv.name.endswith("_offset")}
    mean = graph_replace(mean, average_cluster, strict=False) if average_cluster else mean
    quantities = {rv.name: rv for rv in model.free_RVs if rv not in average_cluster}
    quantities["level"] = averaging @ pt.broadcast_to(mean, (len(frame),))[-averaging.shape[1] :]

    role = str(analysis.group or analysis.predictor)
    has_difference = role in columns_in(spec.formula[0])
    if analysis.difference:
        difference = _named_difference(analysis.difference, model)
        has_difference = difference is not None
        if has_difference and (link := _link_of(analysis.difference, built)) != "identity":
            raise InputError(
                f"`difference` names a coefficient on the {link} scale, which is not in the outcome's units. Remove "
                "`difference` to compare predicted outcomes; the appendix lists every coefficient."
            )
        quantities["difference"] = pt.zeros(()) if difference is None else difference
    by_group = any(role in columns_in(formula) for formula in spec.formula[1:] if left_side(formula) != "nu")
    means: Sharing = "separate" if has_difference else "equal"

    function = ModelFunction(model, quantities)
    with pytensor.config.change_flags(mode="FAST_COMPILE"):
        initial = model.initial_point(random_seed=0)
    start = function.flatten({key: initial[each.value.name] for key, each in function.parameters.items()})
    target = Target(function, {}, weights, start[None])
    if not spec.is_hierarchical and analysis.group:
        target = _with_group_starts(target, frame[analysis.group].cat.codes.to_numpy())
    likelihood = LIKELIHOODS.get(spec.family, spec.family)
    spreads: Sharing = "separate" if by_group else "equal"
    return Candidate(name, likelihood, means, spreads, target, words, spec.weight, spec.is_hierarchical)


def _build(spec: UserModel, frame: pd.DataFrame) -> tuple[bmb.Model, dict[str, tuple[str, str]]]:
    links = ({"mu": "log"} if spec.family == "gamma" else {}) | spec.links
    options: dict[str, Any] = {
        "family": spec.family,
        "center_predictors": False,  # so that the intercept's prior is on the intercept as written
        "auto_scale": False,
        "extra_namespace": FUNCTIONS,
    }
    try:
        formula = bmb.Formula(*spec.formula)
        draft = bmb.Model(formula, frame, **options)
        priors, words = bambi_priors(spec.priors, draft)
        if unknown := links.keys() - draft.family.link.keys():
            raise InputError(f"`links` has '{min(unknown)}'. {offer(min(unknown), draft.family.link)}")
        chosen = draft.family.link | {name: bmb.Link(link) for name, link in links.items()}
        model = bmb.Model(formula, frame, priors=priors, link=chosen, **options)
        model.build()
    except InputError:
        raise
    except Exception as error:  # Bambi and its formula parser raise many types for a bad formula
        raise InputError(f"Bambi cannot build `{'; '.join(spec.formula)}`: {error}") from None
    return model, words


def _named_difference(text: str, model: Any) -> Any:
    """A coefficient such as `dose` or `group[treat]`, or one minus another. None if the model lacks them."""
    terms = [re.fullmatch(r"(.+?)(?:\[(.+)\])?", part.strip()) for part in re.split(r"\s-\s(?![^\[]*\])", text)]
    if len(terms) > 2 or not all(terms):
        raise InputError(f"`difference` is '{text}'. Write one coefficient, or two with ' - ' between them.")
    coefficients = []
    for name, level in (term.groups() for term in terms if term):
        if name not in model.named_vars:
            return None
        dims = model.named_vars_to_dims.get(name)
        levels = [str(each) for each in model.coords[dims[0]]] if dims else []
        if level in levels or (level is None and len(levels) <= 1):
            coefficients.append(model[name].ravel()[levels.index(level) if level else 0])
        else:
            raise InputError(f"`difference` needs one level of '{name}' in brackets. {offer(level or '', levels)}")
    return coefficients[0] - sum(coefficients[1:])


def _link_of(coefficient: str, model: bmb.Model) -> str:
    """Bambi prefixes a coefficient with its parameter, unless that is the mean."""
    links = model.family.link
    return links[
        next((name for name in links if coefficient.startswith(f"{name}_")), model.family.likelihood.parent)
    ].name


def _with_group_starts(target: Target, group: np.ndarray) -> Target:
    """Add the best fit to each group nearly alone, where a model with one mean can have further modes."""
    starts = [target.starts[0]]
    for index in range(group.max() + 1):
        tilted = replace(target, weights=target.weights * np.where(group == index, 1, 0.05))
        starts += [mode.centre for mode in find_modes(tilted.log_density, target.starts, 0.1)]
    return replace(target, starts=np.array(starts))
