"""All the comparisons of one analysis, decided together."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bayesbrief.config.analysis import Analysis, Role
from bayesbrief.decision.action import Bearing, rule_on_arm, what_follows
from bayesbrief.decision.answers import differ_as_a_whole, short_answers
from bayesbrief.decision.comparisons import judge_contrast
from bayesbrief.decision.featured import featured
from bayesbrief.decision.judge import Judge
from bayesbrief.decision.outlook import forecast
from bayesbrief.decision.stakes import cannot_be_told_from, risk_of_choosing, scaled_up
from bayesbrief.results.comparison import AnyComparison, Risk
from bayesbrief.results.finding import Finding
from bayesbrief.results.fit import Contrast, Evidence, FitRecord
from bayesbrief.results.sensitivity import Forecast
from bayesbrief.results.verdict import OPEN


@dataclass(frozen=True)
class Decided:
    comparisons: list[AnyComparison]
    judges: list[Judge]
    featured: int
    tied_with: list[str]


def decide_analysis(fit: FitRecord, analysis: Analysis, alarms: Sequence[Finding]) -> Decided:
    """`alarms` are those that `ignore` did not overrule."""
    judges = judges_of(fit, analysis, alarms)
    judged = [judge_contrast(contrast, judge, analysis) for contrast, judge in zip(fit.contrasts, judges, strict=True)]

    groups_differ = differ_as_a_whole(judged, fit.log_bf_any, analysis.odds_needed)
    any_is_open, is_choice = any(each.verdict in OPEN for each in judged), fit.layout.is_choice
    comparisons = []
    for comparison, contrast, judge in zip(judged, fit.contrasts, judges, strict=True):
        alone = bearing("primary", comparison, judge, fit, alarms)
        action = rule_on_arm([alone]).action if judge.good_side and is_choice else None
        ruled = comparison.changed(
            action=action,
            risk=risk_of(contrast, judge) if action == "wait" else None,
            impact=scaled_up(comparison, analysis.impact, alarms),
        )
        follows = what_follows(replace(alone, comparison=ruled), is_choice, any_is_open, analysis.finished)
        comparisons.append(ruled.changed(answers=short_answers(ruled, groups_differ, judge), follows=follows))
    lead = featured(fit.contrasts, fit.layout.scale, analysis)
    adoptable = [index for index, each in enumerate(comparisons) if each.action == "adopt"]
    return Decided(comparisons, judges, lead, cannot_be_told_from(fit, lead, adoptable))


def judges_of(fit: FitRecord, analysis: Analysis, alarms: Sequence[Finding], among: int = 1) -> list[Judge]:
    """`among` is the number of outcomes that share the discount for their number."""
    problems = tuple(alarm for alarm in alarms if alarm.effect == "withhold")
    comparisons = among * len(fit.contrasts)
    return [
        replace(Judge.of(contrast, comparisons, fit.layout.scale, analysis), data_problems=problems)
        for contrast in fit.contrasts
    ]


def bearing(
    role: Role | None, comparison: AnyComparison, judge: Judge, fit: FitRecord, alarms: Sequence[Finding]
) -> Bearing:
    is_off_plan = any(alarm.code == "allocation" for alarm in alarms)
    crossings = [alarm for alarm in alarms if alarm.code == "crossing_curves" and fit.inferred.horizon]
    crosses = any(each.facts.get("group") in (None, comparison.group) for each in crossings)  # a slope has no group
    return Bearing(role, comparison, judge.good_side, is_off_plan, turns_on_horizon=crosses)


def risk_of(contrast: Contrast, judge: Judge) -> Risk | None:
    return risk_of_choosing(contrast.evidence, judge) if isinstance(contrast.evidence, Evidence) else None


def forecast_for(fit: FitRecord, contrast: int, comparison: AnyComparison, judge: Judge) -> Forecast | None:
    evidence = fit.contrasts[contrast].evidence
    if comparison.verdict not in OPEN or not isinstance(evidence, Evidence):
        return None
    rows, days = fit.rows.observations, fit.data.days_covered
    found = forecast(evidence, judge, rows, [group.n for group in fit.groups])
    return found.changed(days=days * found.more / rows) if days else found
