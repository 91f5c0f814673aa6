"""Whether a model's predictions agree with the data: in each group's level, and along the predictor."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from bayesbrief.data.tally import Tally
from bayesbrief.designs.lack_of_fit import LackOfFit, linear_spline, misses_means, spline_knots, winsorised
from bayesbrief.evidence.comparison import Comparison
from bayesbrief.families.own import OwnModels
from bayesbrief.inference.weights import resample
from bayesbrief.models.ensemble import follows_the_mean
from bayesbrief.results.finding import Finding
from bayesbrief.results.residuals import ResidualPlot
from bayesbrief.robustness.bends import stands_out
from bayesbrief.robustness.fit_pictures import scatter

DRAWS = 24
MOST_ERRORS = 4
BULK = np.array([0.05, 0.95])


class Cells(NamedTuple):
    y: np.ndarray
    expected: np.ndarray
    group: np.ndarray
    x: np.ndarray | None
    weights: np.ndarray


@dataclass(frozen=True)
class Residuals:
    misses_levels: bool = False
    bends: bool = False

    @classmethod
    def of(cls, comparison: Comparison, seed: int) -> Self:
        """Of the most probable model behind the estimate. With no other column, its levels are the data's own."""
        setup = comparison.setup
        sample, member = setup.sample, comparison.estimating.best
        if not (sample.is_adjusted or setup.family.is_analysts):
            return cls()
        y, expected, group, x, weights = _cells(comparison, seed)
        tallies = [Tally.of(y[group == index], weights[group == index]) for index in range(sample.group_count)]
        levels = np.bincount(group, weights * expected) / np.bincount(group, weights)
        if not follows_the_mean(member.candidate):  # a centre may lie anywhere between the mean and the bulk
            spans = np.array([[*tally.quantile(BULK), tally.mean] for tally in tallies])
            levels = spans[:, 2] + levels - levels.clip(spans.min(axis=1), spans.max(axis=1))
        if misses_means(levels, tallies, MOST_ERRORS):
            return cls(misses_levels=True)
        if x is None or setup.family.is_analysts:  # the analyst's models are checked along all their columns
            return cls()
        residuals = winsorised(y - expected) if setup.family.link.is_identity else y - expected
        return cls(bends=_bends(residuals, x, weights))


def checked(comparison: Comparison, seed: int) -> tuple[Comparison, Residuals]:
    """A comparison whose models miss the observed levels gives no numbers."""
    residuals = Residuals() if comparison.problem else Residuals.of(comparison, seed)
    if residuals.misses_levels:
        return replace(comparison, misfit=Finding(code="misfit", effect="withhold")), residuals
    return comparison, residuals


def residual_plots(comparison: Comparison, predictor: str | None, seed: int) -> list[ResidualPlot]:
    """None for bare groups, whose picture of the data already shows all that there is."""
    setup, estimating = comparison.setup, comparison.estimating
    if isinstance(setup.family, OwnModels):
        return setup.family.residuals(estimating.best, estimating.models)
    if not setup.sample.is_adjusted or comparison.is_direct:
        return []
    y, expected, _, x, weights = _cells(comparison, seed)
    if x is None and setup.family.voice:  # its predictions are on a scale that the reader never sees
        return []
    are_observations = np.allclose(weights, weights.round())  # compression makes up cells with fractional weights
    drawn = scatter(
        expected if x is None else x, y - expected, weights, are_observations and setup.family.scale != "proportion"
    )
    column = None if x is None else predictor
    return [ResidualPlot(column=column, scatter=drawn, has_pattern=Residuals.of(comparison, seed).bends)]


def _cells(comparison: Comparison, seed: int) -> Cells:
    member, models = comparison.estimating.best.by_row, comparison.estimating.models
    target = member.candidate.target
    points = member.fit.points[resample(member.fit.log_weights, DRAWS, np.random.default_rng(seed))]
    y, expected = comparison.setup.family.observed_and_expected(models, target, points)
    is_seen = (target.weights > 0) & (models.group < comparison.setup.sample.group_count)  # the rest only lend rows
    x = None if models.x is None else models.x[is_seen]
    weights = target.weights[is_seen] / comparison.power_of(models)
    return Cells(y[is_seen], expected[is_seen], models.group[is_seen], x, weights)


def _bends(residuals: np.ndarray, x: np.ndarray, weights: np.ndarray) -> bool:
    line = np.column_stack([np.ones(len(x)), x - x.mean()])
    found = LackOfFit.test(residuals, weights, line, linear_spline(x, spline_knots(x, weights)))
    return stands_out(found)
