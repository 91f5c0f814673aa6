"""Whether studies of the planned size reach a verdict as often as the plan says.

Run as `python -m bayesbrief.calibration.plans [SHARE OF THE RUNS]`.
"""

import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from bayesbrief.calibration.pipeline import judge_arms
from bayesbrief.calibration.rates import percentage
from bayesbrief.planning.request import Request
from bayesbrief.results.study_size import Need, SizePlan
from bayesbrief.results.verdict import SETTLED

type Draw = Callable[[np.random.Generator, float, int], np.ndarray]
"""So many values whose level lies so far from the baseline's."""

PILOT_ROWS = 50_000  # so many that the check is of the plan, and not of the pilot's luck


@dataclass(frozen=True)
class Case:
    request: Request  # a pilot is drawn unless it gives a rate or an SD
    draw: Draw
    runs: int


def _yes_or_no(rate: float) -> Draw:
    return lambda rng, effect, size: (rng.random(size) < rate + effect).astype(int)


def _normal(rng: np.random.Generator, effect: float, size: int) -> np.ndarray:
    return rng.normal(50 + effect, 10, size)


def _outliers(rng: np.random.Generator, effect: float, size: int) -> np.ndarray:
    return 50 + effect + 10 * rng.standard_t(3, size)


def _counts(rng: np.random.Generator, effect: float, size: int) -> np.ndarray:
    return rng.poisson(rng.gamma(2, (3 + effect) / 2, size))


def _lognormal(rng: np.random.Generator, effect: float, size: int) -> np.ndarray:
    return rng.lognormal(np.log(100 + effect), 0.4, size)


def _spending(rng: np.random.Generator, effect: float, size: int) -> np.ndarray:
    """A fifth of the visitors spend 40 on average; an effect changes how many do."""
    return (rng.random(size) < 0.2 + effect / 40) * np.ceil(rng.gamma(2, 39.5 / 2, size))


_NO_WORSE = {"goal": "no_worse", "better": "higher"}
CASES = {
    "Rate 10%, 5% of baseline": Case(Request({"rope": "5% of baseline"}, rate=0.1), _yes_or_no(0.1), 400),
    "Rate 30%, 20 points": Case(Request({"rope": "20 points"}, rate=0.3), _yes_or_no(0.3), 400),
    "Rate 1%, 1 point": Case(Request({"rope": "1 point"}, rate=0.01), _yes_or_no(0.01), 400),
    "Rate 5%, `no_worse` by 20% of baseline": Case(
        Request({"rope": "20% of baseline"} | _NO_WORSE, rate=0.05), _yes_or_no(0.05), 400
    ),
    "Rate 40%, 2 points, 3 arms, odds of 30": Case(
        Request({"rope": "2 points", "odds_needed": 30}, rate=0.4, arms=3), _yes_or_no(0.4), 400
    ),
    "Normal, 0.1 SD": Case(Request({"rope": "1"}, mean=50, sd=10), _normal, 200),
    "Normal, 1 SD": Case(Request({"rope": "10"}, mean=50, sd=10), _normal, 200),
    "Pilot with outliers, 0.3 of their scale": Case(Request({"rope": "3"}), _outliers, 200),
    "Pilot of counts, 10% of baseline": Case(Request({"rope": "10% of baseline", "kind": "count"}), _counts, 200),
    "Pilot of skewed amounts, 80% to 125%": Case(
        Request({"rope": "80% to 125% of baseline", "kind": "positive", "focus": "typical"}), _lognormal, 200
    ),
    "Pilot of spending, 80% zeros, 10% of baseline": Case(Request({"rope": "10% of baseline"}), _spending, 200),
}


def planned(case: Case, rng: np.random.Generator) -> SizePlan:
    request = case.request
    if request.rate or request.sd:
        return request.plan()
    with TemporaryDirectory() as folder:
        pilot = Path(folder) / "pilot.csv"
        pd.DataFrame({"y": case.draw(rng, 0, PILOT_ROWS)}).to_csv(pilot, index=False)
        return replace(request, file=str(pilot), settings=request.settings | {"outcome": "y"}).plan()


def settles(case: Case, need: Need, arms: int, runs: int, rng: np.random.Generator) -> Iterator[bool]:
    assert need.per_arm
    effects = [0, *[need.effect] * (arms - 1)]
    for _ in range(runs):
        judged = judge_arms([case.draw(rng, effect, need.per_arm) for effect in effects], case.request.settings, rng)
        yield judged is not None and judged.verdict in SETTLED


def main(share: float) -> None:
    print("| Outcome and bar | Runs | No difference | At the bar | Twice the bar |")
    for seed, (name, case) in enumerate(CASES.items()):
        rng, runs = np.random.default_rng(seed), max(1, round(share * case.runs))
        plan = planned(case, rng)
        cells = (
            f"{need.per_arm:,}: {percentage(list(settles(case, need, plan.arms, runs, rng)), 0)}" for need in plan.needs
        )
        print(f"| {name} | {runs} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(float(sys.argv[1]) if sys.argv[1:] else 1.0)
