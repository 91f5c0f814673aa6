"""False claims in large studies that are looked at again and again, for each `odds_needed`.

Run as `python -m bayesbrief.calibration.large_studies [SHARE OF THE RUNS]`.
"""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from bayesbrief.calibration.pipeline import judge_arms
from bayesbrief.calibration.rates import percentage
from bayesbrief.config.strict import RawSettings
from bayesbrief.decision.table import is_real
from bayesbrief.evidence.normal_theory import update
from bayesbrief.results.comparison import Judgement
from bayesbrief.results.effect_prior import CAP_IN_ERRORS

ODDS = (3, 10, 30)
LOOKS, ROWS_PER_ARM_AND_LOOK = 100, 1000
SCHEDULES = {"the first look": [0], "the last look": [LOOKS - 1], "20 looks": range(20), "100 looks": range(LOOKS)}
SLACK = 1.0  # a look is fitted if its z score puts it within this many nats of a claim


@dataclass(frozen=True)
class NullOutcome:
    draw: Callable[[np.random.Generator, tuple[int, int]], np.ndarray]
    settings: RawSettings
    runs: int


def _spending(rng: np.random.Generator, size: tuple[int, int]) -> np.ndarray:
    return (rng.random(size) < 0.05) * np.ceil(rng.lognormal(3.5, 1, size))


OUTCOMES = {
    "Yes or no, 10%": NullOutcome(lambda rng, size: (rng.random(size) < 0.1).astype(int), {}, 4000),
    "Normal": NullOutcome(lambda rng, size: rng.normal(50, 10, size).round(1), {}, 4000),
    "Counts": NullOutcome(lambda rng, size: rng.negative_binomial(2, 0.4, size), {"kind": "count"}, 1500),
    "Spending, 95% zeros": NullOutcome(_spending, {}, 1500),
}


def odds_reached(outcome: NullOutcome, rng: np.random.Generator) -> dict[str, int]:
    """For each schedule of looks at one study, the highest of `ODDS` at which a difference is ever claimed, or 0."""
    arms = outcome.draw(rng, (2, LOOKS * ROWS_PER_ARM_AND_LOOK))
    sizes = ROWS_PER_ARM_AND_LOOK * np.arange(1, LOOKS + 1)
    means, squares = (each.reshape(2, LOOKS, -1).sum(axis=2).cumsum(axis=1) / sizes for each in (arms, arms**2))
    z = (means[1] - means[0]) / np.sqrt((squares - means**2).sum(axis=0) / sizes)
    hoped_for = update(z, "cauchy", CAP_IN_ERRORS["cauchy"]).log_bf10 + SLACK

    @cache
    def judged(look: int) -> Judgement | None:
        return judge_arms(list(arms[:, : sizes[look]]), outcome.settings, rng)

    reached = dict.fromkeys(SCHEDULES, 0)
    for schedule, looks in SCHEDULES.items():
        for odds in ODDS:
            promising = sorted((look for look in looks if hoped_for[look] > np.log(odds)), key=lambda k: -hoped_for[k])
            if not any(found and is_real(found, np.log(odds)) for found in map(judged, promising)):
                break
            reached[schedule] = odds
    return reached


def main(share: float) -> None:
    print(f"| Outcome | Runs | `odds_needed` | {' | '.join(SCHEDULES)} |")
    for seed, (name, outcome) in enumerate(OUTCOMES.items()):
        rng = np.random.default_rng(seed)
        runs = [odds_reached(outcome, rng) for _ in range(max(1, round(share * outcome.runs)))]
        for odds in ODDS:
            rates = (percentage([run[schedule] >= odds for run in runs], 2) for schedule in SCHEDULES)
            print(f"| {name} | {len(runs):,} | {odds} | {' | '.join(rates)} |", flush=True)


if __name__ == "__main__":
    main(float(sys.argv[1]) if sys.argv[1:] else 1.0)
