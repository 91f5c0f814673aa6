"""Continuous outcomes: {Normal, Student-t} x {equal, separate means} x {equal, separate spreads}.

The Normal models with equal spreads are those of R's BayesFactor, at its default scales.
"""

from dataclasses import replace
from itertools import product

import numpy as np
import pymc as pm
import pytensor.tensor as pt

from bayesbrief.data.observations import Observations
from bayesbrief.data.tally import robust_sd
from bayesbrief.designs.clusters.structure import spreads_could_matter
from bayesbrief.designs.design import Given
from bayesbrief.designs.groups import unit_contrasts
from bayesbrief.designs.linear import (
    LinearDesign,
    Shape,
    describe_normal_effect,
    linear_predictor,
    normal_effect,
)
from bayesbrief.designs.other_groups import merged_others
from bayesbrief.designs.points import Points
from bayesbrief.families.continuous.starts import Starts
from bayesbrief.families.continuous.ties import working_step
from bayesbrief.families.family import Setup
from bayesbrief.inference.function import Data
from bayesbrief.inference.target import Regression
from bayesbrief.models.candidate import SHARINGS, Candidate, ModelSet
from bayesbrief.models.censored import censored
from bayesbrief.models.distributions import rounded, spherical_cauchy
from bayesbrief.results.models import Sharing

EFFECT_SCALE = np.sqrt(2) / 2
SLOPE_SCALE = np.sqrt(2) / 4
LEAST_FREEDOM = 2
NU_SHAPE, NU_RATE = 2, 0.1
WIDEST_USUAL_RATIO, TOLERABLE_SHRINKAGE = 3, 0.07


def continuous_models(setup: Setup, points: Points | None = None) -> ModelSet:
    """`points` may mark values that lie beyond a limit."""
    if not points:
        sample, design = merged_others(setup.sample, setup.design)
        setup = replace(setup, sample=sample, design=design)
    sample, prior = setup.sample, setup.options.prior
    linear = setup.linear(EFFECT_SCALE, points).with_data(
        ratio_sd=_ratio_sd(sample), spread_contrasts=unit_contrasts(max(sample.group_count, 2))
    )
    if step := working_step(setup):
        linear = linear.with_data(step=step / linear.units.scale)
    linear = replace(linear, units=replace(linear.units, is_density=not step))
    is_informed = prior.effect_width is not None
    priors = {
        "common": ("Common level", "flat"),
        "effect": (
            {"slope": "Slope", "slopes": "Difference in slopes"}.get(setup.design.relation, "Difference"),
            describe_normal_effect(linear) if is_informed else f"Cauchy(0, {linear.data['effect_scale']:.3g} × scale)",
        ),
        "slopes": ("Covariate slopes", f"Cauchy(0, {SLOPE_SCALE:.3g} × scale)"),
        "log_scale": ("Log scale", "flat"),
        "log_scale_ratio": ("Log ratio of scales", f"Normal(0, {linear.data['ratio_sd']:.2g})"),
        "nu_above_1": ("Tail weight nu", f"1 + Gamma({NU_SHAPE}, {NU_RATE})"),
    }
    spread_choices = SHARINGS if _can_tell_spreads(linear) else SHARINGS[:1]
    starts, candidates = Starts(linear), []
    for likelihood, spreads, means in product(setup.choice.likelihoods, spread_choices, SHARINGS):
        structure = (linear.shape(means), likelihood, spreads, is_informed)
        target = linear.target(_declare, structure, starts.for_model(likelihood, means, spreads))
        if "beyond" not in linear.data:
            rows, _, variables = linear.regression(means)
            widths = _slope_width if is_informed else _cauchy_widths
            target = replace(target, regression=Regression(rows, variables, widths, linear.power))
        name = f"{likelihood}_{means}_means_{spreads}_spreads"
        candidates.append(Candidate(name, likelihood, means, spreads, target, priors))
    return linear.model_set(candidates)


def _slope_width(data: Data) -> dict[str, float]:
    return {"slopes": SLOPE_SCALE}


def _cauchy_widths(data: Data) -> dict[str, float]:
    return {"effect": float(data["effect_scale"])} | _slope_width(data)


def _can_tell_spreads(linear: LinearDesign) -> bool:
    """Covariates that can fit a group all but exactly, as subjects do in a crossover, leave it no spread to show."""
    sample, covariates = linear.sample, linear.points.covariates
    if sample.clusters is not None and not spreads_could_matter(sample):
        return False
    if sample.group_count == 1 or not covariates.size:
        return sample.group_count > 1
    ranks = np.linalg.matrix_rank(covariates - covariates[:, :1], rtol=1e-8)
    return bool((sample.sizes - 1 - ranks >= LEAST_FREEDOM).all())


def _ratio_sd(sample: Observations) -> float:
    """1, unless a small group is plainly far noisier than that prior allows.

    The prior would then shrink the group's scale, by about log ratio / (2n - 1), and overstate how
    well its centre is known.
    """
    spreads = np.array([tally.sd * robust_sd([tally]) for tally in sample.tallies]) ** 0.5
    if not spreads.all():
        return 1.0
    harmless = max(np.log(WIDEST_USUAL_RATIO), TOLERABLE_SHRINKAGE * (2 * sample.sizes[spreads.argmax()] - 1))
    return 1 + 3 * max(0, np.ptp(np.log(spreads)) - harmless)


def _declare(shape: Shape, likelihood: str, spreads: Sharing, is_informed: bool, given: Given) -> None:
    # Location and log scale are common to all models, so their flat priors cancel in every Bayes factor.
    common = pm.Flat("common") if shape.design.has_free_level else pt.constant(0.0, dtype="float64")
    log_scale = pm.Flat("log_scale")
    if spreads == "separate":
        log_ratio = pm.Normal("log_scale_ratio", 0, given["ratio_sd"], shape=shape.effects + shape.others)
        every_scale = pt.exp(log_scale + given["spread_contrasts"] @ log_ratio)
        scales = every_scale[: shape.effects + 1]
        scale, sigma = pt.sqrt(pt.sum(scales**2) / (shape.effects + 1)), every_scale[:, None]
        pm.Deterministic("spread", every_scale)
    else:
        scale = sigma = pt.exp(log_scale)
        pm.Deterministic("spread", scale[None])

    levels, mu = linear_predictor(
        shape,
        given,
        common,
        effect=lambda: (
            normal_effect(shape, given)
            if is_informed
            else spherical_cauchy("effect", given["effect_scale"] * scale, shape.effects)
        ),
        slopes=lambda: spherical_cauchy("slopes", SLOPE_SCALE * scale, shape.covariates),
        has_link=False,
    )
    pm.Deterministic("level", levels)

    family, freedom = pm.Normal, []
    if likelihood == "student_t":
        family, freedom = pm.StudentT, [pm.Deterministic("nu", 1 + pm.Gamma("nu_above_1", NU_SHAPE, NU_RATE))]
    if "beyond" in given:
        censored("outcome", family, [*freedom, mu, sigma], given["beyond"], given["observed"])
    elif "step" in given:
        rounded("outcome", family, [*freedom, mu, sigma], given["step"], given["observed"])
    else:
        family("outcome", *freedom, mu=mu, sigma=sigma, observed=given["observed"])
