"""A regression's log-likelihood as a parabola in its coefficients, for many values of its other parameters at once."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from bayesbrief.inference.target import Target

LEAST_CURVATURE = 0.2  # of a row's or a group's weight, since an outlier's own is negative


@dataclass(frozen=True, eq=False)
class Quadratic:
    """About the point `near`. It is exact for a Normal likelihood. Arrays run over groups first."""

    near: np.ndarray
    design: np.ndarray  # groups x cells x parameters, with zeros for those that are not coefficients
    residuals: np.ndarray
    weights: np.ndarray
    grams: np.ndarray  # groups x parameters x parameters, at a mean curvature of 1
    normal_gradients: np.ndarray  # groups x parameters: of the rows that are Normal, at a precision of 1

    @classmethod
    def at(cls, target: Target, near: np.ndarray) -> Self:
        regression, parameters = target.regression, target.function.parameters
        assert regression
        design = np.zeros((*regression.rows.shape[:2], len(near)))
        for name in regression.variables.keys() & parameters.keys():
            design[..., parameters[name].columns] = regression.rows[..., regression.variables[name]]
        weights, residuals = regression.weights(target.weights), regression.rows[..., -1] - design @ near
        cells, curvatures = len(target.weights) // len(design), weights.copy()
        drawn, normal = target.function.quantities(near[None], target.data), slice(None)
        if "nu" in drawn:  # rows for pooled covariates scatter every cell a little, so they still act as Normal ones
            pulls, bends = _student_t(residuals[:, :cells], drawn["nu"], drawn["spread"] ** 2)
            own, normal = (pulls * bends.clip(LEAST_CURVATURE))[0], slice(cells, None)
            curvatures[:, :cells] *= own / np.average(own, axis=1, weights=weights[:, :cells])[:, None]
        grams = design.mT * curvatures[:, None] @ design
        gradients = np.matvec(design[:, normal].mT, (weights * residuals)[:, normal])
        return cls(near, design[:, :cells], residuals[:, :cells], weights[:, :cells], grams, gradients)

    def given(self, variances: np.ndarray, nu: np.ndarray | None) -> tuple[np.ndarray, np.ndarray]:
        """Draws x groups that multiply `grams`, and draws x parameters: the gradient at `near`."""
        if nu is None:
            precisions = np.broadcast_to(1 / variances, (len(variances), len(self.grams)))
            return precisions, precisions @ self.normal_gradients
        pulls, bends = _student_t(self.residuals, nu, variances)
        pulls *= self.weights
        precisions = np.maximum(np.vecdot(pulls, bends), LEAST_CURVATURE * pulls.sum(axis=2)) / self.weights.sum(axis=1)
        gradients = (pulls * self.residuals).reshape(len(nu), -1) @ self.design.reshape(-1, len(self.near))
        return precisions, gradients + precisions @ self.normal_gradients


def _student_t(residuals: np.ndarray, nu: np.ndarray, variances: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Draws x groups x cells: the log-likelihood's slope over the residual, and its curvature as a share of that."""
    reach = (nu[:, None] * variances)[..., None]
    inverse = 1 / (reach + residuals**2)
    return (nu + 1)[:, None, None] * inverse, 2 * reach * inverse - 1
