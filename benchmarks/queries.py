"""More rows than fit in memory, aggregated in the query."""

import json
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet

from benchmarks.bench import Bench
from benchmarks.targets import Row

ROWS, ROWS_PER_BATCH = 100_000_000, 1_000_000
QUERY = "select arm, day, count(*) as visitors, sum(bought) as buyers from data group by arm, day"
KEYS = {"query": QUERY, "group": "arm", "outcome": "buyers", "trials": "visitors", "order_by": "day"}
WRITERS = {"parquet": pyarrow.parquet.ParquetWriter, "csv": pyarrow.csv.CSVWriter}


def aggregated(bench: Bench) -> Iterator[Row]:
    for suffix, writer in WRITERS.items():
        file = bench.folder / f"visits.{suffix}"
        with writer(file, _visits(bench.rng, 0).schema) as output:
            for first in range(0, ROWS, ROWS_PER_BATCH):
                output.write_table(_visits(bench.rng, first))
        cost = bench.ours([KEYS | {"data": file}])
        counted = json.loads((bench.folder / "run/reports/a0.json").read_bytes())["rows"]["observations"]
        found = f"{counted:,} visitors counted, from {file.stat().st_size / 1e9:.1f} GB"
        yield f"{ROWS:,} rows of {suffix}, aggregated in the query", cost, found, "under 2 GB"
        yield "The same, unchanged", bench.ours([], again=True), "", ""
        file.unlink()


def _visits(rng: np.random.Generator, first: int) -> pa.Table:
    visitor = np.arange(first, first + ROWS_PER_BATCH)
    arm = rng.integers(0, 2, ROWS_PER_BATCH)
    return pa.table(
        {
            "visitor": visitor,
            "day": np.datetime64("2026-03-01") + 28 * visitor // ROWS,
            "arm": pa.array(["control", "new"]).take(arm),
            "bought": rng.binomial(1, 0.05 + 0.0002 * arm),
        }
    )
