"""Simulated data from a pm.Model, for predictive checks."""

from contextlib import suppress
from functools import lru_cache
from typing import Any

import numpy as np
import pymc as pm
import pytensor
import pytensor.tensor as pt
from pymc.distributions.shape_utils import change_dist_size
from pymc.pytensorf import collect_default_updates, reseed_rngs
from pytensor.graph import Variable, ancestors, graph_replace

from bayesbrief.inference.function import NUMPY_MODE, ModelFunction
from bayesbrief.inference.mixture import sobol
from bayesbrief.inference.target import Target

MOST_ATTEMPTS = 1000
PRIOR_CELLS = 1_000_000


def simulate(target: Target, points: np.ndarray, what: str, seed: int, from_prior: bool = False) -> np.ndarray:
    """Per point: a "replicate" of the observed cells, their "expected" values, or a reported quantity.

    With `from_prior`, every parameter is drawn from its prior, except those whose prior is flat. A prior can reach
    values that give no data, such as a negative scale; such a draw is made again.
    """
    function = target.function
    sampler, generators = _sampler(function, what, from_prior)
    reseed_rngs(generators, seed)
    data = [target.data[shared.name] for shared in function.model.data_vars]

    def draw(point: np.ndarray) -> np.ndarray:
        arguments = [*(each.take(point) for each in function.parameters.values()), *data]
        for _ in range(MOST_ATTEMPTS if from_prior else 0):
            with suppress(ValueError):
                return sampler(*arguments).ravel()
            reseed_rngs(generators, int(retries.integers(2**32)))
        return sampler(*arguments).ravel()

    retries = np.random.default_rng(seed)
    with np.errstate(all="ignore"):
        return np.array([draw(point) for point in points])


def independent_prior_points(function: ModelFunction, count: int, seed: int) -> np.ndarray:
    """Evenly spread, unconstrained draws from proper priors, none of which depends on another parameter."""
    model, size = function.model, int(np.clip(PRIOR_CELLS // function.dimension, count, 2**18))
    outputs = []
    with pytensor.config.change_flags(mode="FAST_COMPILE"):
        for name in function.parameters:
            variable, transform = model[name], model.rvs_to_transforms[model[name]]
            many = change_dist_size(variable, size, expand=True)
            outputs.append(transform.forward(many, *many.owner.inputs) if transform else many)
        sampler = pytensor.function([], outputs, NUMPY_MODE)
    reseed_rngs(list(collect_default_updates(outputs)), seed)
    with np.errstate(all="ignore"):
        ordered = np.sort(np.hstack([draws.reshape(size, -1) for draws in sampler()]), axis=0)
    ranks = (size * sobol(function.dimension, count, seed)).astype(int)
    return np.take_along_axis(ordered, ranks, axis=0)


def dependencies(model: pm.Model) -> dict[str, list[str]]:
    """For each random variable, the free variables that enter its distribution directly."""
    return {
        variable.name: sorted(
            parent.name
            for parent in ancestors(variable.owner.inputs, blockers=model.free_RVs)
            if parent in model.free_RVs
        )
        for variable in model.basic_RVs
    }


@lru_cache(maxsize=64)
def _sampler(function: ModelFunction, what: str, from_prior: bool) -> tuple[Any, list[Any]]:
    model = function.model
    fixed = [rv for rv in model.free_RVs if not from_prior or isinstance(rv.owner.op, pm.Flat)]
    data = {shared: shared.type() for shared in model.data_vars}
    values = dict(zip(fixed, model.replace_rvs_by_values(fixed), strict=True))
    (observed,) = model.observed_RVs
    if what in ("replicate", "expected"):
        output = observed if what == "replicate" else _expected(observed)
    else:
        output = function.reported[what]
    for replacements in (values, data):
        output = graph_replace(output, replacements, strict=False) if replacements else output
    updates = collect_default_updates([output])
    inputs = [*(parameter.value for parameter in function.parameters.values()), *data.values()]
    with pytensor.config.change_flags(mode="FAST_COMPILE"):  # for the inner graphs of composite distributions
        return pytensor.function(inputs, output, NUMPY_MODE, updates=updates, on_unused_input="ignore"), list(updates)


def _expected(observed: Variable) -> Variable:
    """Of a categorical variable, or of one whose first parameter is a chance."""
    chances, *_ = observed.owner.op.dist_params(observed.owner)
    mean = chances @ pt.arange(chances.shape[-1]) if isinstance(observed.owner.op, pm.Categorical) else chances
    return pt.broadcast_to(mean, observed.owner.op.size_param(observed.owner))
