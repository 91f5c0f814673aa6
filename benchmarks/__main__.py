import argparse
import os
import tempfile
from pathlib import Path

import numpy as np

from benchmarks import clusters, features, queries, targets
from benchmarks.bench import Bench
from benchmarks.measure import CORES


def absolute(path: str) -> Path:
    return Path(path).resolve()


parser = argparse.ArgumentParser("python -m benchmarks", description="Time whole commands and print a Markdown table.")
parser.add_argument("--seed", type=int, required=True, help="seed of the simulated inputs")
parser.add_argument("--peers", type=absolute, help="folder with the peers' scripts")
parser.add_argument("--cookie-cats", type=absolute, help="the Cookie Cats A/B test, as CSV")
parser.add_argument("--repeats", type=int, default=3, help="the median of this many runs counts, for short commands")
SUITES = {
    "peers": targets.against_peers,
    "scaling": targets.scaling,
    "cookie-cats": targets.cookie_cats,
    "unchanged": targets.nothing_changed,
    "queries": queries.aggregated,
    "features": features.features,
    "interfaces": features.interfaces,
    "outcomes": features.outcomes,
    "clusters": clusters.clustered,
    "many-clusters": clusters.many_clusters,
}
parser.add_argument("--only", nargs="+", choices=list(SUITES), default=list(SUITES))
options = parser.parse_args()

if hasattr(os, "sched_setaffinity"):
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:CORES])
print(
    "| Work | Seconds | GB | Largest error of log evidence | Measured | Goal |\n|---|---|---|---|---|---|", flush=True
)
for number, name in enumerate(SUITES):
    if name not in options.only:
        continue
    with tempfile.TemporaryDirectory() as folder:
        rng = np.random.default_rng([options.seed, number])
        bench = Bench(Path(folder), rng, options.peers, options.cookie_cats, options.repeats)
        for work, cost, found, goal in SUITES[name](bench):
            error = f"{bench.largest_error:.4f}" if bench.largest_error else ""
            print(f"| {work} | {cost.seconds:.1f} | {cost.gigabytes:.2f} | {error} | {found} | {goal} |", flush=True)
