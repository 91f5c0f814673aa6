"""The fit of the analyst's own models where they have nothing to contrast."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import xarray as xr

from bayesbrief.config.analysis import Analysis
from bayesbrief.decision.choice import in_order
from bayesbrief.evidence.draws import choice_tree
from bayesbrief.evidence.model_table import model_table
from bayesbrief.evidence.quantities import coefficients
from bayesbrief.families.family import Setup
from bayesbrief.families.ordinal.answers import name_of
from bayesbrief.inference.engine import Engine
from bayesbrief.inference.fit import Fit
from bayesbrief.models.custom import CustomModels
from bayesbrief.models.custom_draft import Draft
from bayesbrief.models.custom_shapes import terms_of
from bayesbrief.models.ensemble import Ensemble, Member
from bayesbrief.resources import library_versions
from bayesbrief.results.choice import Basis, Contest, ModelFit
from bayesbrief.results.data import DataSource
from bayesbrief.results.fit import FitRecord, Layout
from bayesbrief.robustness.fit_pictures import curve, histogram, scatter
from bayesbrief.robustness.replicates import Replicates
from bayesbrief.stages.prepare import Prepared

EVIDENCE = ("log_ml", "log_ml_error", "probability", "wbic")


@dataclass(frozen=True)
class Axis:
    column: str
    x: np.ndarray
    factor: np.ndarray  # that brings each row to the typical offset
    scaled_by: list[str]


def fit_choice(
    prepared: Prepared,
    data: DataSource,
    analysis: Analysis,
    layout: Layout,
    engine: Engine,
    finished: Mapping[str, Fit] | None,
) -> tuple[FitRecord, xr.DataTree]:
    setup, models = prepared.setup, prepared.setup.models()
    assert isinstance(models, CustomModels)
    ensemble = Ensemble.fit(models, engine, finished)
    basis: Basis = "loo" if models.has_automatic_priors else "probability"
    rows = model_table(ensemble, analysis.criteria, engine).rows
    if models.has_automatic_priors:  # their widths, which nobody chose, would set the evidence
        rows = [row.changed(**dict.fromkeys(EVIDENCE)) for row in rows]
    record = FitRecord(
        kind=setup.family.name,
        design=setup.design.name,
        layout=layout.changed(voice="choice"),
        inferred=prepared.inferred,
        data=data,
        rows=prepared.rows,
        groups=setup.family.summaries(setup.on(prepared.complete)),
        groups_as_modelled=setup.family.summaries(setup),
        findings=prepared.findings,
        ignore=analysis.ignore,
        models=rows,
        coefficients=coefficients(ensemble),
        contest=_contest(ensemble, models, basis, setup, engine.seed),
        versions=library_versions(),
    )
    if ensemble.problem:
        return record, xr.DataTree()
    return record, choice_tree(ensemble, in_order(rows, basis)[0].name, engine.seed)


def _contest(ensemble: Ensemble, models: CustomModels, basis: Basis, setup: Setup, seed: int) -> Contest:
    if ensemble.problem:
        return Contest(basis=basis, failure=ensemble.problem, fits=[], column=None, data=None, answers=[])
    replicates = {each: Replicates.of(each, models.drafts[each.candidate.name], seed) for each in ensemble.members}
    first = replicates[ensemble.members[0]]
    rows = first.draft.rows
    axis = _shared_axis(list(models.drafts.values()), first)
    return Contest(
        basis=basis,
        failure=None,
        fits=[_model_fit(member, own, axis) for member, own in replicates.items()],
        column=axis.column if axis else None,
        scaled_by=axis.scaled_by if axis else [],
        data=scatter(axis.x, first.y * axis.factor, first.weights, first.shows_points) if axis else None,
        answers=[name_of(each, setup.sample) for each in rows.answers] if first.draft.thresholds else [],
    )


def _shared_axis(drafts: list[Draft], any_one: Replicates) -> Axis | None:
    """The one column that every model's prediction is a curve in, once an offset common to all is divided out."""
    is_common = len({frozenset(slot.path for slot in draft.log_offsets) for draft in drafts}) == 1
    offsets = [slot for draft in drafts for slot in draft.log_offsets] if is_common else []
    undo = any_one.draft.rows.aliases.undo
    used = {undo(alias) for draft in drafts for slot in draft.slots if slot not in offsets for alias in slot.columns}
    if len(used) != 1 or not used <= any_one.columns.keys():
        return None
    (column,), own = used, [slot for slot in any_one.draft.slots if slot in offsets]
    offset = np.zeros(len(any_one.cells)) + sum(slot.values[any_one.cells, 0] for slot in own)
    factor = np.exp(np.average(offset, weights=any_one.weights) - offset)
    return Axis(column, any_one.columns[column], factor, sorted(undo(alias) for slot in own for alias in slot.columns))


def _model_fit(member: Member, own: Replicates, axis: Axis | None) -> ModelFit:
    draft = own.draft
    return ModelFit(
        name=draft.name,
        formula=draft.spec.formula,
        link="log" if draft.spec.likelihood == "lognormal" else draft.links[draft.parent].name,
        terms=terms_of(draft),
        parameters=member.candidate.target.function.dimension,
        typical_miss=own.typical_miss if own.shows_points else None,
        coverage=own.coverage,
        shape_gap=own.shape_gap,
        observations=own.weights.sum(),
        curve=curve(axis.x, own.expected * axis.factor, own.simulated * axis.factor) if axis else [],
        predicted=scatter(own.expected, own.y, own.weights, own.shows_points),
        residuals=own.residuals,
        histogram=histogram(own.y, own.simulated, own.weights),
    )
