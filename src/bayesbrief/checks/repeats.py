"""Data that were appended twice, told apart from data that merely tie."""

import numpy as np
import pandas as pd

from bayesbrief.checks.thresholds import FEW_REPEATS
from bayesbrief.data.observations import Observations
from bayesbrief.data.provenance import hash_rows
from bayesbrief.results.finding import Finding
from bayesbrief.sources.reading import Table

WINDOWS = (4, 16, 64)
MOST_COPIES = 4  # a run seen more often than this is a pattern, not an accident of pasting
SURPRISE = 16  # in nats, beyond the number of places where a match could turn up


def check_repeats(sample: Observations, table: Table, others: list[str]) -> list[Finding]:
    order = np.argsort(sample.row, kind="stable") if sample.splits_rows else slice(None)
    content = {"y": sample.y, "group": sample.group, "weight": sample.weight, "x": sample.x}
    hashes = hash_rows({role: values for role, values in content.items() if values is not None})
    for column in (*others, None):
        if np.diff(np.sort(hashes)).all():
            return []
        if column:
            hashes = hash_rows({"so far": hashes, "next": table.hashes(column, "data")[sample.row]})
    codes = pd.factorize(hashes[order])[0]
    copies = _copied_blocks(codes, sample.group[order]) | _copied_whole(codes)
    if not copies.any():
        return []
    facts = {"copies": int(copies.sum()), "row": table.locate(sample.row[order][copies.argmax()])}
    effect = "withhold" if copies.mean() >= FEW_REPEATS else "warn"
    return [Finding(code="duplicated_rows", effect=effect, facts=facts, fixes=[{"independent_rows": True}])]


def _copied_blocks(codes: np.ndarray, group: np.ndarray) -> np.ndarray:
    """Rows in a run that occurred before and is far too varied to have recurred by chance."""
    counts = np.bincount(codes)
    copies = np.zeros(len(codes), dtype=bool)
    if counts.max() == 1:
        return copies
    # A row equal to the one before is no surprise: the file may be sorted.
    chance = np.maximum(counts[codes] / np.bincount(group)[group], _chance_after_previous(codes, counts))
    surprise = -np.log(chance) * (np.diff(codes, prepend=-1) != 0)
    running = np.append(0, np.cumsum(surprise))
    runs, length = pd.util.hash_array(codes + 1), 1  # 0 hashes to 0, which would ignore its place
    while length < max(WINDOWS) and 2 * length < len(runs):
        runs, length = pd.util.hash_array(runs[:-length]) + runs[length:], 2 * length
        if length not in WINDOWS:
            continue
        starts = np.flatnonzero(running[length:] - running[:-length] > SURPRISE + 2 * np.log(len(codes)))
        if (np.diff(np.sort(runs[starts])) == 0).any():
            which = pd.factorize(runs[starts])[0]
            again = starts[pd.Index(which).duplicated() & (np.bincount(which)[which] <= MOST_COPIES)]
            for offset in range(length):
                copies[again + offset] = True
    return copies


def _chance_after_previous(codes: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """How often each row follows the one before it, beyond any copies. Doses given in rotation are no surprise."""
    steps = pd.factorize(codes[:-1] * len(counts) + codes[1:])[0]
    return np.append(0, (np.bincount(steps)[steps] - MOST_COPIES) / counts[codes[:-1]])


def _copied_whole(codes: np.ndarray) -> np.ndarray:
    """The later copies, when the file is one block twice over or, after sorting, has every row twice."""
    first, second = np.array_split(codes, 2)
    counts = np.bincount(codes)
    is_pattern = any(np.array_equal(first[lag:], first[:-lag]) for lag in range(1, min(len(first) // 2, 50) + 1))
    if len(counts) >= 4 and np.array_equal(first, second) and not is_pattern:
        return np.arange(len(codes)) >= len(first)
    if len(counts) >= 14 and np.gcd.reduce(counts) == 2:
        return pd.Series(codes).groupby(codes).cumcount().to_numpy() % 2 == 1
    return np.zeros(len(codes), dtype=bool)
