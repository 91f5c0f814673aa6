"""Results as they may be forwarded. Every page and JSON file is made from what this returns."""

from collections.abc import Sequence

import numpy as np

from bayesbrief.data.binned import FEWEST_FOR_QUANTILES
from bayesbrief.publish.private_settings import forwardable_error, forwardable_settings
from bayesbrief.results.analysis import Level, Results
from bayesbrief.results.choice import Ranking
from bayesbrief.results.comparison import AnyComparison
from bayesbrief.results.data import Binned, GroupSummary
from bayesbrief.results.fit import FitRecord
from bayesbrief.results.models import Classical, PredictiveRange
from bayesbrief.results.settings import Settings

FEWEST_FOR_SD = 3  # the mean and SD of two values give both away
STEPS_PER_RANGE, MOST_STEPS = 10, 4


def with_forwardable_findings(fit: FitRecord, show_values: bool) -> FitRecord:
    """Before it is judged, since each withheld verdict repeats its findings."""
    problem = fit.data.date_problem  # may quote text from the file
    return fit.changed(
        data=fit.data.changed(date_problem=problem and forwardable_error(problem, {})),
        findings=fit.findings if show_values else [finding.changed(observed={}) for finding in fit.findings],
    )


def disclosed(results: Results, binned: Binned, show_values: bool) -> Results:
    """`binned` pictures the data in place of their single values."""
    results = results.changed(
        settings=Settings.model_validate(forwardable_settings(results.settings.model_dump(), show_values)),
        stated_settings=forwardable_settings(results.stated_settings, show_values),
    )
    return results if show_values else _without_single_values(_without_absurd_values(results), binned)


def _without_absurd_values(results: Results) -> Results:
    """Any sum that includes such a value is all but that value."""
    if all(alarm.code != "absurd_value" for alarm in results.raised):
        return results
    variants = [each for each in results.sensitivity.variants if each.change != "with_absurd_value"]
    return results.changed(
        groups=results.plots.groups, classical=Classical(), sensitivity=results.sensitivity.changed(variants=variants)
    )


def _without_single_values(results: Results, binned: Binned) -> Results:
    groups, checks, x, levels = results.plots.groups, results.checks, results.plots.x, results.levels
    if checks and not results.layout.predicts_shares:
        checks = checks.changed(predictive=list(map(_coarse, checks.predictive)))
    if checks:
        checks = checks.changed(residuals=[each.binned() for each in checks.residuals])
    if x and binned.bins:
        x, levels = _shortened_line(x, levels, binned.bins)
    return results.changed(
        groups=list(map(_summary, results.groups)),
        comparisons=[_with_means_if_tiny(each, groups) for each in results.comparisons],
        checks=checks,
        ranking=results.ranking and _binned_ranking(results.ranking),
        levels=levels,
        plots=results.plots.changed(
            groups=list(map(_summary, groups)), dots=None, x=x, boxes=binned.boxes, bins=binned.bins
        ),
    )


def _summary(group: GroupSummary) -> GroupSummary:
    return group.changed(
        min=None,
        max=None,
        median=group.median if group.n >= FEWEST_FOR_QUANTILES else None,
        sd=group.sd if group.n >= FEWEST_FOR_SD else None,
    )


def _with_means_if_tiny(comparison: AnyComparison, groups: list[GroupSummary]) -> AnyComparison:
    """The median of a tiny group is one person's value."""
    levels = comparison.levels
    if levels.statistic != "median" or min(group.n for group in groups) >= FEWEST_FOR_QUANTILES:
        return comparison
    if levels.is_adjusted:  # these come from the model; only the plot's bars are observed
        return comparison.changed(levels=levels.changed(statistic="mean"))
    is_against_target = len(groups) == 1 and comparison.baseline is not None
    baseline = levels.baseline if is_against_target else groups[0].mean
    own = next((group.mean for group in groups if group.label == comparison.group), groups[-1].mean)
    share = None
    if comparison.share_of_baseline is not None and comparison.estimate is not None and baseline > 0:
        share = comparison.estimate / baseline
    levels = levels.changed(statistic="mean", baseline=baseline, group=own)
    return comparison.changed(levels=levels, share_of_baseline=share)


def _coarse(ranges: PredictiveRange) -> PredictiveRange:
    """Observed quantiles by their rough distance from the model's, which is all that the picture of fit needs."""
    observed, expected = np.array(ranges.observed, float), np.array(ranges.posterior, float)
    step = np.ptp(expected) / STEPS_PER_RANGE
    if not step:  # nearly all values are tied
        return ranges
    steps = np.floor((observed - expected) / step).clip(-MOST_STEPS, MOST_STEPS - 1)
    return ranges.changed(observed=(expected + (steps + 0.5) * step).tolist())


def _shortened_line(
    x: list[float], levels: list[Level], bins: list[tuple[float, float]]
) -> tuple[list[float], list[Level]]:
    """The line ran from the predictor's lowest value to its highest. It now joins the outer bins."""
    centre, low, high = np.mean(x[:2]), bins[0][0], bins[-1][0]
    if low == high:
        reach = 10 ** np.floor(np.log10(np.ptp(x) / 2))
        low, high = centre - reach, centre + reach
    shown = np.append(centre + (high - low) * np.array([-1e-3, 1e-3]), np.linspace(low, high, len(x) - 2))
    if not levels or any(level.estimate is None for level in levels):
        return shown.tolist(), levels
    order = np.argsort(x)
    curves = np.array([[level.estimate, *level.hdi] for level in levels], float)[order].T
    estimates, *ends = (np.interp(shown, np.array(x)[order], curve).tolist() for curve in curves)
    return shown.tolist(), [
        level.changed(estimate=estimate, hdi=hdi)
        for level, estimate, hdi in zip(levels, estimates, zip(*ends, strict=True), strict=True)
    ]


def _binned_ranking(ranking: Ranking) -> Ranking:
    """A curve ran from the column's lowest value to its highest. It now joins the means of the bins."""
    data = ranking.data and ranking.data.binned()
    fits = [
        fit.changed(
            curve=[_between(fit.curve, x) for x, _ in data.bins] if data else [],
            predicted=fit.predicted.binned(),
            residuals=[each.binned() for each in fit.residuals],
        )
        for fit in ranking.fits
    ]
    return ranking.changed(data=data, fits=fits)


def _between(curve: Sequence[Sequence[float]], x: float) -> list[float]:
    along, *columns = np.transpose(curve)
    return [x, *(np.interp(x, along, column) for column in columns)]
