"""False claims where a contrast borrows rows, slopes are compared, or `by` is set, when there is nothing to find.

Run as `python -m bayesbrief.calibration.interactions [RUNS]`.
"""

import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

from bayesbrief.config.analysis import Analysis
from bayesbrief.decision.judge import Judge, log_multiplicity_odds
from bayesbrief.evidence.comparison import Comparison
from bayesbrief.inference.engine import Engine
from bayesbrief.results.verdict import CLAIMS, LOG_STRONG
from bayesbrief.robustness.segments import by_segment
from bayesbrief.sources.reading import table_from_frame
from bayesbrief.stages.prepare import prepare

type Rng = np.random.Generator
type Study = tuple[dict[str, np.ndarray], dict[str, Any]]

RUNS = 200


def beside(third: Callable[[Rng], np.ndarray]) -> Callable[[Rng], Study]:
    def study(rng: Rng) -> Study:
        values = third(rng)
        return {"group": np.repeat([0, 1, 2], [5, 5, len(values)]), "y": np.append(rng.normal(size=10), values)}, {}

    return study


def parallel_lines(rng: Rng) -> Study:
    group = np.repeat([0, 1], [15, 45])
    x = rng.normal(group)
    return {"group": group, "x": x, "y": x + 3 * group + rng.normal(0, 2 - group)}, {"predictor": "x"}


def factorial(rng: Rng) -> Study:
    segment, group, _ = np.indices((3, 2, 4)).reshape(3, -1)
    return {"group": group, "segment": segment, "y": rng.normal(segment)}, {"by": "segment"}


def unequal_segments(rng: Rng) -> Study:
    segment = np.repeat(np.arange(6), [4000, 1600, 600, 200, 100, 40])
    y = rng.binomial(1, expit(0.4 * segment - 3))
    return {"group": np.arange(len(y)) % 2, "segment": segment, "y": y}, {"by": "segment"}


def shared_clusters(is_crossover: bool) -> Callable[[Rng], Study]:
    def study(rng: Rng) -> Study:
        cluster, segment, _ = np.indices((12, 2, 6)).reshape(3, -1)
        group = (cluster + segment if is_crossover else cluster) % 2
        y = rng.normal(rng.normal(size=12)[cluster] + segment)
        return {"group": group, "segment": segment, "cluster": cluster, "y": y}, {"by": "segment", "cluster": "cluster"}

    return study


SCENARIOS: dict[str, Callable[[Rng], Study]] = {
    "clusters in one arm": shared_clusters(is_crossover=False),
    "crossover": shared_clusters(is_crossover=True),
    "factorial": factorial,
    "unequal segments": unequal_segments,
    "like third group": beside(lambda rng: rng.normal(3, 1, 20)),
    "quiet third group": beside(lambda rng: rng.normal(3, 0.5, 20)),
    "noisy, skewed third group": beside(lambda rng: rng.lognormal(1.5, 1, 20)),
    "parallel lines": parallel_lines,
}


def one_run(study: Study) -> Counter[str]:
    """Of the second group against the first, with no discount for the number of groups."""
    (columns, keys), engine, judge = study, Engine().quick, Judge()
    analysis = Analysis(data="simulated", outcome="y", group="group", baseline="0", **keys)
    prepared = prepare(table_from_frame(pd.DataFrame(columns), analysis.read), analysis)
    comparison = Comparison.fit(prepared.setup.contrast(0), engine)
    if not (evidence := comparison.sound_evidence()):
        return Counter(failed=1)
    if not analysis.by:
        judged = judge(evidence)
        return Counter(runs=1, claimed=int(judged.verdict in CLAIMS), covered=int(judged.hdi[0] < 0 < judged.hdi[1]))
    found = by_segment(comparison, prepared.segments, engine)
    judge = replace(judge, log_prior_odds=log_multiplicity_odds(len(found.segments)))
    segments = [judge(each.evidence) for each in found.segments if each.evidence]
    is_harmed = any(each.verdict in CLAIMS and each.side < 0 for each in segments)
    return Counter(runs=1, depends=int((found.log_bf10 or 0) >= LOG_STRONG), harm=int(is_harmed))


def main(runs: int) -> None:
    for seed, (name, scenario) in enumerate(SCENARIOS.items()):
        rng, totals = np.random.default_rng(seed), Counter[str]()
        for _ in range(runs):
            totals.update(one_run(scenario(rng)))
        print(name, dict(totals), flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else RUNS)
