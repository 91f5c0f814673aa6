"""What may be said of the segments: whether the difference depends on them, and where there is harm."""

from collections.abc import Sequence
from dataclasses import replace

from bayesbrief.decision.action import is_claimed
from bayesbrief.decision.comparisons import estimate_of
from bayesbrief.decision.judge import Judge, log_multiplicity_odds
from bayesbrief.results.fit import FitRecord, Segment
from bayesbrief.results.sensitivity import Interaction, SegmentEstimate


def judge_segments(fit: FitRecord, judge: Judge) -> list[SegmentEstimate]:
    return discounted(fit.robustness.segments, len(fit.contrasts), judge)


def other_harms(fit: FitRecord, judges: Sequence[Judge]) -> dict[str, list[SegmentEstimate]] | None:
    """By group, for the comparisons that page one does not lead with."""
    harmed = {
        fit.contrasts[index].group: [
            each for each in discounted(segments, len(judges), judges[index]) if each.is_harmed
        ]
        for index, segments in fit.other_segments.items()
    }
    return {group: segments for group, segments in harmed.items() if segments} or None


def discounted(segments: list[Segment], comparisons: int, judge: Judge) -> list[SegmentEstimate]:
    """Every segment of every comparison is a chance of a false alarm."""
    chances = comparisons * max(1, sum(each.evidence is not None for each in segments))
    discounting = replace(judge, log_prior_odds=log_multiplicity_odds(chances))
    return [_judged(segment, discounting) for segment in segments]


def judge_interaction(fit: FitRecord, judge: Judge) -> Interaction:
    log_bf10 = fit.robustness.log_bf_interaction
    is_strong = log_bf10 is not None and log_bf10 >= judge.log_odds_needed
    return Interaction(log_bf10=log_bf10, is_claimed=is_strong and not judge.data_problems)


def _judged(segment: Segment, judge: Judge) -> SegmentEstimate:
    if not segment.evidence:
        return SegmentEstimate(label=segment.label, n=segment.n, estimate=None, hdi=None)
    judged = judge(segment.evidence)
    is_worse = bool(judge.good_side) and is_claimed(judged, -judge.good_side)
    return SegmentEstimate(
        label=segment.label,
        n=segment.n,
        estimate=judged.estimate,
        hdi=judged.hdi,
        log_bf10=judged.log_bf10,
        pooled=estimate_of(segment.pooled, judge.hdi_prob) if segment.pooled else None,
        is_harmed=is_worse and not judge.rules_out_harm(segment.evidence),
    )
