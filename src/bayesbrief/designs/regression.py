"""The slope on a numeric predictor."""

from collections.abc import Callable

import numpy as np

from bayesbrief.config.analysis import Analysis
from bayesbrief.data.observations import Observations
from bayesbrief.designs.design import Design, Given, Tensor
from bayesbrief.estimands import SLOPE, Estimand

LINE_POINTS = 25


class Regression(Design):
    name = "regression"
    relation = "slope"
    has_free_level = True
    effect_width = 0.5  # per SD of the predictor, where two equal groups are two SDs apart
    fewest_rows = 3
    picture = "line"

    def sides(self, sample: Observations, analysis: Analysis) -> tuple[str, str | None]:
        return str(analysis.predictor), None

    def estimand(self, of_family: Estimand) -> Estimand:
        return SLOPE

    def shown_predictor(self, sample: Observations) -> np.ndarray:
        """Two values close around the mean, for the slope, then the span of the line to draw."""
        assert sample.x is not None
        near_mean = np.average(sample.x, weights=sample.weight) + np.ptp(sample.x) * np.array([-1e-3, 1e-3])
        return np.append(near_mean, np.linspace(sample.x.min(), sample.x.max(), LINE_POINTS))

    def shown(self, sample: Observations, standardise_x: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        return standardise_x(self.shown_predictor(sample)[:, None])

    def effect_columns(self, shown: np.ndarray, x: np.ndarray) -> np.ndarray:
        return x

    @staticmethod
    def at_cells(given: Given, common: Tensor, effect: Tensor, levels: Tensor) -> Tensor:
        return common + given["x"][:, :, 0] * effect[0]
