"""What every engine returns."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from bayesbrief.results.finding import Finding


@dataclass(frozen=True)
class Fit:
    engine: Literal["importance", "nuts", "exact"]
    points: np.ndarray  # draws x dimension, unconstrained; any leading run of 1,024 is a fair sample
    log_weights: np.ndarray
    log_ml: float
    log_ml_error: float
    diagnostics: dict[str, float] = field(default_factory=dict)
    problem: Finding | None = None  # which check failed, if one did
    is_discrete: bool = False  # the points are the whole support

    def leading(self, size: int) -> tuple[np.ndarray, np.ndarray]:
        """The first points and their log weights, less those that weigh nothing."""
        end = None if self.is_discrete else size
        points, log_weights = self.points[:end], self.log_weights[:end]
        keep = np.isfinite(log_weights)
        return points[keep], log_weights[keep]
