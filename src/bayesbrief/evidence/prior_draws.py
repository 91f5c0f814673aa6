"""What a model expects before it sees the data."""

from dataclasses import replace

import numpy as np

from bayesbrief.inference.engine import Engine
from bayesbrief.inference.fit import Fit
from bayesbrief.inference.posterior import Posterior
from bayesbrief.inference.predictive import independent_prior_points, simulate
from bayesbrief.inference.weights import normalised, resample
from bayesbrief.models.candidate import Candidate
from bayesbrief.models.ensemble import Ensemble, Member

PRIOR_DRAWS = 4096


def simulate_prior(member: Member, what: str, count: int, engine: Engine) -> np.ndarray:
    """Parameters with flat priors are held at their posterior means."""
    target = member.candidate.target
    if target.solve:
        prior = engine.fit(replace(target, weights=0 * target.weights))
        chosen = resample(prior.log_weights, count, np.random.default_rng(engine.seed))
        return simulate(target, prior.points[chosen], what, engine.seed)
    centre = normalised(member.fit.log_weights) @ member.fit.points
    return simulate(target, np.tile(centre, (count, 1)), what, engine.seed, from_prior=True)


def unfitted(candidate: Candidate, engine: Engine) -> Member:
    """The model before any data. For Beta and grid priors, and the analyst's own models."""
    target = candidate.target
    if target.solve:
        return Member(candidate, engine.fit(replace(target, weights=0 * target.weights)))
    points = independent_prior_points(target.function, PRIOR_DRAWS, engine.seed)
    return Member(candidate, Fit("exact", points, np.zeros(PRIOR_DRAWS), 0.0, 0.0))


def prior_difference(estimating: Ensemble, engine: Engine) -> Posterior:
    """The most probable model's prior on the difference."""
    before = replace(estimating, members=[unfitted(estimating.best.candidate, engine)])
    return before.posterior(estimating.models.units.difference)
