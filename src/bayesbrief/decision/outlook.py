"""What would tip the verdict: another ROPE, or more data. Needs no refit."""

from collections.abc import Sequence
from dataclasses import replace
from math import isfinite
from statistics import NormalDist

import numpy as np

from bayesbrief.decision.foresight import WANTED_CHANCE, Foreseen, around
from bayesbrief.decision.judge import Judge
from bayesbrief.evidence.normal_theory import gain_from_cap
from bayesbrief.inference.posterior import Posterior
from bayesbrief.results.base import Interval
from bayesbrief.results.fit import Evidence
from bayesbrief.results.sensitivity import AcrossRopes, Forecast, RopeVerdict

ROPE_FACTORS = (1 / 4, 1 / 2, 1, 2, 4)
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
        matters_below=min(map(abs, size)) if judge.is_real(judged) else None,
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
    mean, sd = posterior.median, max(posterior.normal_sd, 1e-150)
    narrowing, moves = 1 / np.sqrt(1 + growth), np.sqrt(growth / (1 + growth)) * _SCORES  # in today's SDs
    centres = mean + sd * moves
    z_now, z_then = np.array(mean / sd), centres / (sd * narrowing)

    weakest = min(log_bf10 for log_bf10 in (main.log_bf10, main.cautious_log_bf10) if log_bf10 is not None)
    log_bf10 = weakest + (z_then**2 - z_now**2) / 2 + np.log(narrowing)
    if prior := main.prior:
        width = prior.default_width / prior.standard_error
        log_bf10 += gain_from_cap(z_then, prior.shape, width / narrowing) - gain_from_cap(z_now, prior.shape, width)

    def widest(intervals: list[Interval]) -> np.ndarray | None:
        width = max((high - low for low, high in intervals), default=0)
        return around(centres, narrowing * width / 2) if width and isfinite(width) else None

    reach = NormalDist().inv_cdf((1 + judge.hdi_prob) / 2)
    hdi = size_hdi = around(centres, narrowing * reach * sd)
    if judge.ratio_of and main.relative and (ratios := Posterior.from_stored(main.relative)).values[0] > 0:
        logs = replace(ratios, values=np.log(ratios.values))
        size_hdi = judge.ratio_of * np.expm1(logs.median + logs.normal_sd * around(moves, narrowing * reach))
    against_harm = widest(judge.intervals_against_harm(evidence))
    further = widest(judge.further_intervals(evidence))
    foreseen = Foreseen(log_bf10, hdi, size_hdi, further, [hdi if against_harm is None else against_harm])
    return sum(foreseen.chances(judge).values())
