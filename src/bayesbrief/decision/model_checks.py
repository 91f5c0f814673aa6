"""Whether the model fits, and where the measures of evidence disagree."""

from collections.abc import Sequence
from math import log

from bayesbrief.decision.table import side_of
from bayesbrief.results.comparison import AnyComparison, Comparison
from bayesbrief.results.fit import FitRecord
from bayesbrief.results.models import ModelRow, PredictiveRange
from bayesbrief.results.sensitivity import ModelFit
from bayesbrief.results.verdict import Disagreement

LOO_TIE = 4  # a smaller difference in elpd is a tie, whatever its standard error
TIE_ERRORS = 2
LOG_MODERATE = log(3)
MOST_MISS = 0.3  # of the width of the model's central 90%


def model_fit(fit: FitRecord) -> ModelFit | None:
    if not (checks := fit.robustness.checks):
        return None
    return ModelFit(
        line_bends=any(finding.code == "bent_line" for finding in fit.findings),
        misses=[each.label for each in checks.predictive if _is_missed(each, fit.layout.predicts_shares)],
    )


def with_ties(models: Sequence[ModelRow]) -> list[ModelRow]:
    return [
        model if model.failure else model.changed(is_tied_with_best=_is_tie(model.elpd_diff, model.elpd_diff_se))
        for model in models
    ]


def disagreements(fit: FitRecord, comparison: AnyComparison, odds_needed: float) -> list[Disagreement]:
    """Where the Bayes factor, the interval and cross-validation point different ways."""
    if not isinstance(comparison, Comparison) or comparison.log_bf10 is None:
        return []
    found: list[Disagreement] = []
    excludes_zero = side_of(comparison.hdi) != 0
    if excludes_zero and comparison.log_bf10 < log(odds_needed):
        found.append("interval_only")
    elif comparison.is_fragile:
        found.append("fragile")
    elif not excludes_zero and comparison.log_bf10 > LOG_MODERATE:
        found.append("factor_only")
    gain, overall = fit.loo_gain, fit.inclusion.difference
    if not gain or overall is None or fit.rests_on_averages:
        return found
    if _is_tie(gain.elpd, gain.se) and abs(overall) > LOG_MODERATE:
        found.append("loo_ties")
    elif (gain.elpd or 0) * overall < 0:
        found.append("loo_opposes")
    return found


def lead_needed(error: float | None) -> float:
    """The smallest difference in elpd that is no tie, given its standard error."""
    return max(LOO_TIE, TIE_ERRORS * (error or 0))


def _is_tie(elpd_difference: float | None, error: float | None) -> bool:
    return elpd_difference is not None and abs(elpd_difference) < lead_needed(error)


def _is_missed(ranges: PredictiveRange, counts_events: bool) -> bool:
    """Events give one rate, which must lie in the model's range. Values give a range of their own."""
    seen, expected = (
        [point for point in points if point is not None] for points in (ranges.observed, ranges.posterior)
    )
    if len(seen) != len(expected):
        return True
    if counts_events:
        return not expected[0] <= seen[2] <= expected[-1]
    furthest = max(abs(one - other) for one, other in zip(seen, expected, strict=True))
    return furthest > MOST_MISS * (expected[-1] - expected[0])
