"""What would tip the verdict: another ROPE, or more data. Needs no refit."""

from dataclasses import replace
from statistics import NormalDist

import numpy as np

from bayesbrief.inference.posterior import Posterior
from bayesbrief.records import Record
from bayesbrief.results.fit import StoredPosterior
from bayesbrief.verdict import SETTLED, Interval, Judge, decide, is_real

ROPE_FACTORS = (1 / 4, 1 / 2, 1, 2, 4)
WANTED_CHANCE = 0.8
GROWTH = 2 ** np.arange(-4, 7.1, 1 / 4)  # further rows, as multiples of those in hand
_SCORES = np.array([NormalDist().inv_cdf(p) for p in (np.arange(200) + 0.5) / 200])


def across_ropes(evidence: Record, judge: Judge, rope: Interval) -> Record:
    """The verdict at other widths, and the half-widths at which a ROPE around 0 would change it."""
    judged = judge(evidence)
    intervals = [judged["hdi"], evidence["prior_free"]]
    intervals += [judged["average"]["hdi"]] if judged["average"] and not judge.has_focus else []
    furthest = max(abs(end) for interval in intervals if interval for end in interval)
    ropes = [(factor * rope[0], factor * rope[1]) for factor in ROPE_FACTORS]
    return {
        "verdicts": [{"rope": each, "verdict": replace(judge, rope=each)(evidence)["verdict"]} for each in ropes],
        "matters_below": min(map(abs, judged["hdi"])) if is_real(judged) else None,
        "negligible_above": furthest if furthest < 1e299 else None,
    }


def forecast(evidence: Record, judge: Judge, n: int) -> Record:
    """About how many more observations would give an 80% chance of a settled verdict, if there is a difference."""
    for growth in GROWTH:
        if (chance := chance_of_settling(evidence, judge, growth)) >= WANTED_CHANCE:
            return {"more": int(np.ceil(growth * n)), "chance": chance, "is_enough": True}
    return {"more": int(GROWTH[-1] * n), "chance": chance, "is_enough": False}


def chance_of_settling(evidence: Record, judge: Judge, growth: float) -> float:
    """With the posterior taken as Normal, the next estimate and its Bayes factor are known in closed form."""
    posterior = Posterior.from_stored(StoredPosterior(**evidence["posterior"]))
    mean, variance = posterior.median, max(posterior.normal_sd, 1e-150) ** 2
    noise = variance / growth
    new = mean + np.sqrt(variance + noise) * _SCORES
    gain = (new**2 / noise - _SCORES**2 - np.log1p(growth)) / 2
    centres = (mean + growth * new) / (1 + growth)
    reach = NormalDist().inv_cdf((1 + judge.hdi_prob) / 2) * np.sqrt(variance / (1 + growth))
    weakest = min(evidence[key] for key in ("log_bf10", "cautious_log_bf10") if evidence[key] is not None)
    log_bf10s = weakest + judge.log_prior_odds + gain

    def narrowed(interval: Interval | None, centre: float) -> Interval | None:
        half = interval and (interval[1] - interval[0]) / 2 / np.sqrt(1 + growth)
        return (centre - half, centre + half) if half and half < 1e100 else None

    average = (
        evidence["average"]
        and not judge.has_focus
        and Posterior.from_stored(StoredPosterior(**evidence["average"]["posterior"]))
    )
    others = [average.hdi(judge.hdi_prob) if average else None, evidence["prior_free"]]
    widest = max(filter(None, others), key=lambda interval: interval[1] - interval[0], default=None)
    verdicts = [
        decide((centre - reach, centre + reach), log_bf10, judge.rope, prior_free=narrowed(widest, centre))
        for centre, log_bf10 in zip(centres.tolist(), log_bf10s.tolist(), strict=True)
    ]
    return sum(verdict in SETTLED for verdict in verdicts) / len(verdicts)
