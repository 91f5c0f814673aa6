"""Two or more groups, each with a line of its own along a predictor. The effect is the difference in slope."""

from collections.abc import Callable

import numpy as np

from bayesbrief.config.analysis import Analysis
from bayesbrief.data.observations import Observations
from bayesbrief.data.tally import Tally
from bayesbrief.designs.design import Design
from bayesbrief.designs.groups import unit_contrasts
from bayesbrief.designs.regression import Regression
from bayesbrief.estimands import SLOPES, Estimand

LINE_POINTS = 9
RUN = 1e-3  # in SDs of the predictor
END_SHARE, FEWEST_AT_END = 0.05, 3


class Slopes(Design):
    """Through a link a slope depends on the level, so the groups' slopes are taken from one shared level.

    Their difference then has the sign of the effect. The reported levels are: for each group, where its slope leads
    after a short run from that level at the predictor's mean; the shared level itself; and each group's line.
    """

    name = "slopes"
    relation = "slopes"
    has_free_level = True
    fewest_rows = Regression.fewest_rows
    picture = "lines"

    def sides(self, sample: Observations, analysis: Analysis) -> tuple[str, str | None]:
        return sample.labels[-1], sample.labels[0]

    def estimand(self, of_family: Estimand) -> Estimand:
        return SLOPES

    def ratio_name(self, of_family: str) -> str:
        return f"{of_family} per unit, over the baseline's"

    def shown_predictor(self, sample: Observations) -> np.ndarray:
        """The first two are a run apart, as `Units` expects, although both stand for the end of that run."""
        assert sample.x is not None
        groups, xs = sample.group_count - self.others, Tally.of(sample.x, sample.weight)
        own = (sample.group == index for index in range(groups))
        lines = [np.linspace(*_ends(Tally.of(sample.x[rows], sample.weight[rows])), LINE_POINTS) for rows in own]
        return np.concatenate([xs.mean + RUN * xs.sd * np.array([0, *[1] * (groups - 1), 0]), *lines])

    def compared_levels(self, levels: np.ndarray, x_shown: np.ndarray | None) -> np.ndarray:
        assert x_shown is not None
        groups = (len(x_shown) - 1) // (LINE_POINTS + 1)
        return (levels[:, :groups] - levels[:, groups, None]) / (x_shown[1] - x_shown[0])

    def shown(self, sample: Observations, standardise_x: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        contrasts, x, _ = self._at_levels(sample, standardise_x)
        return contrasts * x

    def free_shown(self, sample: Observations, standardise_x: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        contrasts, x, is_on_line = self._at_levels(sample, standardise_x)
        return np.hstack([x, contrasts * is_on_line, np.zeros((len(x), 2 * self.others))])

    def effect_columns(self, shown: np.ndarray, x: np.ndarray) -> np.ndarray:
        return self._contrasts(len(x)) * x

    def free_columns(self, x: np.ndarray) -> np.ndarray:
        """The common slope, the gaps between the groups' levels, and a level and a slope for each other group."""
        others, ones = np.eye(len(x))[:, None, len(x) - self.others :], np.ones_like(x)
        return np.concatenate([x, self._contrasts(len(x)) * ones, others * ones, others * x], axis=2)

    def _contrasts(self, groups: int) -> np.ndarray:
        return np.pad(unit_contrasts(groups - self.others), ((0, self.others), (0, 0)))[:, None]

    def _at_levels(
        self, sample: Observations, standardise_x: Callable[[np.ndarray], np.ndarray]
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """By reported level: its group's contrasts, the standardised predictor, and whether it is on a line."""
        groups, x = sample.group_count - self.others, standardise_x(self.shown_predictor(sample)[:, None])
        x[:groups], x[groups] = x[1] - x[0], 0
        group = np.concatenate([np.arange(groups), [0], np.repeat(np.arange(groups), LINE_POINTS)])
        return unit_contrasts(groups)[group], x, np.arange(len(x))[:, None] > groups


def _ends(xs: Tally) -> tuple[float, float]:
    """Means of the lowest and the highest few values, so that a line's ends give no single value away."""
    few = min(max(END_SHARE * xs.n, FEWEST_AT_END), 0.6 * xs.n)
    low, high = (
        np.average(xs.values[::way], weights=np.diff(np.cumsum(xs.counts[::way]).clip(max=few), prepend=0))
        for way in (1, -1)
    )
    return float(low), float(high)
