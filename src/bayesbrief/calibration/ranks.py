"""Whether the fast engine draws from the right posterior."""

from dataclasses import replace

import numpy as np

from bayesbrief.calibration.pipeline import quick_engine
from bayesbrief.config.prior import Prior
from bayesbrief.data.observations import Observations
from bayesbrief.designs import Groups
from bayesbrief.families.continuous import CONTINUOUS
from bayesbrief.families.continuous.models import EFFECT_SCALE, NU_RATE, NU_SHAPE
from bayesbrief.families.family import Choice, Options, Setup
from bayesbrief.inference.weights import normalised
from bayesbrief.models.ensemble import Member


def ranks_of_truth(rng: np.random.Generator, size: int = 15) -> dict[str, float]:
    """Simulation-based calibration of the largest model (Talts et al. 2018): each rank should be uniform.

    Location and scale have flat priors, under which any fixed true values give uniform ranks.
    """
    nu, log_ratio, delta = 1 + rng.gamma(NU_SHAPE, 1 / NU_RATE), rng.normal(), EFFECT_SCALE * rng.standard_cauchy()
    scales = np.exp(np.array([-0.5, 0.5]) * log_ratio)
    difference = delta * np.sqrt(np.mean(scales**2))
    groups = np.array([[0], [difference]]) + scales[:, None] * rng.standard_t(nu, (2, size))
    y, group = groups.ravel(), np.repeat([0, 1], size)
    sample = Observations(("A", "B"), y, np.ones(len(y)), group, np.arange(len(y)), has_groups=True)
    models = Setup(sample, Groups(), CONTINUOUS, Options(Prior()), Choice(CONTINUOUS.likelihoods)).models()
    largest = models.candidates[-1]
    # The ranks are uniform only under the very prior that the truth came from, so it must not be widened.
    target = replace(largest.target, data={**largest.target.data, "ratio_sd": np.asarray(1.0)})
    member = Member(replace(largest, target=target), quick_engine(rng).fit(target))
    drawn, units = member.quantities, models.units
    pairs = {
        "difference": (units.difference(drawn), difference),
        "baseline centre": (units.levels(drawn)[:, 0], 0),
        "baseline scale": (units.scale * drawn["spread"][:, 0], scales[0]),
        "ratio of scales": (drawn["log_scale_ratio"][:, 0], log_ratio),
        "nu": (drawn["nu"], nu),
    }
    return {name: float(normalised(member.fit.log_weights) @ (draws < truth)) for name, (draws, truth) in pairs.items()}
