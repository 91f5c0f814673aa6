"""Posterior draws in ArviZ's layout."""

from typing import Any

import numpy as np
import xarray as xr

from bayesbrief.evidence.comparison import Comparison
from bayesbrief.evidence.estimate import Estimate
from bayesbrief.inference.weights import resample
from bayesbrief.models.candidate import ModelSet, Quantities
from bayesbrief.models.ensemble import Ensemble, Member

DRAWS = 4000
OUR_NAMES = ("chain", "draw", "model", "level", "difference")


def draws_tree(ensemble: Ensemble, comparison: Comparison, labels: list[str], seed: int) -> xr.DataTree:
    """`posterior` averages the models that the estimate comes from; `by_model` has each model's own draws."""
    units, rng = ensemble.models.units, np.random.default_rng(seed)
    coords = {"level_dim": labels if units.x_shown is None else units.x_shown}
    estimating = comparison.estimating
    is_one_model = len(estimating.members) == 1 and not comparison.is_direct
    parameters = _parameters(estimating.best, estimating.models) if is_one_model else {}
    averaged = _resampled(comparison.estimate, parameters, len(labels), rng)
    each = [
        _resampled(
            Estimate.of(Ensemble(ensemble.models, [member])), _parameters(member, ensemble.models), len(labels), rng
        )
        for member in ensemble.members
    ]
    return _tree(averaged, each, ensemble, coords)


def choice_tree(ensemble: Ensemble, best: str, seed: int) -> xr.DataTree:
    """With nothing to contrast, `posterior` is the best model's."""
    rng, each = np.random.default_rng(seed), {}
    for member in ensemble.members:
        chosen, parameters = resample(member.fit.log_weights, DRAWS, rng), _parameters(member, ensemble.models)
        each[member.candidate.name] = {name: values[chosen] for name, values in parameters.items()}
    return _tree(each[best], list(each.values()), ensemble, {})


def _tree(main: Quantities, each: list[Quantities], ensemble: Ensemble, coords: dict[str, Any]) -> xr.DataTree:
    stacked = {name: _stack([own.get(name) for own in each]) for name in sorted({name for own in each for name in own})}

    def dataset(variables: Quantities, *dims: str, **more_coords: list[str]) -> xr.Dataset:
        arrays = {
            name: (("chain", *dims, f"{name}_dim")[: values.ndim + 1], values[None])
            for name, values in variables.items()
        }
        return xr.Dataset(arrays, {"chain": [0], "draw": np.arange(DRAWS)} | coords | more_coords)

    names = [member.candidate.name for member in ensemble.members]
    groups = {"posterior": dataset(main, "draw"), "by_model": dataset(stacked, "draw", "model", model=names)}
    return xr.DataTree.from_dict(groups)


def _resampled(estimate: Estimate, parameters: Quantities, groups: int, rng: np.random.Generator) -> Quantities:
    """In the user's units. `parameters` are those of the one model behind the estimate, if there is just one."""
    levels, weights = estimate.levels
    difference = estimate.draws(estimate.units.difference)[0]
    if groups > 2:
        difference = (levels[:, 1:groups] - levels[:, :1]) / estimate.units.run
    variables = parameters | {"level": levels, "difference": difference}
    with np.errstate(divide="ignore"):
        chosen = resample(np.log(weights), DRAWS, rng)
    return {name: values[chosen] for name, values in variables.items()}


def _parameters(member: Member, models: ModelSet) -> Quantities:
    own = member.quantities
    if models.prior_p_higher is not None:  # the built-in models' others are standardised, so they would mislead
        return {name: own[name] * factor for name, factor in (("spread", models.units.scale), ("nu", 1)) if name in own}
    if not member.candidate.coefficients:
        return own
    named: Quantities = {}
    for variable, coefficient in member.candidate.coefficients.items():
        name = coefficient.name.replace("/", "_")  # netCDF reads a slash as a folder
        while name in (*OUR_NAMES, *named) or name.endswith("_dim"):
            name += "_"
        named[name] = own[variable]
    return named


def _stack(by_model: list[np.ndarray | None]) -> np.ndarray:
    """Draws x models (x entries), with NaN where a model lacks the variable or has fewer entries."""
    flat = {index: values.reshape(DRAWS, -1) for index, values in enumerate(by_model) if values is not None}
    stacked = np.full((DRAWS, len(by_model), max(values.shape[1] for values in flat.values())), np.nan)
    for index, values in flat.items():
        stacked[:, index, : values.shape[1]] = values
    return stacked if stacked.shape[2] > 1 else stacked[..., 0]
