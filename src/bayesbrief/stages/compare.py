"""A fit judged by the analyst's standards: intervals, ROPE and verdicts. Quick, and free of PyMC."""

from collections.abc import Sequence
from datetime import date

from bayesbrief.config.analysis import Analysis
from bayesbrief.decision.analysis import decide_analysis, forecast_for
from bayesbrief.decision.featured import front_runner
from bayesbrief.decision.findings import raised_findings, standing
from bayesbrief.decision.judge import Judge
from bayesbrief.decision.model_checks import disagreements, model_fit
from bayesbrief.decision.outlook import across_ropes
from bayesbrief.decision.segments import judge_interaction, judge_segments, other_harms
from bayesbrief.errors import InputError
from bayesbrief.results.analysis import Results
from bayesbrief.results.comparison import AnyComparison
from bayesbrief.results.finding import Finding
from bayesbrief.results.fit import Evidence, FitRecord
from bayesbrief.results.sensitivity import JudgedLook, JudgedVariant, JudgedWidth, Sensitivity
from bayesbrief.stages.unjudged import unjudged


def compare(name: str, fit: FitRecord, analysis: Analysis, today: date, further: Sequence[Finding] = ()) -> Results:
    """`further` holds the findings that come from comparing with earlier runs."""
    raised = raised_findings(fit, analysis, today, further)
    decided = decide_analysis(fit, analysis, standing(raised, analysis))
    if fit.robustness.contrast != decided.featured:
        raise InputError("The config changed during the run. The next run will pick that up.")
    featured, judge = decided.comparisons[decided.featured], decided.judges[decided.featured]
    could_use_more = not analysis.finished and featured.follows != "choose_horizon"
    results = unjudged(name, fit, analysis, today, raised)
    return results.changed(
        verdict=featured.verdict,
        featured=decided.featured,
        lead=decided.featured,
        comparisons=decided.comparisons,
        front_runner=front_runner(fit, decided.comparisons, analysis),
        tied_with=decided.tied_with,
        disagreements=disagreements(fit, featured, analysis.odds_needed),
        sensitivity=_sensitivity(fit, featured, judge),
        forecast=forecast_for(fit, decided.featured, featured, judge) if could_use_more else None,
        looks=[JudgedLook(n=look.n, until=look.until, **dict(judge(look.evidence))) for look in fit.robustness.looks],
        segments=judge_segments(fit, judge),
        other_harms=other_harms(fit, decided.judges),
        interaction=judge_interaction(fit, judge) if analysis.by else None,
        fit_check=model_fit(fit),
        plots=results.plots.changed(dots=fit.dots),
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
