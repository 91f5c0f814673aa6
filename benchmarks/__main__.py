import argparse
import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks import against_peers, awkward, features, goals, grid, queries, scale
from benchmarks.bench import Bench
from benchmarks.goals import Row
from benchmarks.measure import CORES

SMALL, LARGE, HUGE = grid.SIZES
PARTS: dict[str, tuple[Row, Callable[[Bench], Iterator[Row]]]] = {
    "peers": (goals.HEADER, against_peers.two_groups),
    "clusters": (goals.HEADER, against_peers.clusters),
    "shapes": (goals.HEADER, awkward.shapes),
    "limit": (goals.HEADER, awkward.too_many_rows),
    "rows": (goals.HEADER, scale.many_rows),
    "cookie-cats": (goals.HEADER, scale.cookie_cats),
    "analyses": (goals.HEADER, scale.many_analyses),
    "queries": (goals.HEADER, queries.aggregated),
    "small": (grid.header(SMALL), partial(grid.grid, rows=SMALL)),
    "large": (grid.header(LARGE), partial(grid.grid, rows=LARGE)),
    "huge": (grid.header(HUGE), partial(grid.grid, rows=HUGE)),
    "features": (features.HEADER, features.features),
}


def absolute(path: str) -> Path:
    return Path(path).resolve()


def show(cells: Row) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


parser = argparse.ArgumentParser("python -m benchmarks", description="Time whole commands and print Markdown tables.")
parser.add_argument("--seed", type=int, required=True, help="seed of the simulated inputs")
parser.add_argument("--only", nargs="+", choices=list(PARTS), default=list(PARTS), help="the parts to run")
parser.add_argument("--cookie-cats", type=absolute, help="the Cookie Cats A/B test, as CSV")
parser.add_argument("--repeats", type=int, default=3, help="the median of this many runs counts, for short commands")
parser.add_argument("--limit", type=float, default=45, help="seconds after which an analysis is stopped (default: 45)")
options = parser.parse_args()

os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or our source, unlike the peers', would be compiled at every start
os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:CORES])
started, last_header = time.perf_counter(), None
with tempfile.TemporaryDirectory() as folder:
    bench = Bench(Path(folder), np.random.default_rng(), options.repeats, options.limit, options.cookie_cats)
    for number, (name, (header, part)) in enumerate(PARTS.items()):
        if name not in options.only:
            continue
        print(f"{(time.perf_counter() - started) / 60:.1f} minutes: starting {name}", file=sys.stderr)
        if header != last_header:
            print()
            show(header)
            show(["---"] * len(header))
            last_header = header
        bench.rng = np.random.default_rng([options.seed, number])  # so that a part run alone gets the same inputs
        for cells in part(bench):
            show(cells)
print(f"{(time.perf_counter() - started) / 60:.1f} minutes in all", file=sys.stderr)
