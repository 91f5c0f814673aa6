"""Data that were appended twice, told apart from data that merely tie.

A row has an outcome and a layout, which is all its other cells. A design may repeat its layout, but not its outcomes.
"""

import numpy as np
import pandas as pd

from bayesbrief.checks.thresholds import FALSE_ALARM_RATE
from bayesbrief.data.observations import Observations
from bayesbrief.data.provenance import hash_rows
from bayesbrief.designs.compression import number_cells
from bayesbrief.results.finding import Finding
from bayesbrief.sources.reading import Table

FEW_REPEATS = 0.02  # a smaller share of repeated rows cannot sway an answer
WINDOWS = (4, 16, 64)
MOST_COPIES = 4  # a run seen more often than this is a pattern, not an accident of pasting
SURPRISE = 16  # in nats, beyond the number of places where a match could turn up
NEARLY_ALL = 0.9
MANY_EVEN = 14  # counts, each of which is even half the time


def check_repeats(sample: Observations, table: Table, others: list[str], recorded: str | None) -> list[Finding]:
    """`others` are the columns that are not compared.

    `recorded` is the outcome's, of which `y` may hold only a part, such as whether it exceeds a percentile.
    """
    outcome = hash_rows({"y": sample.y, "weight": sample.weight})
    layout = hash_rows({"group": sample.group} | ({} if sample.x is None else {"x": sample.x}))
    if recorded and _has_repeats(_joined(layout, outcome)):
        outcome = _joined(outcome, table.hashes(recorded, "outcome")[sample.row])
    for column in (*others, None):
        if not _has_repeats(_joined(layout, outcome)):
            return []
        if column:
            layout = _joined(layout, table.hashes(column, "data")[sample.row])
    order = np.argsort(sample.row, kind="stable") if sample.splits_rows else slice(None)
    rows, layout, outcome = (pd.factorize(each[order])[0] for each in (_joined(layout, outcome), layout, outcome))
    group = sample.group[order]
    of_rows = _surprise(rows, group) * (np.diff(rows, prepend=-1) != 0)  # the file may be sorted
    of_outcomes = np.minimum(_surprise(number_cells(group, outcome), group), _surprise_given(rows, layout))
    copies = _copied_blocks(rows, layout, of_rows, of_outcomes)
    if (whole := _copied_whole(rows)).any() and _vary_enough(outcome[whole]):
        copies |= whole
    if not copies.any():
        return []
    facts = {"copies": int(copies.sum()), "row": table.locate(sample.row[order][copies.argmax()])}
    effect = "withhold" if copies.mean() >= FEW_REPEATS else "warn"
    return [Finding(code="duplicated_rows", effect=effect, facts=facts, fixes=[{"independent_rows": True}])]


def _joined(hashes: np.ndarray, others: np.ndarray) -> np.ndarray:
    return pd.util.hash_array(hashes) + others


def _has_repeats(hashes: np.ndarray) -> bool:
    return not np.diff(np.sort(hashes)).all()


def _copied_blocks(rows: np.ndarray, layout: np.ndarray, of_rows: np.ndarray, of_outcomes: np.ndarray) -> np.ndarray:
    """Rows in a run that occurred before and is far too varied to have recurred by chance."""
    copies = np.zeros(len(rows), dtype=bool)
    for length in (each for each in WINDOWS if 2 * each <= len(rows)):
        needed = SURPRISE + 2 * np.log(len(rows))
        starts = np.flatnonzero(_run_totals(of_rows, length) > needed)
        if not len(starts) or not _has_repeats((runs := _runs(rows, length))[starts]):
            continue
        recurring, recurring_layouts = (pd.Index(each).duplicated().sum() for each in (runs, _runs(layout, length)))
        if recurring < NEARLY_ALL * recurring_layouts:  # the layout recurs with other outcomes, so it is planned
            starts = starts[_run_totals(of_outcomes, length)[starts] > needed]
        which = pd.factorize(runs[starts])[0]
        again = starts[pd.Index(which).duplicated() & (np.bincount(which)[which] <= MOST_COPIES)]
        copies[again[:, None] + np.arange(length)] = True
    return copies


def _runs(codes: np.ndarray, length: int) -> np.ndarray:
    """A hash of the run that starts at each row. `length` is a power of 2."""
    runs, done = pd.util.hash_array(codes + 1), 1  # 0 hashes to 0, which would ignore its place
    while done < length:
        runs, done = _joined(runs[:-done], runs[done:]), 2 * done
    return runs


def _run_totals(values: np.ndarray, length: int) -> np.ndarray:
    running = np.append(0, np.cumsum(values))
    return running[length:] - running[:-length]


def _surprise(codes: np.ndarray, group: np.ndarray) -> np.ndarray:
    """Of each code, given its group or the code before it."""
    counts = np.bincount(codes)
    steps = pd.factorize(codes[:-1] * len(counts) + codes[1:])[0]
    after_previous = np.append(0, (np.bincount(steps)[steps] - MOST_COPIES) / counts[codes[:-1]])
    chance = np.maximum(counts[codes] / np.bincount(group)[group], after_previous)
    return -np.log(chance)


def _surprise_given(rows: np.ndarray, layout: np.ndarray) -> np.ndarray:
    """Of each outcome, going by the rows with its layout other than itself and one copy."""
    alike, in_layout = np.bincount(rows)[rows] - 2, np.bincount(layout)[layout] - 2
    return -np.log(np.maximum(alike / in_layout.clip(1), 1e-300))


def _copied_whole(rows: np.ndarray) -> np.ndarray:
    """The later copies, when the file is one block twice over or, after sorting, has every row twice."""
    first, second = np.array_split(rows, 2)
    counts = np.bincount(rows)
    is_pattern = any(np.array_equal(first[lag:], first[:-lag]) for lag in range(1, min(len(first) // 2, 50) + 1))
    if len(counts) >= 4 and np.array_equal(first, second) and not is_pattern:
        return np.arange(len(rows)) >= len(first)
    # Equal clusters with one outcome throughout share a count, which is even or odd for all at once.
    if np.gcd.reduce(counts) == 2 and np.sum(counts == 2) + len(np.unique(counts[counts > 2])) >= MANY_EVEN:
        return pd.Series(rows).groupby(rows).cumcount().to_numpy() % 2 == 1
    return np.zeros(len(rows), dtype=bool)


def _vary_enough(outcomes: np.ndarray) -> bool:
    """Whether a second round of the same design would seldom give them all again."""
    shares = np.unique(outcomes, return_counts=True)[1] / len(outcomes)
    return bool(len(outcomes) * shares @ np.log(shares) < np.log(FALSE_ALARM_RATE))
