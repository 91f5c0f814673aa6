"""Two or more independent groups, each compared with the baseline."""

from collections.abc import Callable

import numpy as np
from scipy.linalg import helmert

from bayesbrief.config.analysis import Analysis
from bayesbrief.data.observations import Observations
from bayesbrief.designs.design import Design, Given, Tensor


class Groups(Design):
    name = "groups"
    relation = "groups"
    has_free_level = True

    def sides(self, sample: Observations, analysis: Analysis) -> tuple[str, str | None]:
        return sample.labels[-1], sample.labels[0]

    def is_choice(self, analysis: Analysis) -> bool:
        return True

    def centres(self) -> dict[str, int]:
        return {"baseline_centre": 0, "group_centre": 1}

    def shown(self, sample: Observations, standardise_x: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        return unit_contrasts(sample.group_count - self.others)

    def effect_columns(self, shown: np.ndarray, x: np.ndarray) -> np.ndarray:
        return np.pad(shown, ((0, self.others), (0, 0)))[:, None]

    def free_shown(self, sample: Observations, standardise_x: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        return np.zeros((sample.group_count - self.others, self.others))

    def free_columns(self, x: np.ndarray) -> np.ndarray:
        """A level for each of the other groups."""
        return np.eye(len(x))[:, None, len(x) - self.others :]

    @staticmethod
    def at_cells(given: Given, common: Tensor, effect: Tensor, levels: Tensor) -> Tensor:
        return levels[:, None]


def unit_contrasts(groups: int) -> np.ndarray:
    """Helmert contrasts, scaled so that any two groups differ by one unit: -1/2 and 1/2 for two groups."""
    return np.ascontiguousarray(-helmert(groups).T / np.sqrt(2))
