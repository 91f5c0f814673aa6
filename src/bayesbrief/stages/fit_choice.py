"""The fit of the analyst's own models where they have nothing to contrast."""

from collections.abc import Mapping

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
    used = {column for draft in models.drafts.values() for column in draft.spec.columns}
    column = min(used) if len(used) == 1 and used <= first.columns.keys() else None
    return Contest(
        basis=basis,
        failure=None,
        fits=[_model_fit(member, own, column) for member, own in replicates.items()],
        column=column,
        data=scatter(first.columns[column], first.y, first.weights, first.shows_points) if column else None,
        answers=[name_of(each, setup.sample) for each in rows.answers] if first.draft.thresholds else [],
    )


def _model_fit(member: Member, own: Replicates, column: str | None) -> ModelFit:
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
        curve=curve(own.columns[column], own.expected, own.simulated) if column else [],
        predicted=scatter(own.expected, own.y, own.weights, own.shows_points),
        residuals=own.residuals,
        histogram=histogram(own.y, own.simulated, own.weights),
    )
