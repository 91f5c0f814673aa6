"""False claims in small or lopsided designs that borrow rows, compare slopes or set `by`, with nothing to find.

Run as `python -m bayesbrief.calibration.interactions [RUNS]`.
"""

import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
from scipy.special import expit

from bayesbrief.calibration.pipeline import analyse, scored
from bayesbrief.calibration.rates import percentage
from bayesbrief.calibration.tables import Rng, Trial, of_arms
from bayesbrief.config.strict import RawSettings

RUNS = 200
BY_SEGMENT = {"by": "segment", "better": "higher"}


def beside(third: np.ndarray, rng: Rng) -> Trial:
    return of_arms([*rng.normal(size=(2, 5)), third], {})


def parallel_lines(rng: Rng) -> Trial:
    group = np.repeat([0, 1], [15, 45])
    x = rng.normal(group)
    return _trial({"predictor": "x"}, group=group, x=x, y=x + 3 * group + rng.normal(0, 2 - group))


def factorial(rng: Rng) -> Trial:
    segment, group, _ = np.indices((3, 2, 4)).reshape(3, -1)
    return _trial(BY_SEGMENT, group=group, segment=segment, y=rng.normal(segment))


def unequal_segments(rng: Rng) -> Trial:
    segment = np.repeat(np.arange(6), [4000, 1600, 600, 200, 100, 40])
    y = rng.binomial(1, expit(0.4 * segment - 3))
    return _trial(BY_SEGMENT, group=np.arange(len(y)) % 2, segment=segment, y=y)


def shared_clusters(rng: Rng, is_crossover: bool) -> Trial:
    cluster, segment, _ = np.indices((12, 2, 6)).reshape(3, -1)
    group = (cluster + segment if is_crossover else cluster) % 2
    y = rng.normal(rng.normal(size=12)[cluster] + segment)
    return _trial(BY_SEGMENT | {"cluster": "cluster"}, group=group, segment=segment, cluster=cluster, y=y)


SCENARIOS: dict[str, Callable[[Rng], Trial]] = {
    "Two segments in each of 12 clusters": partial(shared_clusters, is_crossover=False),
    "The same as a crossover": partial(shared_clusters, is_crossover=True),
    "A 2 by 3 factorial with 4 rows a cell": factorial,
    "Rates in six segments of 40 to 4,000 rows": unequal_segments,
    "Two groups of 5 beside a like group of 20": lambda rng: beside(rng.normal(3, 1, 20), rng),
    "Beside one with half their spread": lambda rng: beside(rng.normal(3, 0.5, 20), rng),
    "Beside a far noisier, skewed one": lambda rng: beside(rng.lognormal(1.5, 1, 20), rng),
    "Parallel lines of 15 and 45 rows, the first twice as noisy": parallel_lines,
}


def _trial(keys: RawSettings, **columns: np.ndarray) -> Trial:
    return Trial(pd.DataFrame(columns), keys | {"group": "group", "baseline": "0"})


def main(count: int) -> None:
    """A third group does differ, so only the first comparison counts."""
    print("| Design | False claims | Coverage | Withheld |")
    for seed, (name, draw) in enumerate(SCENARIOS.items()):
        rng = np.random.default_rng(seed)
        analyses = (analyse(draw(rng), rng) for _ in range(count))
        runs = [scored(replace(each, judgements=each.judgements[:1]), 0) for each in analyses]
        columns = (
            [run["claims"] or bool(run["claims_segment"]) for run in runs],
            [run["covers"] for run in runs if run["covers"] is not None],
            [bool(run["withheld_for"]) for run in runs],
        )
        print(f"| {name} | {' | '.join(percentage(flags, 1) for flags in columns)} |", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else RUNS)
