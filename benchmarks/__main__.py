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

type Part = Callable[[Bench], Iterator[Row]]
type Table = tuple[str, Row, dict[str, Part]]  # its title, its header, and the parts that give its rows

GOALS: dict[str, Part] = {
    "peers": against_peers.two_groups,
    "shapes": awkward.shapes,
    "limit": awkward.too_many_rows,
}
AT_SCALE: dict[str, Part] = {
    "clusters": against_peers.clusters,
    "rows": scale.many_rows,
    "cookie-cats": scale.cookie_cats,
    "analyses": scale.many_analyses,
    "queries": queries.aggregated,
}
GRIDS: list[Table] = [
    (f"Every outcome and design, {rows:,} rows", grid.HEADER, {size: partial(grid.grid, rows=rows)})
    for size, rows in grid.SIZES.items()
]
TABLES: list[Table] = [
    ("Goals", goals.HEADER, GOALS),
    *GRIDS,
    ("Clusters and scale", goals.HEADER, AT_SCALE),
    ("Other features", features.HEADER, {"features": features.features}),
]
PARTS = [name for _, _, parts in TABLES for name in parts]


def absolute(path: str) -> Path:
    return Path(path).resolve()


def show(cells: Row) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


parser = argparse.ArgumentParser("python -m benchmarks", description="Time whole commands and print Markdown tables.")
parser.add_argument("--seed", type=int, required=True, help="seed of the simulated inputs")
parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="the parts to run")
parser.add_argument("--cookie-cats", type=absolute, help="the Cookie Cats A/B test, as CSV")
parser.add_argument("--repeats", type=int, default=3, help="the median of this many runs counts, for short commands")
parser.add_argument("--limit", type=float, default=40, help="seconds after which an analysis is stopped (default: 40)")
options = parser.parse_args()

os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or our source, unlike the peers', would be compiled at every start
os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:CORES])
started = time.perf_counter()
with tempfile.TemporaryDirectory() as folder:
    bench = Bench(Path(folder), np.random.default_rng(), options.repeats, options.limit, options.cookie_cats)
    for title, header, parts in TABLES:
        chosen = [name for name in parts if name in options.only]
        if chosen:
            print(f"\n## {title}\n")
            show(header)
            show(["---"] * len(header))
        for name in chosen:
            bench.rng = np.random.default_rng([options.seed, PARTS.index(name)])  # the same inputs when run alone
            for cells in parts[name](bench):
                show(cells)
            print(f"Finished {name} after {(time.perf_counter() - started) / 60:.1f} minutes", file=sys.stderr)
