"""What a layout must say about itself. The defaults are those of one sample and one difference."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from bayesbrief.config.analysis import Analysis
from bayesbrief.data.observations import Observations
from bayesbrief.estimands import Estimand
from bayesbrief.results.fit import DesignName, Picture, Relation

type Tensor = Any
type Given = Mapping[str, Tensor]


@dataclass(frozen=True)
class Design(ABC):
    name: ClassVar[DesignName]
    relation: ClassVar[Relation]
    has_free_level: ClassVar[bool] = False
    """If not, differences are measured from `reference`."""
    effect_width: ClassVar[float] = 1.0
    """Of the default prior, relative to that for two groups."""
    fewest_rows: ClassVar[int] = 1
    picture: ClassVar[Picture | None] = None
    """In place of the family's."""

    reference: float = 0.0
    others: int = 0
    """How many of the sample's groups, counting from the last, are not compared and only lend their rows."""

    @abstractmethod
    def sides(self, sample: Observations, analysis: Analysis) -> tuple[str, str | None]:
        """The names of what is compared and of its baseline."""

    def is_choice(self, analysis: Analysis) -> bool:
        return False

    def estimand(self, of_family: Estimand) -> Estimand:
        return of_family

    def ratio_name(self, of_family: str) -> str:
        return of_family

    def compared_levels(self, levels: np.ndarray, x_shown: np.ndarray | None) -> np.ndarray:
        """From draws x reported levels, one column for each side of the differences."""
        return levels

    def level_names(self, sample: Observations) -> list[str]:
        return list(sample.labels)

    def centres(self) -> dict[str, int]:
        """Which reported levels are centres of the outcome, by the name that each gets in the results."""
        return {}

    def baseline_level(self, levels: list[float]) -> float:
        """Given one statistic of each of the sample's `observed` tallies."""
        return levels[0]

    def shown_predictor(self, sample: Observations) -> np.ndarray | None:
        return None

    def shown(self, sample: Observations, standardise_x: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        """Levels x effects: what the effect is multiplied by at each reported level."""
        return np.array([[0.0], [1.0]])

    def effect_columns(self, shown: np.ndarray, x: np.ndarray) -> np.ndarray:
        """The same at the observed cells; it must broadcast to groups x cells x effects."""
        return shown[1:, None]

    def free_shown(self, sample: Observations, standardise_x: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        """Levels x terms, for the terms that are in every model and are not tested."""
        return np.empty((len(self.shown(sample, standardise_x)), 0))

    def free_columns(self, x: np.ndarray) -> np.ndarray:
        """The same at the observed cells. `x` is groups x cells x (1 with a predictor, else 0)."""
        return np.empty((1, 1, 0))

    @staticmethod
    def at_cells(given: Given, common: Tensor, effect: Tensor, levels: Tensor) -> Tensor:
        """The linear predictor at the observed cells, before any covariates."""
        return levels[1]
