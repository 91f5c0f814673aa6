"""More rows than fit in memory, aggregated in the query."""

import json
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet

from bayesbrief.config.strict import RawSettings
from benchmarks.bench import WORKFLOW, Bench
from benchmarks.goals import Goal, Row, row, under
from benchmarks.measure import measure

ROWS, ROWS_PER_BATCH = 100_000_000, 1_000_000
QUERY = "select arm, day, count(*) as visitors, sum(bought) as buyers from data group by arm, day"
KEYS: RawSettings = {"query": QUERY, "group": "arm", "outcome": "buyers", "trials": "visitors", "order_by": "day"}
WRITERS = {"Parquet": pyarrow.parquet.ParquetWriter, "CSV": pyarrow.csv.CSVWriter}


def aggregated(bench: Bench) -> Iterator[Row]:
    for name, writer in WRITERS.items():
        file = bench.folder / f"visits.{name.lower()}"
        with writer(file, _visits(bench.rng, 0).schema) as output:
            for first in range(0, ROWS, ROWS_PER_BATCH):
                output.write_table(_visits(bench.rng, first))
        study = bench.study(KEYS | {"data": str(file)})
        cost = bench.run(WORKFLOW, study, 5 * bench.limit)
        work = f"{ROWS:,} rows of {name} ({file.stat().st_size / 1e9:.1f} GB), aggregated in the query"
        if cost.problem:
            yield row(work, cost)
        else:
            counted = json.loads((study / "reports/a0.json").read_bytes())["rows"]["observations"]
            yield row(work, cost, Goal("all counted", f"{counted:,} counted", counted == ROWS), under(2, cost))
            yield row("The same, unchanged", measure(WORKFLOW, study, bench.limit))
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
