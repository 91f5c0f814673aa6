"""Rates under priors that have exact answers: Beta priors, and the discrete testing prior on a grid."""

from collections.abc import Callable
from itertools import permutations

import numpy as np
import pymc as pm
import pytensor.tensor as pt
from scipy import special

from bayesbrief.config.prior import Prior
from bayesbrief.data.groups import match_label
from bayesbrief.data.observations import Observations
from bayesbrief.designs.design import Given
from bayesbrief.errors import InputError
from bayesbrief.families.family import Setup
from bayesbrief.inference.mixture import sobol
from bayesbrief.inference.target import Exact, Target
from bayesbrief.models.candidate import Candidate, ModelSet, enumerated, shared_function
from bayesbrief.results.models import Sharing
from bayesbrief.sources.reading import normalise

BETA_DRAWS = 32768


def beta_models(setup: Setup) -> ModelSet:
    sample, prior = setup.sample, setup.options.prior
    shapes = _beta_shapes(sample, prior)
    common = shapes.mean(axis=0, keepdims=True)
    if setup.design.relation == "target":
        equal = _candidate(
            setup, "equal", None, enumerated(np.array([[setup.design.reference]])), f"{setup.design.reference:g}"
        )
    else:
        equal = _candidate(setup, "equal", common, _solve_beta, _describe(common))
    return _model_set(sample, [equal, _candidate(setup, "separate", shapes, _solve_beta, _describe(shapes))])


def grid_models(setup: Setup) -> ModelSet:
    sample, prior = setup.sample, setup.options.prior
    assert prior.grid
    grid = prior.grid
    rates = np.linspace(grid.low, grid.high, grid.points)
    words = f"one of {grid.points} values, {grid.low:g} to {grid.high:g}"
    unequal = np.array(list(permutations(rates, 2)))
    return _model_set(
        sample,
        [
            _candidate(setup, "equal", None, enumerated(rates[:, None]), words, grid.p_equal),
            _candidate(setup, "separate", None, enumerated(unequal), words, 1 - grid.p_equal),
        ],
    )


def _candidate(
    setup: Setup, means: Sharing, shapes: np.ndarray | None, solve: Callable, words: str, weight: float = 1
) -> Candidate:
    """Without Beta `shapes` the prior is discrete, and `solve` holds its support."""
    sample = setup.sample
    groups = sample.group_count
    rates = groups if means == "separate" else 1
    data = {"observed": np.tile([0.0, 1.0], (groups, 1))} | ({} if shapes is None else {"shapes": shapes})
    data |= {"target": np.array([setup.design.reference])} if setup.design.relation == "target" else {}
    counts = np.bincount(2 * sample.group + sample.y.astype(int), sample.weight, 2 * groups)
    target = Target(shared_function(_declare, data, rates, groups), data, counts, np.zeros((1, rates)), solve)
    return Candidate(f"{means}_rates", "bernoulli", means, "equal", target, {"rate": ("Rate", words)}, weight)


def _declare(rates: int, groups: int, given: Given) -> None:
    if "shapes" in given:
        rate = pm.Beta("rate", given["shapes"][:, 0], given["shapes"][:, 1], shape=rates)
    else:
        rate = pm.Flat("rate", shape=rates)
    levels = rate * pt.ones(groups)
    pm.Deterministic("level", pt.concatenate([given["target"], levels]) if "target" in given else levels)
    pm.Bernoulli("outcome", levels[:, None], observed=given["observed"])


def _solve_beta(target: Target, seed: int) -> Exact:
    prior = target.data["shapes"]
    events_first = target.weights.reshape(-1, 2)[:, ::-1]
    posterior = prior + (events_first if len(prior) > 1 else events_first.sum(axis=0))
    rates = special.betaincinv(*posterior.T, sobol(len(prior), BETA_DRAWS, seed)).clip(1e-15, 1 - 1e-15)
    log_ml = np.sum(special.betaln(*posterior.T) - special.betaln(*prior.T))
    return Exact(special.logit(rates), np.zeros(BETA_DRAWS), float(log_ml))


def _beta_shapes(sample: Observations, prior: Prior) -> np.ndarray:
    if not isinstance(prior.beta, dict):
        return np.tile(np.array(prior.beta, dtype=float), (sample.group_count, 1))
    shapes = {normalise(label): shape for label, shape in prior.beta.items()}
    if missing := [label for label in sample.labels if normalise(label) not in shapes]:
        for label in prior.beta:
            match_label(label, sample.labels, "prior.beta")
        raise InputError(f"`prior.beta` has no prior for group '{missing[0]}'. Add one, such as [1, 1].")
    return np.array([shapes[normalise(label)] for label in sample.labels], dtype=float)


def _describe(shapes: np.ndarray) -> str:
    return ", ".join(dict.fromkeys(f"Beta({a:g}, {b:g})" for a, b in shapes))


def _model_set(sample: Observations, candidates: list[Candidate]) -> ModelSet:
    return ModelSet(candidates, np.tile([0.0, 1.0], sample.group_count), np.arange(sample.group_count).repeat(2))
