"""Cumulative-logit models: {equal, separate} shares at the headline's cut x {equal, separate} gaps between cuts.

With equal gaps the effect is the same at every cut (McCullagh 1980). Separate gaps let it vary, and keep the cuts in
order. They can also come with equal shares, so that a change of shape alone is no evidence about the headline.
"""

from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
import pymc as pm
import pytensor.tensor as pt
from scipy.special import expit, logit

from bayesbrief.designs.design import Given, Tensor
from bayesbrief.designs.linear import LINK_LEVEL_SD, LinearDesign, Shape, describe_normal_effect, link_predictor
from bayesbrief.designs.link import LOGIT, Link
from bayesbrief.designs.points import to_points
from bayesbrief.families.family import Setup
from bayesbrief.families.ordinal.bands import Bands
from bayesbrief.models.candidate import SHARINGS, Candidate, ModelSet
from bayesbrief.results.models import Sharing

LIKELIHOOD = "cumulative_logit"
LOG_GAP_SD = 1.0
STRETCH_SD, STRETCH_CORRELATION = 0.6, 0.5  # answers that spread out or bunch up change all gaps together
CERTAIN = 500.0  # log odds that stand for the ends of the scale


def ordinal_models(setup: Setup, bands: Bands) -> ModelSet:
    linear, gaps = _linear(setup, bands), len(bands.cuts) - 1
    priors = {
        "common": ("Common log odds", f"Normal(0, {LINK_LEVEL_SD})"),
        "effect": ("Log odds ratio", describe_normal_effect(linear)),
        "slopes": ("Covariate slopes", "Normal(0, 1)"),
        "log_gaps": ("Log gaps between cuts", f"Normal(0, {LOG_GAP_SD:g})"),
        "other_gaps": ("Other groups' log gaps", f"Normal(0, {LOG_GAP_SD:g})"),
        "stretch": ("Log ratios of gaps", f"Normal(0, {STRETCH_SD * setup.design.effect_width:g})"),
    }
    start, candidates = _start(linear, bands), []
    for spreads, means in product(SHARINGS if gaps else SHARINGS[:1], SHARINGS):
        target = linear.target(_declare, (linear.shape(means), spreads, gaps), [start])
        name, is_constant = f"{means}_shares_{spreads}_gaps", spreads == "equal"
        candidates.append(Candidate(name, LIKELIHOOD, means, spreads, target, priors, is_constant_effect=is_constant))
    lowest_answers = np.append(setup.sample.y.min(), bands.cuts)
    return replace(linear.model_set(candidates), y=lowest_answers[linear.points.y.ravel().astype(int)])


def _linear(setup: Setup, bands: Bands) -> LinearDesign:
    link, gaps = _out_of(len(bands.cuts)), len(bands.cuts) - 1
    points = to_points(replace(setup.sample, y=bands.number(setup.sample.y)), setup.design, link)
    linear = replace(setup.linear(points=points), link=link)
    correlations = STRETCH_CORRELATION + (1 - STRETCH_CORRELATION) * np.eye(gaps)
    return linear.with_data(
        offset=0.0,
        headline_cut=bands.headline,
        paths=bands.paths,
        compared=linear.matrix("separate")["effect"].reshape(*points.y.shape, -1),
        stretch_root=STRETCH_SD * setup.design.effect_width * np.linalg.cholesky(correlations).T,
    )


def _out_of(top: int) -> Link:
    """For rough fits, a band's number counts as so many successes out of `top`."""

    def variance(mean: np.ndarray) -> np.ndarray:
        return mean * (1 - mean / top)

    return replace(LOGIT, inverse=lambda linear: top * expit(linear), derivative=variance, variance=variance)


def _start(linear: LinearDesign, bands: Bands) -> dict:
    sizes = np.bincount(linear.points.y.ravel().astype(int), linear.points.weights.ravel(), len(bands.cuts) + 1) + 0.5
    log_odds = logit(1 - np.cumsum(sizes)[:-1] / sizes.sum())
    return {"common": log_odds[bands.headline], "log_gaps": np.log(-np.diff(log_odds))}


def _declare(shape: Shape, spreads: Sharing, gaps: int, given: Given) -> None:
    levels, log_odds = link_predictor(shape, given)
    pm.Deterministic("level", pt.sigmoid(levels))
    log_odds = log_odds + pt.zeros_like(given["observed"])
    at_cuts = pt.zeros_like(given["observed"])[:, :, None]
    if gaps:
        log_gaps = pm.Normal("log_gaps", 0, LOG_GAP_SD, shape=gaps)
        if spreads == "separate":
            stretch = pm.Normal("stretch", shape=(shape.effects, gaps)) @ given["stretch_root"]
            shifts = pt.exp(log_gaps + given["shown"][:2] @ stretch) @ given["paths"]
            pm.Deterministic("cut_effects", levels[1] - levels[0] + shifts[1] - shifts[0])
            log_gaps = log_gaps + given["compared"] @ stretch
        if shape.others:  # groups that only lend their rows must not set the gaps of those compared
            own = pm.Normal("other_gaps", 0, LOG_GAP_SD, shape=gaps)
            log_gaps = log_gaps + given["is_other"][:, None, None] * own
        at_cuts = at_cuts + pt.exp(log_gaps) @ given["paths"]
    pm.CustomDist(
        "outcome",
        pt.sigmoid(log_odds),
        log_odds,
        pt.specify_shape(at_cuts, (None, None, gaps + 1)),
        logp=_log_probability,
        random=_draw,
        signature="(),(),(k)->()",
        observed=given["observed"],
    )


def _log_probability(band: Tensor, headline_share: Tensor, log_odds: Tensor, at_cuts: Tensor) -> Tensor:
    """`log_odds` plus `at_cuts` are those of reaching each cut. `headline_share` is for the predictive checks."""
    cuts = at_cuts.type.shape[-1]
    reached, missed = pt.constant(CERTAIN, dtype="float64"), pt.constant(-CERTAIN, dtype="float64")
    for cut in range(cuts):
        reached = pt.where(pt.eq(band, cut + 1), at_cuts[..., cut], reached)
        missed = pt.where(pt.eq(band, cut), at_cuts[..., cut], missed)
    # The difference of two sigmoids, in a form that keeps its digits in both tails.
    odds = pt.exp(log_odds)
    return pt.log(-pt.expm1(missed - reached) / ((1 + pt.exp(-reached) / odds) * (1 + pt.exp(missed) * odds)))


def _draw(_: np.ndarray, log_odds: np.ndarray, at_cuts: np.ndarray, rng: np.random.Generator, size: Any) -> np.ndarray:
    at_cuts = log_odds[..., None] + at_cuts
    return np.sum(at_cuts > rng.logistic(size=(*at_cuts.shape[:-1], 1)), axis=-1)
