"""Clustered data, against the peers and at scale."""

import shutil
import sys
from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.special import expit

from benchmarks.bench import TWO_GROUPS, Bench
from benchmarks.inputs import simulate
from benchmarks.measure import measure
from benchmarks.targets import Row, relative

FAMILIES = {"gaussian": "y", "bernoulli": "success"}


def clustered(bench: Bench) -> Iterator[Row]:
    file = bench.save(_sites(bench.rng, 100, 40))
    for family, outcome in FAMILIES.items():
        ours = bench.ours([{"data": file, "outcome": outcome, "group": "group", "cluster": "site"}], bench.repeats)
        found, arguments = [], [str(file), outcome, "group", "site", family]
        if bench.peers:
            both = [
                [sys.executable, bench.peers / "bambi_clustered.py", *arguments, each] for each in ("effect", "none")
            ]
            measure(both, bench.folder)  # fills its cache of compiled code, so that it is timed warm
            found.append(("Bambi", measure(both, bench.folder).seconds))
        if bench.peers and shutil.which("Rscript"):
            found.append(
                ("brms", measure([["Rscript", bench.peers / "brms_clustered.R", *arguments]], bench.folder).seconds)
            )
        speedups = ", ".join(f"{seconds / ours.seconds:.1f}x {name} ({seconds:.0f} s)" for name, seconds in found)
        yield f"100 clusters of 40 rows, {family}", ours, speedups, "3x Bambi, 25x brms"


def many_clusters(bench: Bench) -> Iterator[Row]:
    plain = bench.ours([TWO_GROUPS | {"data": bench.save(simulate(bench.rng, 100))}], bench.repeats)
    file = bench.save(_sites(bench.rng, 10_000, 100))
    for family, outcome in FAMILIES.items():
        cost = bench.ours([{"data": file, "outcome": outcome, "group": "group", "cluster": "site"}])
        found = relative(cost, plain, "a plain analysis")
        yield f"10,000 clusters, 1,000,000 rows, {family}", cost, found, "at most 6x; under 2 GB"


def _sites(rng: np.random.Generator, sites: int, rows: int) -> pd.DataFrame:
    """Rows get their group at random within a site, and the effect varies a little between sites."""
    site, group = np.repeat(np.arange(sites), rows), rng.integers(2, size=sites * rows)
    shift = rng.normal(0, 0.5, sites)[site] + (group - 0.5) * rng.normal(0.2, 0.2, sites)[site]
    columns = {"y": rng.normal(50 + 10 * shift, 10).round(4), "success": rng.binomial(1, expit(shift - 1))}
    return pd.DataFrame({"site": np.char.add("s", site.astype(str)), "group": np.array(["a", "b"])[group], **columns})
