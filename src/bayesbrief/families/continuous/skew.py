"""Skewed data, on which a Student-t model is surer of its centre than resampling would be.

The infinitesimal jackknife gives the variance that resampling would show (Giordano and Broderick 2023). Here it is
taken at the maximum likelihood, where it is White's sandwich and free of Monte Carlo noise.
"""

import numpy as np
from scipy import special

from bayesbrief.data.observations import Observations
from bayesbrief.data.tally import Tally, robust_sd
from bayesbrief.designs.link import IDENTITY
from bayesbrief.designs.pilot import MOST_ROWS, pilot_fit
from bayesbrief.families.continuous.ties import has_heavy_tails
from bayesbrief.families.family import Chosen, Setup
from bayesbrief.results.finding import Finding

NU = np.array([1, 1.4, 2, 3, 5, 10, 30])[:, None]
STEPS = 60
MOST_VALUES = 1000
NOISE = 2.5  # over the root of the sample size: how far the ratio strays above 1 on symmetric data
TOLERABLE_RATIO, HIGHEST_RATIO = 1.1, 4


def temper_skew(setup: Setup) -> Chosen:
    """Tempers the likelihood of the typical case. The average needs none, as Normal models have the right variance."""
    if not has_heavy_tails(setup) or setup.choice.step or setup.options.focus == "average":
        return setup, []
    sample = setup.sample
    shared, own = sandwich_ratios(_residuals(sample))
    shared = max(shared, 1)
    if not own / shared > max(TOLERABLE_RATIO, 1 + NOISE / np.sqrt(sample.weight.sum())):
        return setup, []
    # A slope shares its scale, and one sample has its own. Between groups, models of both sorts share the weight.
    ratio = {"groups": np.sqrt(shared * own), "slope": shared, "slopes": shared}.get(setup.design.relation, own)
    if ratio <= TOLERABLE_RATIO:
        return setup, []
    power = setup.choice.power_of_average / min(ratio, HIGHEST_RATIO)
    return setup.choosing(power=power), [Finding(code="skewed", effect="note")]


def sandwich_ratios(values: np.ndarray) -> tuple[float, float]:
    """The sandwich variance of a Student-t location over the model's: with a shared scale, and with one of its own.

    The two agree on symmetric data. On skewed data the scale drags the location with it.
    """
    nu, z = _standardised(values)
    score, curvature = (nu + 1) * z / (nu + z**2), (nu + 1) * (nu - z**2) / (nu + z**2) ** 2
    scores, cross = np.array([score, score * z - 1]), curvature * z + score
    inverse = np.linalg.pinv([[curvature.mean(), cross.mean()], [cross.mean(), np.mean(cross * z)]])
    sandwich = inverse @ (scores @ scores.T / len(z)) @ inverse
    return float(np.mean(score**2) / curvature.mean()), float(sandwich[0, 0] / inverse[0, 0])


def _standardised(values: np.ndarray) -> tuple[float, np.ndarray]:
    """The best nu, and the values less their location over their scale, by expectation-maximisation."""
    location, scale = np.zeros_like(NU), np.ones_like(NU)
    for _ in range(STEPS):
        weights = 1 / (NU + ((values - location) / scale) ** 2)
        weights /= weights.sum(axis=1, keepdims=True)
        location = np.sum(weights * values, axis=1, keepdims=True)
        scale = np.sqrt(np.sum(weights * (values - location) ** 2, axis=1, keepdims=True)).clip(1e-9)
    z = (values - location) / scale
    log_density = -special.betaln(0.5, NU / 2) - np.log(scale * np.sqrt(NU)) - (NU + 1) / 2 * np.log1p(z**2 / NU)
    best = log_density.sum(axis=1).argmax()
    return float(NU[best, 0]), z[best]


def _residuals(sample: Observations) -> np.ndarray:
    """Evenly spaced ones, each in its own group's robust SDs."""
    few = sample.thinned(MOST_ROWS)
    y = few.y
    if few.is_adjusted:
        centred = few.predictors - few.predictors.mean(axis=0)
        design = np.hstack([np.eye(few.group_count)[few.group], centred / centred.std(axis=0).clip(1e-300)])
        y = y - design @ pilot_fit(design, y, few.weight, IDENTITY)
    residuals = np.empty(len(y))
    for member in (few.group == index for index in np.unique(few.group)):
        tally = Tally.of(y[member], few.weight[member])
        residuals[member] = (y[member] - tally.median) / (robust_sd([tally]) or 1)
    pooled = Tally.of(residuals, few.weight)
    count = min(round(pooled.n), MOST_VALUES)
    return pooled.quantile((np.arange(count) + 0.5) / count)
