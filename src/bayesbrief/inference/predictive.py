"""Simulated data from a pm.Model, for predictive checks."""

from functools import lru_cache
from typing import Any

import numpy as np
import pymc as pm
import pytensor
import pytensor.tensor as pt
from pymc.pytensorf import collect_default_updates, reseed_rngs
from pytensor.graph import Variable, ancestors, graph_replace

from bayesbrief.inference.function import NUMPY_MODE, ModelFunction
from bayesbrief.inference.target import Target


def simulate(target: Target, points: np.ndarray, what: str, seed: int, from_prior: bool = False) -> np.ndarray:
    """Per point: a "replicate" of the observed cells, their "expected" values, or a reported quantity.

    With `from_prior`, every parameter is drawn from its prior, except those whose prior is flat.
    """
    function = target.function
    sampler, generators = _sampler(function, what, from_prior)
    reseed_rngs(generators, seed)
    data = [target.data[shared.name] for shared in function.model.data_vars]
    with np.errstate(all="ignore"):
        return np.array(
            [sampler(*(each.take(point) for each in function.parameters.values()), *data).ravel() for point in points]
        )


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
    output = observed if what == "replicate" else _expected(observed) if what == "expected" else function.reported[what]
    for replacements in (values, data):
        output = graph_replace(output, replacements, strict=False) if replacements else output
    updates = collect_default_updates([output])
    inputs = [*(parameter.value for parameter in function.parameters.values()), *data.values()]
    with pytensor.config.change_flags(mode="FAST_COMPILE"):  # for the inner graphs of composite distributions
        return pytensor.function(inputs, output, NUMPY_MODE, updates=updates, on_unused_input="ignore"), list(updates)


def _expected(observed: Variable) -> Variable:
    """Of a Bernoulli or categorical variable."""
    (chances,) = observed.owner.op.dist_params(observed.owner)
    mean = chances @ pt.arange(chances.shape[-1]) if isinstance(observed.owner.op, pm.Categorical) else chances
    return pt.broadcast_to(mean, observed.owner.op.size_param(observed.owner))
