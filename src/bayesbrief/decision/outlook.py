"""What would tip the verdict: another ROPE, or more data. Needs no refit."""

from collections.abc import Sequence
from dataclasses import replace
from math import isfinite
from statistics import NormalDist

import numpy as np

from bayesbrief.decision.judge import Judge
from bayesbrief.decision.table import decide, is_real
from bayesbrief.inference.posterior import Posterior
from bayesbrief.results.base import Interval
from bayesbrief.results.fit import Evidence
from bayesbrief.results.sensitivity import AcrossRopes, Forecast, RopeVerdict
from bayesbrief.results.verdict import SETTLED

ROPE_FACTORS = (1 / 4, 1 / 2, 1, 2, 4)
WANTED_CHANCE = 0.8
LOPSIDED = 5
GROWTH = 2 ** np.arange(-4, 7.1, 1 / 4)  # further rows, as multiples of those in hand
_SCORES = np.array([NormalDist().inv_cdf(p) for p in (np.arange(200) + 0.5) / 200])


def across_ropes(evidence: Evidence, judge: Judge, rope: Interval) -> AcrossRopes:
    """The verdict at other widths, and the half-widths at which a ROPE around 0 would change it."""
    judged = judge(evidence)
    ropes = [(factor * rope[0], factor * rope[1]) for factor in ROPE_FACTORS]
    size = judge.size_hdi(evidence.main)
    intervals = size, *judge.further_intervals(evidence)
    return AcrossRopes(
        verdicts=[RopeVerdict(rope=each, verdict=replace(judge, rope=each)(evidence).verdict) for each in ropes],
        matters_below=min(map(abs, size)) if is_real(judged) else None,
        negligible_above=max(abs(end) for interval in intervals for end in interval),
    )


def forecast(evidence: Evidence, judge: Judge, n: int, group_sizes: Sequence[int] = ()) -> Forecast:
    """About how many more observations would give an 80% chance of a settled verdict, if there is a difference."""
    has_small_group = len(group_sizes) == 2 and max(group_sizes) > LOPSIDED * min(group_sizes)
    for growth in GROWTH:
        if (chance := chance_of_settling(evidence, judge, growth)) >= WANTED_CHANCE:
            more = int(np.ceil(growth * n))
            return Forecast(more=more, chance=chance, is_enough=True, has_small_group=has_small_group)
    return Forecast(more=int(GROWTH[-1] * n), chance=chance, is_enough=False, has_small_group=has_small_group)


def chance_of_settling(evidence: Evidence, judge: Judge, growth: float) -> float:
    """With the posterior taken as Normal, the next estimate and its Bayes factor are known in closed form."""
    main = evidence.main
    posterior = Posterior.from_stored(main.posterior)
    mean, variance = posterior.median, max(posterior.normal_sd, 1e-150) ** 2
    noise = variance / growth
    new = mean + np.sqrt(variance + noise) * _SCORES
    gain = (new**2 / noise - _SCORES**2 - np.log1p(growth)) / 2
    centres = (mean + growth * new) / (1 + growth)
    reach = NormalDist().inv_cdf((1 + judge.hdi_prob) / 2) * np.sqrt(variance / (1 + growth))
    weakest = min(log_bf10 for log_bf10 in (main.log_bf10, main.cautious_log_bf10) if log_bf10 is not None)
    log_bf10s = weakest + judge.log_prior_odds + gain

    widest = max((high - low for low, high in judge.further_intervals(evidence)), default=0)
    further_reach = widest / 2 / np.sqrt(1 + growth)

    def further_interval(centre: float) -> Interval | None:
        return (centre - further_reach, centre + further_reach) if widest and isfinite(widest) else None

    rulings = [
        decide((centre - reach, centre + reach), log_bf10, judge.rope, prior_free=further_interval(centre))
        for centre, log_bf10 in zip(centres.tolist(), log_bf10s.tolist(), strict=True)
    ]
    return sum(ruling.verdict in SETTLED for ruling in rulings) / len(rulings)
