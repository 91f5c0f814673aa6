"""What a comparison of slopes needs from any kind of outcome: its picture of the data, and its classical test."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from scipy import optimize, special

from bayesbrief.inference.target import Target
from bayesbrief.results.data import Binned, Chart, Dots, Series
from bayesbrief.results.models import Classical

if TYPE_CHECKING:
    from bayesbrief.families.family import Setup

STEP = 1e-5
WEAK_PULL = 1e-6  # of the prior, which keeps the maximum finite where a group has no events


def pictured_by_group(setup: Setup) -> tuple[Dots, Binned, Chart]:
    """Each group as the family would picture it along a predictor. The chart holds the means of its bins."""
    sample, family, points, series = setup.sample, setup.family, [], []
    for index, label in enumerate(sample.labels):
        dots, binned = family.pictured(setup.on(sample.of_groups([index])))
        points.append(dots.pairs or [])
        series.append(Series(label=label, x=[x for x, _ in binned.bins or []], y=[y for _, y in binned.bins or []]))
    chart = (family.chart(setup) or Chart(series=[])).changed(series=series)
    return Dots(groups=[], pairs=None, pairs_by_group=points), Binned(boxes=None, bins=None), chart


def likelihood_ratio_test(setup: Setup) -> Classical:
    """Of equal slopes on the link's scale, in the family's most general likelihood with a constant effect."""
    candidates = setup.choosing(power=1.0).models().candidates
    plain = [each for each in candidates if each.is_constant_effect and each.likelihood == candidates[-1].likelihood]
    equal, separate = (each.target for each in sorted(plain, key=lambda each: each.has_difference))
    statistic = max(0.0, 2 * (_highest_log_likelihood(separate) - _highest_log_likelihood(equal)))
    p_value = special.chdtrc(setup.sample.group_count - 1, statistic)
    return Classical(test="Likelihood-ratio test of equal slopes", p_value=p_value)


def _highest_log_likelihood(target: Target) -> float:
    total, flat = target.weights.sum(), replace(target, weights=target.weights / WEAK_PULL)
    nudges = STEP * np.eye(target.function.dimension)

    def loss(point: np.ndarray) -> tuple[float, np.ndarray]:
        values = -WEAK_PULL / total * flat.log_density(np.vstack([point, point + nudges, point - nudges]))
        ahead, behind = np.split(values[1:].clip(max=1e10), 2)
        return min(values[0], 1e10), (ahead - behind) / (2 * STEP)

    return -total * optimize.minimize(loss, target.starts[0], jac=True, options={"gtol": 1e-4 / np.sqrt(total)}).fun
