"""Posterior draws in ArviZ's layout."""

import numpy as np
import xarray as xr

from bayesbrief.evidence.ensemble import Ensemble
from bayesbrief.inference.weights import resample
from bayesbrief.models.candidate import Quantities

DRAWS = 4000


def draws_tree(ensemble: Ensemble, estimating: Ensemble, labels: list[str], seed: int) -> xr.DataTree:
    """`posterior` averages the models that the estimate comes from; `models` has each model's own draws."""
    units, rng = ensemble.models.units, np.random.default_rng(seed)
    shown = labels if units.x_shown is None else units.x_shown

    def differences(quantities: Quantities) -> np.ndarray:
        if len(labels) > 2:
            return np.diff(units.levels(quantities)[:, [[0, j] for j in range(1, len(labels))]])[..., 0]
        return units.difference(quantities)

    def dataset(source: Ensemble) -> xr.Dataset:
        levels, weights = source.draws(units.levels)
        with np.errstate(divide="ignore"):
            chosen = resample(np.log(weights), DRAWS, rng)
        variables = {"level": levels, "difference": source.draws(differences)[0]}
        own = source.best.quantities if len(source.members) == 1 else {}
        if ensemble.models.prior_p_higher is None:
            variables = own | variables
        else:  # the built-in models' other parameters are standardised, so they would mislead
            variables |= {
                name: own[name] * factor for name, factor in (("spread", units.scale), ("nu", 1)) if name in own
            }
        arrays = {
            name.replace("/", "_"): xr.DataArray(
                values[None, chosen], dims=("chain", "draw", f"{name}_dim")[: values.ndim + 1]
            )
            for name, values in variables.items()
        }
        return xr.Dataset(arrays, coords={"chain": [0], "draw": np.arange(DRAWS), "level_dim": shown})

    each = {m.candidate.name: dataset(Ensemble(ensemble.models, [m])) for m in ensemble.members}
    return xr.DataTree.from_dict(
        {"posterior": dataset(estimating), **{f"models/{name}": own for name, own in each.items()}}
    )
