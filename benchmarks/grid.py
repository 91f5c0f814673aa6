"""Every kind of outcome in every design, at three sizes and through the three interfaces.

The full crossing takes three times as long as a Latin square, in which each case still meets every size and every
interface. The runs go two at a time, each held to one core.
"""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from queue import SimpleQueue

from benchmarks.bench import Bench, interfaces
from benchmarks.cases import CASES, DESIGNS, OUTCOMES, case
from benchmarks.goals import Row, error_text
from benchmarks.measure import CORES, Cost

SIZES = {"small": 200, "large": 20_000, "huge": 200_000}
HEADER = ["Outcome", *DESIGNS, "GB", "Evidence error"]


def grid(bench: Bench, rows: int) -> Iterator[Row]:
    own_generators = dict(zip(CASES, bench.rng.spawn(len(CASES)), strict=True))
    cores: SimpleQueue[int] = SimpleQueue()
    for core in os.sched_getaffinity(0):
        cores.put(core)

    def timed(outcome: str, design: str) -> tuple[str, Cost]:
        table, keys = case(own_generators[outcome, design], outcome, design, rows)
        analysis = keys | {"data": bench.save(table)}
        commands = list(interfaces(analysis).items())
        turn = list(OUTCOMES).index(outcome) + list(DESIGNS).index(design) + list(SIZES.values()).index(rows)
        interface, command = commands[turn % len(commands)]
        cost = bench.run(command, bench.study(analysis), bench.limit)
        Path(analysis["data"]).unlink()
        return interface, cost

    # On Linux a thread's affinity is its own, and passes to the processes that it starts.
    with ThreadPoolExecutor(CORES, initializer=lambda: os.sched_setaffinity(0, {cores.get()})) as pool:
        runs = {each: pool.submit(timed, *each) for each in CASES}
        try:
            for outcome in OUTCOMES:
                yield _row(outcome, {design: run.result() for (of, design), run in runs.items() if of == outcome})
        finally:
            pool.shutdown(cancel_futures=True)


def _row(outcome: str, by_design: dict[str, tuple[str, Cost]]) -> Row:
    cells = dict.fromkeys(DESIGNS, "")
    for design, (interface, cost) in by_design.items():
        cells[design] = f"{cost.problem or f'{cost.seconds:.1f}'} {interface}"
    costs = [cost for _, cost in by_design.values()]
    error = max((cost.evidence_error for cost in costs if cost.evidence_error is not None), default=None)
    return [outcome, *cells.values(), f"{max(cost.gigabytes for cost in costs):.2f}", error_text(error)]
