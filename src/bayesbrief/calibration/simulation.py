"""The runs of the study, dealt to parts of equal cost."""

import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from bayesbrief.calibration.grid import CELLS
from bayesbrief.calibration.ranks import ranks_of_truth
from bayesbrief.calibration.scenarios import LOOK_RUNS, PARTS, RANK_RUNS, SCENARIOS, SHARES, Part
from bayesbrief.calibration.shapes import ever_claims, scenario_run
from bayesbrief.calibration.tables import Rng

type Simulate = Callable[[int, Rng], Any]

SOURCES: dict[str, tuple[int, Simulate]] = {
    **{cell.name: (cell.tables, cell.run) for cell in CELLS},
    **{each.name: (each.tables, partial(scenario_run, each)) for each in SCENARIOS},
    "looks": (LOOK_RUNS, lambda _, rng: ever_claims(rng)),
    "ranks": (RANK_RUNS, lambda _, rng: ranks_of_truth(rng)),
}
"""By name: how many tables the full size draws, and how one is drawn and analysed."""


def simulate_part(part: str, size: str) -> Part:
    found = defaultdict(list)
    for name, index in islice(planned_runs(SHARES[size]), PARTS.index(part), None, len(PARTS)):
        _, simulate = SOURCES[name]
        if (run := simulate(index, generator_for(name, index))) is not None:
            found[name].append(run)
    return dict(found)


def planned_runs(share: float) -> Iterator[tuple[str, int]]:
    """Fractions of a run carry over, so that a small share still samples the cells that have few runs."""
    due = 0.0
    for name, (tables, _) in SOURCES.items():
        runs, due = divmod(due + share * tables, 1)
        yield from ((name, index) for index in range(int(runs)))


def generator_for(name: str, index: int) -> Rng:
    """A seed for each run, so that any one can be repeated alone."""
    return np.random.default_rng([zlib.crc32(name.encode()), index])
