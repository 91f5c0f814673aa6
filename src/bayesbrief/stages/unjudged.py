"""The part of the results that is the same whether they compare two sides or choose between models."""

from collections.abc import Sequence
from datetime import date

from bayesbrief.config.analysis import Analysis
from bayesbrief.decision.comparisons import estimate_of
from bayesbrief.decision.findings import standing
from bayesbrief.decision.model_checks import with_ties
from bayesbrief.results.analysis import Coefficient, Level, Plots, Results
from bayesbrief.results.finding import Finding
from bayesbrief.results.fit import CoefficientRow, FitRecord, GroupLevel
from bayesbrief.results.sensitivity import Sensitivity
from bayesbrief.results.settings import Settings


def unjudged(name: str, fit: FitRecord, analysis: Analysis, today: date, raised: Sequence[Finding]) -> Results:
    """With no verdict yet, and no comparisons."""
    findings = standing(raised, analysis)
    return Results(
        name=name,
        produced=today.isoformat(),
        verdict="withheld",
        featured=0,
        lead=0,
        comparisons=[],
        alarms=[finding for finding in findings if finding.effect != "note"],
        notes=[finding for finding in findings if finding.effect == "note"],
        ignored=[finding for finding in raised if finding.code in analysis.ignore],
        kind=fit.kind,
        design=fit.design,
        layout=fit.layout,
        inferred=fit.inferred,
        data=fit.data,
        rows=fit.rows,
        covariates=fit.covariates,
        groups=fit.groups,
        models=with_ties(fit.models),
        inclusion=fit.inclusion,
        loo_gain=fit.loo_gain,
        savage_dickey=fit.savage_dickey,
        log_bf_any=fit.log_bf_any,
        rests_on_averages=fit.rests_on_averages,
        classical=fit.classical,
        coefficients=[_coefficient(row, analysis.hdi_prob) for row in fit.coefficients],
        sensitivity=Sensitivity(prior_widths=[], variants=[], ropes=None),
        forecast=None,
        looks=[],
        segments=[],
        levels=[_level(level, analysis.hdi_prob) for level in fit.levels],
        checks=fit.robustness.checks,
        plots=Plots(groups=fit.groups_as_modelled, dots=None, x=fit.x_shown, grid=fit.grid, chart=fit.chart),
        settings=Settings.model_validate(analysis.model_dump(mode="json", by_alias=True)),
        stated_settings=analysis.stated,
        versions=fit.versions,
    )


def _level(level: GroupLevel, hdi_prob: float) -> Level:
    return Level(p_highest=level.p_highest, p_lowest=level.p_lowest, **dict(estimate_of(level.posterior, hdi_prob)))


def _coefficient(row: CoefficientRow, hdi_prob: float) -> Coefficient:
    estimate = estimate_of(row.posterior, hdi_prob)
    return Coefficient(model=row.model, name=row.name, mean=row.mean, sd=row.sd, **dict(estimate))
