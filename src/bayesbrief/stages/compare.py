"""A fit judged by the analyst's standards: intervals, ROPE and verdicts. Quick, and free of PyMC."""

from collections.abc import Sequence
from datetime import date

from bayesbrief.config.analysis import Analysis
from bayesbrief.decision.analysis import decide_analysis, forecast_for
from bayesbrief.decision.comparisons import estimate_of
from bayesbrief.decision.featured import front_runner
from bayesbrief.decision.findings import cross_check, old_data, unsettled
from bayesbrief.decision.judge import Judge
from bayesbrief.decision.model_checks import disagreements, model_fit, with_ties
from bayesbrief.decision.outlook import across_ropes
from bayesbrief.decision.segments import judge_interaction, judge_segments, other_harms
from bayesbrief.errors import InputError
from bayesbrief.results.analysis import Coefficient, Level, Plots, Results
from bayesbrief.results.comparison import AnyComparison
from bayesbrief.results.finding import Finding
from bayesbrief.results.fit import CoefficientRow, Evidence, FitRecord, GroupLevel
from bayesbrief.results.sensitivity import (
    JudgedLook,
    JudgedVariant,
    JudgedWidth,
    Sensitivity,
)
from bayesbrief.results.settings import Settings


def compare(name: str, fit: FitRecord, analysis: Analysis, today: date, further: Sequence[Finding] = ()) -> Results:
    """`further` holds the findings that come from comparing with earlier runs."""
    raised = [
        *unsettled(fit.findings, analysis),
        *further,
        *old_data(fit.data, analysis.max_age_days, today),
        *cross_check(fit),
    ]
    standing = [finding for finding in raised if finding.code not in analysis.ignore]
    decided, robustness = decide_analysis(fit, analysis, standing), fit.robustness
    if robustness.contrast != decided.featured:
        raise InputError("The config changed during the run. The next run will pick that up.")
    featured, judge = decided.comparisons[decided.featured], decided.judges[decided.featured]
    could_use_more = not analysis.finished and featured.follows != "choose_horizon"
    return Results(
        name=name,
        produced=today.isoformat(),
        verdict=featured.verdict,
        featured=decided.featured,
        lead=decided.featured,
        comparisons=decided.comparisons,
        front_runner=front_runner(fit, decided.comparisons, analysis),
        tied_with=decided.tied_with,
        alarms=[finding for finding in standing if finding.effect != "note"],
        notes=[finding for finding in standing if finding.effect == "note"],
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
        disagreements=disagreements(fit, featured, analysis.odds_needed),
        classical=fit.classical,
        coefficients=[judged_coefficient(row, analysis.hdi_prob) for row in fit.coefficients],
        sensitivity=_sensitivity(fit, featured, judge),
        forecast=forecast_for(fit, decided.featured, featured, judge) if could_use_more else None,
        looks=[JudgedLook(n=look.n, until=look.until, **dict(judge(look.evidence))) for look in robustness.looks],
        segments=judge_segments(fit, judge),
        other_harms=other_harms(fit, decided.judges),
        interaction=judge_interaction(fit, judge) if analysis.by else None,
        levels=[_level(level, analysis.hdi_prob) for level in fit.levels],
        checks=robustness.checks,
        fit_check=model_fit(fit),
        plots=Plots(groups=fit.groups_as_modelled, dots=fit.dots, x=fit.x_shown, grid=fit.grid, chart=fit.chart),
        settings=Settings.model_validate(analysis.model_dump(mode="json", by_alias=True)),
        stated_settings=analysis.stated,
        versions=fit.versions,
    )


def _sensitivity(fit: FitRecord, featured: AnyComparison, judge: Judge) -> Sensitivity:
    robustness, evidence = fit.robustness, fit.contrasts[fit.robustness.contrast].evidence
    return Sensitivity(
        prior_widths=[
            JudgedWidth(factor=each.factor, **dict(judge(each.evidence))) for each in robustness.prior_widths
        ],
        variants=[
            JudgedVariant(
                change=each.change,
                likelihood=each.likelihood,
                count=each.count,
                rows=each.rows,
                **dict(judge(each.evidence)),
            )
            for each in robustness.variants
        ],
        ropes=across_ropes(evidence, judge, featured.rope) if isinstance(evidence, Evidence) else None,
    )


def _level(level: GroupLevel, hdi_prob: float) -> Level:
    return Level(p_highest=level.p_highest, p_lowest=level.p_lowest, **dict(estimate_of(level.posterior, hdi_prob)))


def judged_coefficient(row: CoefficientRow, hdi_prob: float) -> Coefficient:
    estimate = estimate_of(row.posterior, hdi_prob)
    return Coefficient(model=row.model, name=row.name, mean=row.mean, sd=row.sd, **dict(estimate))
