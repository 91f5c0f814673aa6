"""Yes-or-no outcomes: equal against separate rates, with a Normal prior on the log odds ratio."""

import numpy as np
import pymc as pm
import pytensor.tensor as pt
from scipy.special import logit

from bayesbrief.designs.design import Given
from bayesbrief.designs.linear import (
    LINK_LEVEL_SD,
    Shape,
    declare_if_empty,
    describe_normal_effect,
    link_predictor,
)
from bayesbrief.families.family import Setup
from bayesbrief.models.candidate import SHARINGS, Candidate, ModelSet
from bayesbrief.models.distributions import bernoulli


def rate_models(setup: Setup) -> ModelSet:
    sample, design = setup.sample, setup.design
    linear = setup.linear().with_data(offset=logit(design.reference) if design.relation == "target" else 0.0)
    declare, likelihood = _declare_independent, "bernoulli"
    if design.relation == "change":
        linear = linear.with_data(observed=linear.data["observed"] + 1)
        declare, likelihood = _declare_pairs, "categorical"
    priors = {
        "common": ("Common log odds", f"Normal(0, {LINK_LEVEL_SD})"),
        "effect": ("Log odds ratio", describe_normal_effect(linear)),
        "slopes": ("Covariate slopes", "Normal(0, 1)"),
        "changed": ("Share that changes", "Beta(1, 1)"),
    }
    start = {"common": logit(np.clip(np.average(sample.y, weights=sample.weight), 1e-6, 1 - 1e-6))}
    candidates = []
    for means in SHARINGS:
        target = linear.target(declare, (linear.shape(means),), [start])
        candidates.append(Candidate(f"{means}_rates", likelihood, means, "equal", target, priors))
    return linear.model_set(candidates)


def _declare_independent(shape: Shape, given: Given) -> None:
    levels, log_odds = link_predictor(shape, given)
    declare_if_empty()
    pm.Deterministic("level", pt.sigmoid(levels))
    bernoulli("outcome", log_odds, given["observed"])


def _declare_pairs(shape: Shape, given: Given) -> None:
    """Each pair goes down, stays or goes up. Only those that change bear on the effect, as in McNemar's test."""
    changed = pm.Beta("changed", 1, 1)
    levels, log_odds = link_predictor(shape, given)
    pm.Deterministic("level", changed * (2 * pt.sigmoid(levels) - 1))
    up = pt.sigmoid(log_odds)
    pm.Categorical("outcome", pt.stack([changed * (1 - up), 1 - changed, changed * up]), observed=given["observed"])
