"""The evidence at earlier points in time."""

from collections.abc import Callable

import numpy as np

from bayesbrief.data.tally import Tally
from bayesbrief.data.timeline import as_day
from bayesbrief.evidence.comparison import Comparison
from bayesbrief.families.family import Setup
from bayesbrief.inference.engine import Engine
from bayesbrief.results.fit import Look
from bayesbrief.robustness.refit import refit

LOOKS = 8


def earlier_looks(
    comparison: Comparison, times: Tally, until: Callable[[float], Setup | None], are_dates: bool, engine: Engine
) -> list[Look]:
    """Rows with the same time enter together, and rows without a time only at the last look."""
    shares = np.arange(1, LOOKS + 1) / LOOKS
    ends = np.unique(times.values[np.searchsorted(np.cumsum(times.counts), shares * times.n)])
    looks = []
    for end in ends:
        is_last = end == ends[-1]
        if not (so_far := comparison.setup if is_last else until(end)):
            continue
        if evidence := comparison.sound_evidence() if is_last else refit(so_far, engine):
            n = int(so_far.sample.weight.sum())
            looks.append(Look(n=n, until=as_day(end) if are_dates else None, evidence=evidence))
    return looks
