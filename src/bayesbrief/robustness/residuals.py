"""Whether a model's predictions agree with the data: in each group's level, and along the predictor."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Self

import numpy as np
import pytensor
import pytensor.tensor as pt
from pymc.distributions.moments.means import mean
from pytensor.graph import graph_replace

from bayesbrief.checks.thresholds import FALSE_ALARM_RATE
from bayesbrief.designs.lack_of_fit import LackOfFit, linear_spline, misses_means, spline_knots, winsorised
from bayesbrief.evidence.comparison import Comparison
from bayesbrief.inference.function import NUMPY_MODE, ModelFunction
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
        function = _expected_values(target.function)
        data = [target.data[shared.name] for shared in target.function.model.data_vars]
        parameters = target.function.parameters.values()
        with np.errstate(all="ignore"):
            draws = [function(*(each.take(point) for each in parameters), *data).ravel() for point in points]
        expected = models.units.centre + models.units.scale * np.median(draws, axis=0)
        is_seen = target.weights > 0
        y, group, expected, weights = (each[is_seen] for each in (models.y, models.group, expected, target.weights))
        levels = np.bincount(group, weights * expected) / np.bincount(group, weights)
        if not follows_the_mean(member.candidate):  # a centre may lie anywhere between the mean and the bulk
            spans = np.array([[*tally.quantile(BULK), tally.mean] for tally in sample.tallies])
            levels = spans[:, 2] + levels - levels.clip(spans.min(axis=1), spans.max(axis=1))
        if misses_means(levels, sample.tallies, MOST_ERRORS):
            return cls(misses_levels=True)
        residuals = winsorised(y - expected) if setup.family.link.is_identity else y - expected
        return cls(bends=models.x is not None and _bends(residuals, models.x[is_seen], weights / setup.choice.power))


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


@lru_cache(maxsize=64)
def _expected_values(function: ModelFunction) -> Any:
    """The centre of each observed cell, from a point's parameters and the data."""
    model = function.model
    (observed,) = model.observed_RVs
    parameters = observed.owner.op.dist_params(observed.owner) if hasattr(observed.owner.op, "dist_params") else []
    try:
        centre = mean(observed)
    except NotImplementedError:  # a rounded likelihood, whose parameters end with the centre and the scale
        centre = parameters[-2]
    (centre,) = model.replace_rvs_by_values([pt.broadcast_to(centre, model.rvs_to_values[observed].shape)])
    data = {shared: shared.type() for shared in model.data_vars}
    inputs = [*(parameter.value for parameter in function.parameters.values()), *data.values()]
    centre = graph_replace(centre, data, strict=False) if data else centre
    return pytensor.function(inputs, centre, NUMPY_MODE, on_unused_input="ignore")
