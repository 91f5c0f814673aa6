"""Notices unlabelled sums, means and standard deviations by their values.

An observation can equal the mean of the others, and among small whole numbers it often does.
So a match counts only when it is too exact to be chance.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np

TELLING_CHANCE = 1e-4
MOST_SUMMARY_ROWS = 12
FEWEST_SUMMARISED = 3
UNEXPLAINED_ROW = 10  # a block may hold a count or a maximum too, but each such row weakens the case
SET_APART = 0.01
ROUNDING = 0.6  # of the last digit: over a half, since the data may have been rounded too
ROUNDED_SUM = 1e-3
MOST_DECIMALS = 12
VALUES_SAMPLED = 100


def closing_summary(columns: Sequence[np.ndarray], set_apart: int = 0) -> tuple[float, int]:
    """The chance that data would end so much like a summary of themselves, and the number of rows that do.

    The last `set_apart` rows follow an empty row.
    """
    candidates = [(1.0, 0)]
    for length, chances in enumerate(zip(*map(_block_chances, columns), strict=True), 1):
        by_cell = np.array(chances)
        is_explained = ~np.isnan(by_cell).all(axis=0)
        if (chance := float(np.nanprod(by_cell))) < 1:
            chance *= UNEXPLAINED_ROW ** np.count_nonzero(~is_explained) * (SET_APART if length == set_apart else 1)
            candidates.append((chance, length))
    return min(candidates)


def group_summaries(columns: Sequence[np.ndarray], groups: Sequence[np.ndarray]) -> list[int]:
    """The rows in which every group ends, or every group starts, with a summary of itself. `groups` lists rows."""
    for direction in (1, -1):
        chance, found = 1.0, []
        for rows in (group[::direction] for group in groups if len(group) > FEWEST_SUMMARISED):
            group_chance, length = closing_summary([values[rows] for values in columns])
            if not length:
                break
            chance *= group_chance
            found += rows[-length:].tolist()
        else:
            if chance < TELLING_CHANCE:
                return sorted(found)
    return []


def _block_chances(values: np.ndarray) -> Iterator[list[float]]:
    """For the last 1, 2, ... values, each one's chance of matching a statistic of the rest; NaN if it matches none."""
    longest = min(MOST_SUMMARY_ROWS, len(values) // 2)
    present = values[~np.isnan(values)] if np.isnan(values).any() else values
    # Summed once and then reduced, since the column may be long.
    count, total, squares = len(present), float(present.sum()), float(np.einsum("i,i", present, present))
    for length in range(1, longest + 1):
        block = values[-length:].tolist()
        if not math.isnan(block[0]):
            count, total, squares = count - 1, total - block[0], squares - block[0] * block[0]
        scatter = squares - total * total / max(count, 1)
        if count < FEWEST_SUMMARISED or not 0 < scatter < math.inf:
            yield [math.nan] * length
        else:
            chances = {value: _chance(value, present[:count], total, scatter) for value in block}
            yield [chances.pop(value, math.nan) for value in block]  # a repeated value is no further evidence


def _chance(value: float, data: np.ndarray, total: float, scatter: float) -> float:
    count = len(data)
    spread = math.sqrt(scatter / (count - 1))
    gap = min(abs(value - each) for each in (total, total / count, spread, math.sqrt(scatter / count)))
    is_sum = math.isclose(value, total, rel_tol=ROUNDED_SUM)
    if not (gap < 10.0 ** -_decimals(value) or is_sum or math.isclose(value + gap, value)):
        return math.nan
    sample = data[:: max(1, count // VALUES_SAMPLED)].tolist()
    shown, usual = _decimals(value), max(map(_decimals, sample))
    step = step_between([value, *sample])
    if is_sum and abs(value) > 2 * (largest := max(data.max(), -data.min())):
        # Even with a heavy tail, the last of the values is seldom the largest by so far.
        return (largest / value) ** 2 * max(step / abs(value), ROUNDED_SUM) / count
    tolerance = max(ROUNDING * 10.0 ** -max(shown, min(usual, 1)), 1e-9 * abs(value))
    if gap >= tolerance:
        return math.nan
    if (data == value).any():  # as where gaps were filled with the mean
        return 1.0
    return min(1.0, 2 * max(step, tolerance) / spread) / (len(sample) if shown > usual else 1)


def step_between(values: Sequence[float]) -> float:
    """How far apart neighbouring values are: 0.01 for cents, 5 for multiples of five."""
    decimals, gaps = max(map(_decimals, values)), np.diff(np.unique(values))
    if decimals == MOST_DECIMALS and len(gaps) > 2 and np.abs(np.sin(np.pi * gaps / gaps.min())).max() < 1e-6:
        return float(gaps.min())  # a grid of thirds or the like, which no number of decimals shows
    scale = 10**decimals
    return max(1, math.gcd(*(round(each * scale) for each in values))) / scale


def _decimals(value: float) -> int:
    return next((count for count in range(MOST_DECIMALS) if round(value, count) == value), MOST_DECIMALS)
