"""All the comparisons of one analysis, decided together."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bayesbrief.config.analysis import Analysis
from bayesbrief.decision.action import action, what_follows
from bayesbrief.decision.answers import differ_as_a_whole, short_answers
from bayesbrief.decision.comparisons import judge_contrast
from bayesbrief.decision.featured import featured, good_side
from bayesbrief.decision.judge import Judge
from bayesbrief.results.comparison import AnyComparison
from bayesbrief.results.finding import Finding
from bayesbrief.results.fit import Evidence, FitRecord
from bayesbrief.results.verdict import OPEN


@dataclass(frozen=True)
class Decided:
    comparisons: list[AnyComparison]
    judges: list[Judge]
    featured: int


def decide_analysis(fit: FitRecord, analysis: Analysis, alarms: Sequence[Finding]) -> Decided:
    """`alarms` are those that `ignore` did not overrule."""
    problems = tuple(alarm for alarm in alarms if alarm.effect == "withhold")
    judges = [
        replace(Judge.of(contrast, len(fit.contrasts), fit.layout.scale, analysis), data_problems=problems)
        for contrast in fit.contrasts
    ]
    judged = [judge_contrast(contrast, judge, analysis) for contrast, judge in zip(fit.contrasts, judges, strict=True)]

    side, is_choice = good_side(analysis), fit.layout.is_choice
    groups_differ = differ_as_a_whole(judged, fit.log_bf_any)
    any_is_open = any(each.verdict in OPEN for each in judged)
    is_off_plan = any(alarm.code == "allocation" for alarm in alarms)
    comparisons = []
    for comparison, contrast, judge in zip(judged, fit.contrasts, judges, strict=True):
        evidence = contrast.evidence
        is_harmless = side is not None and isinstance(evidence, Evidence) and judge.rules_out_harm(evidence, side)
        comparisons.append(
            comparison.changed(
                answers=short_answers(comparison, groups_differ, analysis.hdi_prob),
                follows=what_follows(comparison, side, is_choice, any_is_open),
                action=action(comparison, side, is_choice, is_off_plan, is_harmless),
            )
        )
    return Decided(comparisons, judges, featured(fit.contrasts, fit.layout.scale, analysis))
