"""What a model expects before it sees the data."""

from dataclasses import replace

import numpy as np

from bayesbrief.evidence.ensemble import Ensemble, Member
from bayesbrief.evidence.posterior import Posterior
from bayesbrief.inference.engine import Engine
from bayesbrief.inference.predictive import simulate
from bayesbrief.inference.weights import normalised, resample

PRIOR_DRAWS = 2000


def simulate_prior(member: Member, what: str, count: int, engine: Engine) -> np.ndarray:
    """Parameters with flat priors are held at their posterior means."""
    target = member.candidate.target
    if target.solve:
        prior = engine.fit(replace(target, weights=0 * target.weights))
        chosen = resample(prior.log_weights, count, np.random.default_rng(engine.seed))
        return simulate(target, prior.points[chosen], what, engine.seed)
    centre = normalised(member.fit.log_weights) @ member.fit.points
    return simulate(target, np.tile(centre, (count, 1)), what, engine.seed, from_prior=True)


def prior_difference(estimating: Ensemble, engine: Engine) -> Posterior:
    """The most probable model's prior on the difference."""
    member, units = estimating.best, estimating.models.units
    target = member.candidate.target
    if target.solve:
        unfitted = Member(member.candidate, engine.fit(replace(target, weights=0 * target.weights)))
        return replace(estimating, members=[unfitted]).posterior(units.difference)
    what = "difference" if "difference" in target.function.reported else "level"
    draws = units.difference({what: simulate_prior(member, what, PRIOR_DRAWS, engine)})
    return Posterior.of(draws.ravel(), np.ones(PRIOR_DRAWS))
