"""Counts: {Poisson, negative binomial} x {equal, separate rates}."""

from itertools import product

import numpy as np
import pymc as pm
import pytensor.tensor as pt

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

LEAST_EXTRA_VARIANCE = 1e-6  # below this the negative binomial's log-gamma terms lose their digits


def count_models(sample: Observations, prior: Prior) -> ModelSet:
    overall = sample.target or (sample.y @ sample.weight + 0.5) / sample.weight.sum()
    design = linear_design(sample, prior, LINK_EFFECT_SD[sample.design]).with_data(offset=np.log(overall))
    priors = {
        "common": ("Common log rate", f"Normal({np.log(overall):.2g}, {LINK_LEVEL_SD})"),
        "effect": ("Log rate ratio", describe_normal_effect(design)),
        "slopes": ("Covariate slopes", "Normal(0, 1)"),
        "extra_variation": ("Extra variation", "Gamma(2, 2)"),
    }
    candidates = []
    for likelihood, means in product(("poisson", "negative_binomial"), SHARINGS):
        target = design.target(_declare, (design.shape(means), likelihood), [{}])
        candidates.append(Candidate(f"{likelihood}_{means}_rates", likelihood, means, "equal", target, priors))
    return design.model_set(candidates)


def _declare(shape: Shape, likelihood: str, given: Given) -> None:
    levels, log_rate = link_predictor(shape, given)
    pm.Deterministic("level", pt.exp(levels))
    if likelihood == "poisson":
        declare_if_empty()
        pm.Poisson("outcome", pt.exp(log_rate), observed=given["observed"])
    else:
        # The coefficient of variation of the rate from one row to the next.
        alpha = 1 / (pm.Gamma("extra_variation", 2, 2) ** 2 + LEAST_EXTRA_VARIANCE)
        pm.NegativeBinomial("outcome", mu=pt.exp(log_rate), alpha=alpha, observed=given["observed"])
