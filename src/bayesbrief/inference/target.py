"""The density that an engine samples: a model function with its data and frequency weights."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from bayesbrief.inference.function import Data, ModelFunction

CELLS_PER_CALL = 150_000  # draws x rows held at once; small enough to stay in the processor's cache
WORK_PER_PASS, FEWEST_DRAWS = 3_000_000, 128


@dataclass(frozen=True)
class Exact:
    """A posterior known without approximation: draws from it or, if `is_discrete`, all of its support."""

    points: np.ndarray
    log_weights: np.ndarray
    log_ml: float
    is_discrete: bool = False


@dataclass(frozen=True)
class Regression:
    """A model of measurements, whose centre is linear in its coefficients and which reports a `spread` by group."""

    rows: np.ndarray  # groups x rows x (columns, then y). The first rows are the model's cells; any others weigh 1.
    variables: dict[str, slice]  # the columns that each multiplies
    cauchy_widths: Callable[[Data], dict[str, float]]  # in spreads, for the variables that have such a prior
    power: float  # that the likelihood is tempered by

    @property
    def coefficients(self) -> int:
        return self.rows.shape[2] - 1

    def weights(self, of_cells: np.ndarray) -> np.ndarray:
        by_group = of_cells.reshape(len(self.rows), -1)
        return np.pad(by_group, ((0, 0), (0, self.rows.shape[1] - by_group.shape[1])), constant_values=self.power)


@dataclass(frozen=True)
class Target:
    function: ModelFunction
    data: Data
    weights: np.ndarray  # how many observations each observed cell stands for
    starts: np.ndarray  # where to look for modes: starts x dimension
    solve: Callable[[Target, int], Exact] | None = None  # a closed form, given the target and a seed
    derive: Callable[[dict[str, np.ndarray]], dict[str, np.ndarray]] = dict  # a last step for the reported quantities
    regression: Regression | None = None
    work: int = 0  # how many numbers a draw takes, where each cell is an integral over many
    is_far_behind: bool = False  # another model fits so much better that this one only fills a row of the tables

    def log_density(self, points: np.ndarray) -> np.ndarray:
        batches = replace(self, function=self.function.for_sum(self.weights)).batches(points)
        with np.errstate(invalid="ignore", over="ignore"):
            total = np.concatenate([prior + pointwise @ self.weights for prior, pointwise in batches])
        return np.where(np.isfinite(total), total, -np.inf)

    def batches(self, points: np.ndarray, at_least: int = 4) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        size = max(64 if self.work else at_least, CELLS_PER_CALL // len(self.weights))
        for first in range(0, len(points), size):
            yield self.function.log_densities(points[first : first + size], self.data)

    def affordable(self, draws: int) -> int:
        """For one of the passes over the likelihood that follow a fit."""
        return min(draws, max(FEWEST_DRAWS, WORK_PER_PASS // self.work)) if self.work else draws

    def quantities(self, points: np.ndarray) -> dict[str, np.ndarray]:
        return self.derive(self.function.quantities(points, self.data))
