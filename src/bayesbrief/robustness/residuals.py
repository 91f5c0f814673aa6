"""Whether a model's predictions agree with the data: in each group's level, and along the predictor."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from bayesbrief.checks.thresholds import FALSE_ALARM_RATE
from bayesbrief.data.tally import Tally
from bayesbrief.designs.lack_of_fit import LackOfFit, linear_spline, misses_means, spline_knots, winsorised
from bayesbrief.evidence.comparison import Comparison
from bayesbrief.inference.weights import resample
from bayesbrief.models.ensemble import follows_the_mean
from bayesbrief.results.finding import Finding

DRAWS = 24
MOST_ERRORS = 4
BULK = np.array([0.05, 0.95])
LEAST_SHARE = 0.02  # of the residual variation; in a large sample a fainter bend is real but beside the point
BEND_P = 10 * FALSE_ALARM_RATE


@dataclass(frozen=True)
class Residuals:
    misses_levels: bool = False
    bends: bool = False

    @classmethod
    def of(cls, comparison: Comparison, seed: int) -> Self:
        """Of the most probable model behind the estimate. With no other column, its levels are the data's own."""
        setup = comparison.setup
        sample, member, models = setup.sample, comparison.estimating.best, comparison.estimating.models
        if not (sample.is_adjusted or setup.family.is_analysts):
            return cls()
        target = member.candidate.target
        points = member.fit.points[resample(member.fit.log_weights, DRAWS, np.random.default_rng(seed))]
        y, expected = setup.family.observed_and_expected(models, target, points)
        is_seen = target.weights > 0
        y, group, expected, weights = (each[is_seen] for each in (y, models.group, expected, target.weights))
        weights = weights / comparison.power_of(models)
        tallies = [Tally.of(y[group == index], weights[group == index]) for index in range(sample.group_count)]
        levels = np.bincount(group, weights * expected) / np.bincount(group, weights)
        if not follows_the_mean(member.candidate):  # a centre may lie anywhere between the mean and the bulk
            spans = np.array([[*tally.quantile(BULK), tally.mean] for tally in tallies])
            levels = spans[:, 2] + levels - levels.clip(spans.min(axis=1), spans.max(axis=1))
        if misses_means(levels, tallies, MOST_ERRORS):
            return cls(misses_levels=True)
        residuals = winsorised(y - expected) if setup.family.link.is_identity else y - expected
        return cls(bends=models.x is not None and _bends(residuals, models.x[is_seen], weights))


def checked(comparison: Comparison, seed: int) -> tuple[Comparison, Residuals]:
    """A comparison whose models miss the observed levels gives no numbers."""
    residuals = Residuals() if comparison.problem else Residuals.of(comparison, seed)
    if residuals.misses_levels:
        return replace(comparison, misfit=Finding(code="misfit", effect="withhold")), residuals
    return comparison, residuals


def _bends(residuals: np.ndarray, x: np.ndarray, weights: np.ndarray) -> bool:
    line = np.column_stack([np.ones(len(x)), x - x.mean()])
    found = LackOfFit.test(residuals, weights, line, linear_spline(x, spline_knots(x, weights)))
    return found.is_clear(BEND_P) and found.share > LEAST_SHARE
