"""How often `no_worse` and `negligible` are granted when the true harm is exactly the margin, or more.

Run as `python -m bayesbrief.calibration.margin [SHARE]`, with a share of the usual number of runs.
Looks at which the plain z score against the margin is far too low to be granted are not fitted. The last column gives
the lowest score that was granted, which shows how much room that leaves.
"""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from math import inf

import numpy as np

from bayesbrief.calibration.pipeline import judge_arms
from bayesbrief.calibration.rates import percentage
from bayesbrief.config.strict import RawSettings

type Draw = Callable[[np.random.Generator, float, int], np.ndarray]

LOWEST_FITTED = 1.4
LOWEST_FITTED_IN_LARGE_STUDIES = 1.7
GOALS = {"no_worse": "no_worse", "negligible": "better"}  # by the verdict that each can grant
LOOKS = (20, 100)


@dataclass(frozen=True)
class Scenario:
    """Higher is worse. Each arm's values are drawn with the given mean."""

    draw: Draw
    baseline: float
    margin: float
    rows: int  # in each arm, at each look
    settings: RawSettings
    runs: int
    looks: int = 1
    harm: float = 1.0  # in margins
    lopsided: int = 1  # the baseline has so many times the rows

    @property
    def is_relative(self) -> bool:
        return "baseline" in str(self.settings["rope"])


def _events(rng: np.random.Generator, mean: float, size: int) -> np.ndarray:
    return (rng.random(size) < mean).astype(int)


def _normal(rng: np.random.Generator, mean: float, size: int) -> np.ndarray:
    return rng.normal(mean, 1, size)


def _lognormal(rng: np.random.Generator, mean: float, size: int) -> np.ndarray:
    return mean * rng.lognormal(-0.5, 1, size)


def _counts(rng: np.random.Generator, mean: float, size: int) -> np.ndarray:
    return rng.poisson(mean, size)


SCENARIOS = {
    "Rate of 10%, 2 points, 5,000 a group": Scenario(_events, 0.1, 0.02, 5000, {"rope": "2 points"}, 8000),
    "Rate of 20%, 20 points, 100 a group": Scenario(_events, 0.2, 0.2, 100, {"rope": "20 points"}, 8000),
    "Rate of 2%, 2 points, 1,500 a group": Scenario(_events, 0.02, 0.02, 1500, {"rope": "2 points"}, 8000),
    "Rate of 5%, 50% of baseline, 2,000 a group": Scenario(
        _events, 0.05, 0.025, 2000, {"rope": "50% of baseline"}, 8000
    ),
    "Normal, 0.8 SD, 30 a group": Scenario(_normal, 0, 0.8, 30, {"rope": 0.8}, 2500),
    "Normal, 0.3 SD, 300 a group": Scenario(_normal, 0, 0.3, 300, {"rope": 0.3}, 2500),
    "Lognormal average, 30% of baseline, 300 a group": Scenario(
        _lognormal, 1, 0.3, 300, {"rope": "30% of baseline", "focus": "average"}, 2500
    ),
    "Counts of 2, 0.5, 200 a group": Scenario(_counts, 2, 0.5, 200, {"rope": 0.5, "kind": "count"}, 2500),
    "Rate of 10%, 1 point, 1,000 a group a look": Scenario(_events, 0.1, 0.01, 1000, {"rope": "1 point"}, 600, 100),
    "The same, with harm of 1.5 points": Scenario(_events, 0.1, 0.01, 1000, {"rope": "1 point"}, 600, 100, 1.5),
    "Lognormal average of 1, 0.3, 300 against 2,700": Scenario(
        _lognormal, 1, 0.3, 300, {"rope": 0.3, "focus": "average"}, 2500, lopsided=9
    ),
    "Rate of 2%, 2 points, 1,000 against 9,000": Scenario(
        _events, 0.02, 0.02, 1000, {"rope": "2 points"}, 4000, lopsided=9
    ),
}


@dataclass(frozen=True)
class Grant:
    look: float = inf  # the first at which it was granted, from 1
    z: float = inf


def first_grants(scenario: Scenario, rng: np.random.Generator) -> dict[str, Grant]:
    """One run, by verdict."""
    means = scenario.baseline, scenario.baseline + scenario.harm * scenario.margin
    sizes = scenario.rows * np.outer([scenario.lopsided, 1], np.arange(1, scenario.looks + 1))  # arms x looks
    arms = [scenario.draw(rng, mean, size) for mean, size in zip(means, sizes[:, -1], strict=True)]
    seen, squares = (
        np.array([np.cumsum(arm**power)[ends - 1] / ends for arm, ends in zip(arms, sizes, strict=True)])
        for power in (1, 2)
    )
    error = np.sqrt(((squares - seen**2) / sizes).sum(axis=0))
    margin = scenario.margin * (seen[0] / scenario.baseline if scenario.is_relative else 1)
    difference = seen[1] - seen[0]
    scores = {"no_worse": (margin - difference) / error, "negligible": (margin - np.abs(difference)) / error}
    lowest = LOWEST_FITTED if scenario.looks == 1 else LOWEST_FITTED_IN_LARGE_STUDIES

    def first(verdict: str) -> Grant:
        settings = scenario.settings | {"better": "lower", "goal": GOALS[verdict]}
        for look in np.flatnonzero(scores[verdict] > lowest):
            judged = judge_arms([arm[:size] for arm, size in zip(arms, sizes[:, look], strict=True)], settings, rng)
            if judged and judged.verdict == verdict:
                return Grant(int(look) + 1, scores[verdict][look])
        return Grant()

    return {verdict: first(verdict) for verdict in GOALS}


def main(share: float) -> None:
    print(f"| Outcome, margin, size | Runs | Looks | {' | '.join(GOALS)} | Lowest z granted |")
    for seed, (name, scenario) in enumerate(SCENARIOS.items()):
        rng = np.random.default_rng(seed)
        runs = [first_grants(scenario, rng) for _ in range(max(1, round(share * scenario.runs)))]
        lowest = min(grant.z for run in runs for grant in run.values())
        for looks in (1,) if scenario.looks == 1 else LOOKS:
            rates = (percentage([run[verdict].look <= looks for run in runs], 1) for verdict in GOALS)
            print(f"| {name} | {len(runs):,} | {looks} | {' | '.join(rates)} | {lowest:.2f} |", flush=True)


if __name__ == "__main__":
    main(float(sys.argv[1]) if sys.argv[1:] else 1.0)
