"""What a model expects each observed cell to hold."""

from functools import lru_cache
from typing import Any

import numpy as np
import pymc as pm
import pytensor
import pytensor.tensor as pt
from pymc.distributions.moments.means import mean
from pytensor.graph import graph_replace

from bayesbrief.inference.function import NUMPY_MODE, ModelFunction
from bayesbrief.inference.target import Target


def expected_values(target: Target, points: np.ndarray) -> np.ndarray:
    """Draws x cells."""
    function, parameters = _compiled(target.function), target.function.parameters.values()
    data = [target.data[shared.name] for shared in target.function.model.data_vars]
    with np.errstate(all="ignore"):
        return np.array([function(*(each.take(point) for each in parameters), *data).ravel() for point in points])


@lru_cache(maxsize=64)
def _compiled(function: ModelFunction) -> Any:
    """The centre of each observed cell, from a point's parameters and the data."""
    model = function.model
    (observed,) = model.observed_RVs
    parameters = observed.owner.op.dist_params(observed.owner) if hasattr(observed.owner.op, "dist_params") else []
    try:
        is_categorical = isinstance(observed.owner.op, pm.Categorical)
        centre = parameters[0] @ pt.arange(parameters[0].shape[-1]) if is_categorical else mean(observed)
    except NotImplementedError:  # one of our own likelihoods, whose last parameter but one is the centre
        centre = parameters[-2]
    (centre,) = model.replace_rvs_by_values([pt.broadcast_to(centre, model.rvs_to_values[observed].shape)])
    data = {shared: shared.type() for shared in model.data_vars}
    inputs = [*(parameter.value for parameter in function.parameters.values()), *data.values()]
    centre = graph_replace(centre, data, strict=False) if data else centre
    return pytensor.function(inputs, centre, NUMPY_MODE, on_unused_input="ignore")
