"""Yes-or-no outcomes: equal against separate rates, with a Normal prior on the log odds ratio."""

import numpy as np
import pymc as pm
import pytensor.tensor as pt
from scipy.special import logit

from bayesbrief.config.prior import Prior
from bayesbrief.data.observations import Observations
from bayesbrief.designs.linear import (
    LINK_EFFECT_SD,
    LINK_LEVEL_SD,
    Given,
    Shape,
    declare_if_empty,
    describe_normal_effect,
    linear_design,
    link_predictor,
)
from bayesbrief.models.candidate import SHARINGS, Candidate, ModelSet


def rate_models(sample: Observations, prior: Prior) -> ModelSet:
    design = linear_design(sample, prior, LINK_EFFECT_SD[sample.design])
    design = design.with_data(offset=logit(sample.target) if sample.design == "one_sample" else 0.0)
    declare, likelihood = _declare_independent, "bernoulli"
    if sample.design == "paired":
        design, declare, likelihood = (
            design.with_data(observed=design.data["observed"] + 1),
            _declare_pairs,
            "categorical",
        )
    priors = {
        "common": ("Common log odds", f"Normal(0, {LINK_LEVEL_SD})"),
        "effect": ("Log odds ratio", describe_normal_effect(design)),
        "slopes": ("Covariate slopes", "Normal(0, 1)"),
        "changed": ("Share that changes", "Beta(1, 1)"),
    }
    start = {"common": logit(np.clip(np.average(sample.y, weights=sample.weight), 1e-6, 1 - 1e-6))}
    return design.model_set(
        [
            Candidate(
                f"{means}_rates",
                likelihood,
                means,
                "equal",
                design.target(declare, (design.shape(means),), [start]),
                priors,
            )
            for means in SHARINGS
        ]
    )


def _declare_independent(shape: Shape, given: Given) -> None:
    levels, log_odds = link_predictor(shape, given)
    declare_if_empty()
    pm.Deterministic("level", pt.sigmoid(levels))
    pm.Bernoulli("outcome", pt.sigmoid(log_odds), observed=given["observed"])


def _declare_pairs(shape: Shape, given: Given) -> None:
    """Each pair goes down, stays or goes up. Only those that change bear on the effect, as in McNemar's test."""
    changed = pm.Beta("changed", 1, 1)
    levels, log_odds = link_predictor(shape, given)
    pm.Deterministic("level", changed * (2 * pt.sigmoid(levels) - 1))
    up = pt.sigmoid(log_odds)
    pm.Categorical("outcome", pt.stack([changed * (1 - up), 1 - changed, changed * up]), observed=given["observed"])
