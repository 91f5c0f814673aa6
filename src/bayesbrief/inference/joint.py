"""A model of clusters with every random effect as a parameter, for NUTS."""

import numpy as np
import pymc as pm
import pytensor.tensor as pt
from pytensor.graph import graph_replace

from bayesbrief.inference.function import SHIFT
from bayesbrief.inference.integrated import IntegratedFunction
from bayesbrief.inference.target import Target


def joint_model(target: Target, function: IntegratedFunction) -> pm.Model:
    """Its variable `point` has the integrated model's posterior. No cluster may have copies."""
    hierarchy, plain = function.hierarchy, function.rows.function
    with pm.Model() as model:
        point = pm.Flat("point", shape=function.dimension)
        pm.Potential("sds", pm.logp(pm.Normal.dist(), point[plain.dimension :]).sum())
        sds = pt.stack([each.sd(point[at], pt) for at, each in enumerate(hierarchy.components, plain.dimension)])
        units = pt.ones(hierarchy.groups + 1)
        if "spread" in plain.reported:
            (spreads,) = plain.model.replace_rvs_by_values([plain.reported["spread"]])
            spreads = graph_replace(spreads, plain.inputs(point, target.data), strict=False)
            units = pt.concatenate([spreads * pt.ones(hierarchy.groups), pt.sqrt(pt.mean(spreads**2))[None]])
        by_term, shifts = (sds[:, None] * units).ravel(), pt.zeros(len(hierarchy.cluster))
        for index, term in enumerate(hierarchy.terms):
            scores = pm.Normal(f"scores_{index}", shape=int(term.level.max()) + 1)
            shifts = shifts + by_term[term.spread] * term.multiplier * scores[term.level]
        widening = pt.sqrt(1 + sds**2 @ np.array([each.dilution for each in hierarchy.components], float))
        data = {
            **target.data,
            SHIFT: shifts[hierarchy.site].reshape(target.data[SHIFT].shape),
            "effect_scale": target.data["effect_scale"] * widening,
        }
        weights = hierarchy.weights * target.weights[hierarchy.cluster[hierarchy.site]]
        pm.Potential("log_density", plain.graph(point, data, weights))
    return model
