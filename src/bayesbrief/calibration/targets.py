"""What the study's rates should be. Each target is judged on its worst row."""

from collections.abc import Iterator
from math import inf

from bayesbrief.results.study import Data, Measure, Rate, Rates, Study, Target

ERRORS_ALLOWED = 2
FEW_CLUSTERS = 6
LEAST_AGAINST_WELCH = {"normal": 0.95, "outliers": 2}

type Found = list[tuple[Data, Rate | None]]


def targets(study: Study, looks: Rate, segments: Rate | None) -> Iterator[Target]:
    """With six clusters a range must allow for variation that it cannot see, so its coverage has no ceiling."""
    nulls = [each for each in study.scenarios if not each.data.shift]
    symmetric = [each for each in nulls if each.data.shape != "skewed"]
    skewed = [each for each in nulls if each.data.shape == "skewed"]
    identical_skewed = [each for each in skewed if each.data.ratio == 1]
    not_tiny = [each for each in symmetric if each.data.sizes and min(each.data.sizes) >= 20]
    not_tiny += [each for each in study.scenarios if each.data in [found.data for found in study.detection]]
    few = [each for each in study.clusters if each.data.clusters == FEW_CLUSTERS]
    many = [each for each in study.clusters if each.data.clusters != FEW_CLUSTERS]

    wanted: list[tuple[Measure, Found, float | None, float | None]] = [
        ("false_claims_by_outcome", _column(study.outcomes, "false_claims"), None, 0.01),
        ("false_claims_by_design", _column(study.designs, "false_claims"), None, 0.01),
        ("false_claims_in_clusters", _column(study.clusters, "false_claims"), None, 0.015),
        ("false_claims_about_segments", [(Data(design="segments"), segments)], None, 0.01),
        ("false_claims", _column(symmetric, "false_claims"), None, 0.01),
        ("false_claims_skewed", _column(identical_skewed, "false_claims"), None, 0.02),
        ("false_claims_over_looks", [(Data(shape="normal"), looks)], None, 0.05),
        ("coverage_by_outcome", _column(study.outcomes, "coverage"), 0.93, 0.98),
        ("coverage_by_design", _column(study.designs, "coverage"), 0.93, 0.98),
        ("coverage_in_clusters", _column(many, "coverage"), 0.92, 0.98),
        ("coverage_in_few_clusters", _column(few, "coverage"), 0.92, None),
        ("coverage", _column(not_tiny, "coverage"), 0.93, 0.97),
        ("coverage_of_average", _column(skewed, "coverage_of_average"), 0.9, None),
        ("withheld", _column([study.overall], "withheld"), None, 0.01),
        ("withheld_by_outcome", _column(study.outcomes + study.outcomes_in_clusters, "withheld"), None, 0.01),
        ("withheld_by_design", _column(study.designs + study.clusters, "withheld"), None, 0.01),
        ("withheld_by_shape", _column(study.scenarios, "withheld"), None, 0.01),
    ]
    for each in study.detection:
        wanted.append(("detection", [(each.data, each.against_welch)], LEAST_AGAINST_WELCH[str(each.data.shape)], None))
    for measure, found, low, high in wanted:
        judged = [_judged(measure, data, rate, low, high) for data, rate in found if rate]
        if judged:
            yield max(judged, key=lambda each: (each.standing == "missed", _shortfall(each.worst, low, high)))


def _column(rows: list[Rates], name: str) -> Found:
    return [(row.data, getattr(row, name)) for row in rows]


def _judged(measure: Measure, data: Data, rate: Rate, low: float | None, high: float | None) -> Target:
    shortfall = _shortfall(rate, low, high)
    return Target(
        measure=measure,
        low=low,
        high=high,
        is_rate=measure != "detection",
        worst=rate,
        data=data,
        standing="met" if shortfall <= 0 else "within_error" if shortfall <= ERRORS_ALLOWED * rate.error else "missed",
    )


def _shortfall(rate: Rate, low: float | None, high: float | None) -> float:
    return max(-inf if low is None else low - rate.value, -inf if high is None else rate.value - high)
