"""Results with their words filled in: the question, the headlines and each finding's message."""

from collections.abc import Sequence

from bayesbrief.report.kinds import voice_of
from bayesbrief.report.words.choice import worded_choice
from bayesbrief.report.words.findings import drop_reason, message, reason_to_withhold
from bayesbrief.report.words.headline import headline, question
from bayesbrief.report.words.voice import Voice
from bayesbrief.results.analysis import Results
from bayesbrief.results.comparison import AnyComparison, Decision
from bayesbrief.results.finding import Finding
from bayesbrief.results.models import ModelRow
from bayesbrief.results.sensitivity import SegmentEstimate

NO_LABEL = "(blank)"


def worded(results: Results) -> Results:
    voice, rows, sensitivity = voice_of(results), results.rows, results.sensitivity
    comparisons = [_comparison(voice, each) for each in results.comparisons]
    if results.choice:
        results = worded_choice(results)
    else:
        results = results.changed(question=question(voice), headline=comparisons[results.featured].headline)
    other_harms = {group: _labelled(segments) for group, segments in (results.other_harms or {}).items()}
    return results.changed(
        comparisons=comparisons,
        alarms=_findings(results.alarms),
        notes=_findings(results.notes),
        ignored=_findings(results.ignored),
        rows=rows.changed(dropped=[each.changed(reason=drop_reason(each)) for each in rows.dropped]),
        models=list(map(_model, results.models)),
        sensitivity=sensitivity.changed(
            prior_widths=list(map(_with_reasons, sensitivity.prior_widths)),
            variants=list(map(_with_reasons, sensitivity.variants)),
        ),
        looks=list(map(_with_reasons, results.looks)),
        segments=_labelled(results.segments),
        other_harms=other_harms or None,
    )


def _labelled(segments: Sequence[SegmentEstimate]) -> list[SegmentEstimate]:
    return [each.changed(label=each.label or NO_LABEL) for each in segments]


def _comparison(voice: Voice, comparison: AnyComparison) -> AnyComparison:
    comparison, share = _with_reasons(comparison), comparison.non_zero_share
    return comparison.changed(headline=headline(voice, comparison), non_zero_share=share and _with_reasons(share))


def _findings(findings: Sequence[Finding]) -> list[Finding]:
    """One that was carried over from an earlier report keeps its words."""
    return [each.changed(message=each.message or message(each)) for each in findings]


def _with_reasons[T: Decision](decision: T) -> T:
    reasons = [each.changed(message=reason_to_withhold(each)) for each in decision.withheld_for]
    return decision.changed(withheld_for=reasons, withheld_because=" ".join(each.message for each in reasons) or None)


def _model(model: ModelRow) -> ModelRow:
    if not model.failure:
        return model
    problem = message(model.failure)
    return model.changed(failure=model.failure.changed(message=problem), problem=problem)
