"""The draws that reported levels and differences come from: the models' own, or those that a family gives directly."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from bayesbrief.families.family import Quantity
from bayesbrief.inference.posterior import Posterior
from bayesbrief.models.candidate import Units
from bayesbrief.models.ensemble import Ensemble


@dataclass(frozen=True)
class Estimate:
    units: Units
    draws: Callable[[Quantity], tuple[np.ndarray, np.ndarray]]  # of a quantity, with weights that sum to 1
    is_discrete: bool = False

    @classmethod
    def of(cls, ensemble: Ensemble) -> Self:
        return cls(ensemble.models.units, ensemble.draws, ensemble.best.fit.is_discrete)

    @classmethod
    def direct(cls, levels: np.ndarray) -> Self:
        """From equally weighted draws x levels, in the user's units."""
        weights = np.full(len(levels), 1 / len(levels))
        return cls(Units(), lambda quantity: (quantity({"level": levels}), weights))

    @property
    def levels(self) -> tuple[np.ndarray, np.ndarray]:
        return self.draws(self.units.levels)

    @property
    def difference(self) -> Posterior:
        return self.posterior(self.units.difference)

    def level(self, index: int) -> Posterior:
        return self.posterior(lambda drawn: self.units.levels(drawn)[:, index])

    def posterior(self, quantity: Quantity) -> Posterior:
        return Posterior.of(*self.draws(quantity), is_discrete=self.is_discrete)
