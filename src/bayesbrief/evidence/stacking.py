"""The mixture of models that best predicts left-out observations (Yao, Vehtari, Simpson and Gelman 2018)."""

import numpy as np
from scipy import optimize


def stacking_weights(elpd_loo: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """`elpd_loo` is cells x models; `weights` are the cells' frequencies."""
    densities = np.exp(elpd_loo - elpd_loo.max(axis=1, keepdims=True))
    shares, count = weights / weights.sum(), elpd_loo.shape[1]

    def loss(mixture: np.ndarray) -> tuple[float, np.ndarray]:
        """With the total added, the optimum sums to 1 by itself, so only the signs need a bound."""
        mixed = densities @ mixture
        return mixture.sum() - shares @ np.log(mixed), 1 - (shares / mixed) @ densities

    options = {"ftol": 1e-15, "gtol": 1e-10}
    found = optimize.minimize(loss, np.full(count, 1 / count), jac=True, bounds=[(1e-12, 1)] * count, options=options)
    return found.x / found.x.sum()
