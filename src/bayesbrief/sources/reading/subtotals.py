"""Notices totals and subtotals anywhere among the data: rows that are exactly the sum of the rows beside them."""

import math
from collections.abc import Sequence

import numpy as np

from bayesbrief.sources.reading.summaries import TELLING_CHANCE, step_between

ROWS_SEARCHED = 2000
PLACES_TRIED = 5  # a running sum soon outgrows every value, so only its first few steps can match by chance
GROUP_WITHOUT = 10  # each group that has no subtotal weakens the case
LEAST_COVERED = 0.05  # one sum of a few rows in a long table is a coincidence; subtotals go on


def subtotal_rows(columns: Sequence[np.ndarray], groups: Sequence[np.ndarray]) -> list[int]:
    """The rows that add up those above them, or those below, since the last such row. `groups` lists rows."""
    for direction in (1, -1):
        chances, found = {}, []
        for group in groups:
            rows = group[::direction][:ROWS_SEARCHED]
            values = np.nan_to_num(np.column_stack([column[rows] for column in columns]))
            sums = _sums(values)
            if max(sums, default=0) < LEAST_COVERED * len(rows):
                sums = {}
            # Groups with equal values, as in a designed experiment, are one piece of evidence.
            chances[values.tobytes()] = math.prod(sums.values()) if sums else GROUP_WITHOUT
            found += rows[list(sums)].tolist()
        if math.prod(chances.values()) < TELLING_CHANCE:
            return sorted(found)
    return []


def _sums(values: np.ndarray) -> dict[int, float]:
    """For each row that closes a run with its sum in every column, the chance that data would."""
    found: dict[int, float] = {}
    start = 0
    while True:
        rest = values[start:]
        with np.errstate(over="ignore", invalid="ignore"):
            is_sum = np.isclose(rest.cumsum(axis=0), 2 * rest, rtol=1e-9, atol=0).all(axis=1)
        # A sum of one value is only a repeat.
        has_parts = (rest != 0).cumsum(axis=0) > 2
        ends = np.flatnonzero(is_sum & has_parts.any(axis=1))
        if not len(ends):
            return found
        end = int(ends[0])
        runs = {tuple(run) for run in rest[: end + 1, has_parts[end]].T.tolist() if run[-1]}
        # Changes of both signs cancel out, so their sum is no more unusual than they are.
        telling = [run for run in runs if max(map(abs, run)) == abs(run[-1]) >= sum(map(abs, run[:-1])) / 2]
        chance = math.prod(step_between(run) / abs(run[-1]) for run in telling)
        found[start + end] = min(1.0, PLACES_TRIED * chance)
        start += end + 1
