"""Whether further terms explain what a fit has left over."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import special

from bayesbrief.data.tally import SD_PER_MEDIAN_DEVIATION, Tally
from bayesbrief.designs.pilot import typical_size

KNOTS = np.array([0.02, 0.2, 0.5, 0.8, 0.98])
WINSORISED_AT = 3  # robust SDs
SANDWICH_P = 0.05
LEAST_MISS = 0.05  # SDs


@dataclass(frozen=True)
class LackOfFit:
    p_value: float  # of the F test
    sandwich_p_value: float  # of a score test that allows the spread to vary; it has little power in small samples
    share: float  # of the residual variation that the further terms explain

    @staticmethod
    def test(residuals: np.ndarray, weights: np.ndarray, fitted: np.ndarray, further: np.ndarray) -> LackOfFit:
        """`fitted` and `further` are rows x terms; `weights` are frequencies."""
        return Leftover.of(residuals, weights, fitted).lack_of_fit(further)

    def is_clear(self, level: float) -> bool:
        return self.p_value < level and self.sandwich_p_value < SANDWICH_P


@dataclass(frozen=True)
class Leftover:
    """What a fit leaves, ready for any number of tests."""

    residuals: np.ndarray  # times the root of the weights
    weights: np.ndarray
    fitted: np.ndarray  # an orthonormal basis

    @classmethod
    def of(cls, residuals: np.ndarray, weights: np.ndarray, fitted: np.ndarray) -> Self:
        root = np.sqrt(weights)
        basis, left = _orthonormal(fitted * root[:, None]), residuals * root
        return cls(left - basis @ (basis.T @ left), weights, basis)

    def lack_of_fit(self, further: np.ndarray) -> LackOfFit:
        left, weights = self.residuals, self.weights
        new = _orthonormal(further * np.sqrt(weights)[:, None], beside=self.fitted)
        scores, terms = new.T @ left, new.shape[1]
        freedom = weights.sum() - self.fitted.shape[1] - terms
        if not terms or freedom < 2 or not left.any():
            return LackOfFit(1.0, 1.0, 0.0)
        explained, total = scores @ scores, left @ left
        f_ratio = (explained / terms) / (max(total - explained, 1e-12 * total) / freedom)
        meat = (new.T * left**2 / weights.clip(1e-300)) @ new
        score_statistic = scores @ np.linalg.pinv(meat, hermitian=True) @ scores
        p_value, sandwich_p_value = special.fdtrc(terms, freedom, f_ratio), special.chdtrc(terms, score_statistic)
        return LackOfFit(p_value, sandwich_p_value, explained / total)


def misses_means(predicted: np.ndarray, observed: list[Tally], errors: float) -> bool:
    """Whether a group's predicted mean is off by so many standard errors, and by enough to matter."""
    means, sizes = np.array([(tally.mean, tally.n) for tally in observed]).T
    spreads = np.nan_to_num([tally.sd for tally in observed])
    spreads = spreads.clip(np.sqrt(np.average(spreads**2, weights=sizes)))  # a group with no events looks exact
    return bool(
        spreads.all() and not (np.abs(predicted - means) <= spreads * (errors / sizes**0.5).clip(LEAST_MISS)).all()
    )


def spline_knots(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return np.unique(Tally.of(values, weights).quantile(KNOTS))


def linear_spline(values: np.ndarray, knots: np.ndarray) -> np.ndarray:
    """A column per inner knot. They are flat beyond the outer knots, so far values cannot make them explode."""
    peaks = np.eye(len(knots))[1:-1]
    return np.column_stack([np.empty((len(values), 0)), *(np.interp(values, knots, peak) for peak in peaks)])


def winsorised(residuals: np.ndarray) -> np.ndarray:
    """So that an outlier does not pass for a bend or a category."""
    limit = WINSORISED_AT * SD_PER_MEDIAN_DEVIATION * typical_size(residuals)
    return residuals.clip(-limit, limit)


def _orthonormal(columns: np.ndarray, beside: np.ndarray | None = None) -> np.ndarray:
    columns = columns / np.linalg.norm(columns, axis=0).clip(1e-300)
    if beside is not None:
        columns = columns - beside @ (beside.T @ columns)
    variances, directions = np.linalg.eigh(columns.T @ columns)
    kept = variances > 1e-10
    return columns @ (directions[:, kept] / np.sqrt(variances[kept]))
