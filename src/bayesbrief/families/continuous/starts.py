"""Where to look for the modes of a continuous model. One start can miss the main mode without any sign."""

from itertools import product

import numpy as np

from bayesbrief.data.tally import Tally
from bayesbrief.designs.linear import LinearDesign
from bayesbrief.designs.link import IDENTITY
from bayesbrief.designs.pilot import least_squares, pilot_fit
from bayesbrief.results.models import Sharing


class Starts:
    def __init__(self, design: LinearDesign) -> None:
        self._design = design
        self._weights = design.points.weights
        self._smallest_scale = max(1e-9, float(design.data.get("step", 0)) / 3)

    def for_model(self, likelihood: str, means: Sharing, spreads: Sharing) -> list[dict]:
        """Unconstrained values by variable name."""
        rows, every_weight, columns = self._design.regression(means)
        weights, cells = self._weights, self._weights.shape[1]
        every_row, y = rows[..., :-1].reshape(every_weight.size, -1), rows[:, :cells, -1]
        matrix = rows[:, :cells, :-1].reshape(y.size, -1)

        def aiming_at(fitted: np.ndarray, nu: float) -> dict:
            aims = np.hstack([np.broadcast_to(fitted, y.shape), rows[:, cells:, -1]])
            coefficients = least_squares(every_row, aims.ravel(), every_weight.ravel())
            values = {name: coefficients[own] for name, own in columns.items()}
            residuals = y - (matrix @ coefficients).reshape(y.shape)
            return values | self._scales(residuals, spreads, nu) | {"nu_above_1": np.log(nu - 1)}

        starts = [aiming_at(y, nu=30)]
        fitted = np.zeros(y.shape)
        if self._design.points.pooled:  # cells are by their residuals from a resistant fit, so it is the start
            return [*starts, aiming_at(y, nu=3)] if likelihood == "student_t" else starts
        if self._design.sample.is_adjusted and likelihood == "student_t" and matrix.size:
            fitted = (matrix @ pilot_fit(matrix, y.ravel(), weights.ravel(), IDENTITY)).reshape(y.shape)
        low, median, high = self._quantiles(y - fitted, np.array([0.25, 0.5, 0.75])).T
        if means == "equal" and len(y) > 1 and (spreads == "separate" or likelihood == "student_t"):
            starts += [aiming_at(fitted + centre, nu=30 if likelihood == "normal" else 2) for centre in median]
        if likelihood == "student_t":
            # A heavy-tailed model can settle on any tight cluster and treat the rest as outliers.
            corners = [low, high]
            if len(y) - self._design.design.others == 2:
                corners = [np.append(pair, median[2:]) for pair in product(*zip(low[:2], high[:2], strict=True))]
            if means == "equal":
                corners = [np.full(len(y), centre) for centre in (*low[:2], *high[:2])]
            starts += [aiming_at(fitted + median[:, None], nu=3)]
            starts += [aiming_at(fitted + np.array(corner)[:, None], nu=1.3) for corner in corners]
        return starts

    def _scales(self, residuals: np.ndarray, spreads: Sharing, nu: float) -> dict:
        if nu >= 30:
            scales = np.sqrt(np.average(residuals**2, axis=1, weights=self._weights))
        else:
            scales = self._quantiles(np.abs(residuals), np.array([0.5 if nu >= 2 else 0.3]))[:, 0]
        scales = scales.clip(max(self._smallest_scale, 1e-3 * scales.max()))
        if spreads == "equal":
            return {"log_scale": np.log(np.average(scales**2, weights=self._weights.sum(axis=1))) / 2}
        ratios = 2 * np.log(scales) @ self._design.data["spread_contrasts"]
        return {"log_scale": np.log(scales).mean(), "log_scale_ratio": ratios}

    def _quantiles(self, values: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
        return np.array([Tally.of(*group).quantile(probabilities) for group in zip(values, self._weights, strict=True)])
