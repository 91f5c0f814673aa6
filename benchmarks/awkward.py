"""Inputs that are hard by their shape: wide, finely divided, tiny or over the limit."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import pandas as pd

from bayesbrief.config.strict import RawSettings
from bayesbrief.sources.reading.limits import MOST_ROWS
from benchmarks.bench import TWO_GROUPS, WORKFLOW, Bench
from benchmarks.goals import Goal, Row, row, within
from benchmarks.inputs import labelled, simulate
from benchmarks.measure import measure

MEMORY_CAP_GB = 6
SECONDS_TO_REFUSE = 20


def shapes(bench: Bench) -> Iterator[Row]:
    rng = bench.rng

    def timed(work: str, times: float, table: pd.DataFrame, keys: RawSettings) -> Row:
        cost = bench.snakemake(TWO_GROUPS | {"data": bench.save(table)} | keys)
        return row(work, cost, within(times, "plain", bench.plain, cost))

    def with_category(table: pd.DataFrame, levels: int) -> pd.DataFrame:
        level = rng.permutation(len(table)) % levels
        return table.assign(y=table.y + rng.normal(0, 3, levels).round(4)[level], level=labelled("l", level))

    def numbers(rows: int, columns: int) -> pd.DataFrame:
        return pd.DataFrame(rng.normal(size=(rows, columns)).round(4)).add_prefix("x")

    table = with_category(simulate(rng, 200_000), 50)
    yield timed("A covariate with 50 levels, 200,000 rows", 4, table, {"covariates": "level"})

    table, covariates = simulate(rng, 2000), numbers(2000, 50)
    table["y"] += (covariates @ rng.normal(0, 1, 50)).round(4)
    yield timed("50 covariates, 2,000 rows", 4, table.join(covariates), {"covariates": list(covariates)})

    yield timed("30 groups, 3,000 rows", 4, simulate(rng, 3000, groups=30), {})
    yield timed("2,000 unused columns, 2,000 rows", 2, simulate(rng, 2000).join(numbers(2000, 2000)), {})

    table = with_category(simulate(rng, 30, groups=5), 6)
    yield timed("30 rows, 5 groups and a 6-level covariate", 3, table, {"covariates": "level"})
    yield timed("4 rows and a covariate", 3, simulate(rng, 4, ("group", "x", "y")), {"covariates": "x"})


def too_many_rows(bench: Bench) -> Iterator[Row]:
    block = 1_000_000
    analysis = bench.two_groups(block)
    path, rows = Path(analysis["data"]), MOST_ROWS + block
    _, _, body = path.read_bytes().partition(b"\n")
    with path.open("ab") as file:
        file.writelines([body] * (MOST_ROWS // block))

    capped = ["prlimit", f"--as={MEMORY_CAP_GB * 10**9}", *WORKFLOW]
    cost = measure(capped, bench.study(analysis), bench.limit)
    path.unlink()
    is_refused = f"the limit is {MOST_ROWS:,}" in cost.output
    is_met = is_refused and cost.seconds <= SECONDS_TO_REFUSE
    goal = Goal(f"that message within {SECONDS_TO_REFUSE} s", "the limit's message", is_met)
    work = f"{rows:,} rows under a {MEMORY_CAP_GB} GB cap"
    if not is_refused:
        goal = replace(goal, measured="no message about the limit")
    yield row(work, replace(cost, exit_status=0) if is_refused else cost, goal)
