"""Notices files that hold the same rows, which combining would count twice.

Honest files share rows too: every day has 0s and 1s, and two small count tables can be equal.
So shared rows count only when they are too varied to agree by chance.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd
import pyarrow as pa

from bayesbrief.errors import InputError
from bayesbrief.sources.reading.column import TEXT, Column, distinct
from bayesbrief.sources.reading.table import Table

TELLING_BITS = 30  # one chance in a billion
TELLING_DIGITS = 12
NEARLY_ALL = 0.9  # a later, longer export may have corrected some rows
LONG_OPENING = 0.1
MOST_WINDOWS_TRIED = 50
ROWS_SEARCHED_FOR_DIGITS = 200


def refuse_overlap(table: Table) -> None:
    """Look for copies among all files, and for shared rows between neighbours, where cumulative exports have them."""
    starts = np.searchsorted(table.source_of_row, np.arange(len(table.sources) + 1))
    files = [(source.name, slice(*ends)) for source, ends in zip(table.sources, pairwise(starts), strict=True)]
    files = [(name, rows) for name, rows in files if rows.stop > rows.start]
    columns = [Column(column.text()) for column in table.cells.values()]
    columns = [column for column in columns if not all(_counts_rows(column.cells[rows]) for _, rows in files)]
    codes = [distinct(column.cells)[1] for column in columns]

    first_with: dict[bytes, str] = {}
    for name, rows in files:
        keys = _row_keys(codes, rows)
        if keys.tobytes() in first_with and _is_telling(keys, columns, rows.start):
            raise _counted_twice(f"{name} is a copy of {first_with[keys.tobytes()]}")
        first_with[keys.tobytes()] = name
    for (earlier_name, earlier), (later_name, later) in pairwise(files):
        if _overlap(columns, codes, earlier, later) or _overlap(columns, codes, later, earlier):
            raise _counted_twice(f"{later_name} repeats rows of {earlier_name}")


def _counted_twice(finding: str) -> InputError:
    return InputError(
        f"{finding}, so combining them would count those rows twice. If each export holds all the data so far, set "
        "`files: latest`; otherwise remove the repeats. If they are separate observations, set "
        "`read: {allow_overlap: true}`."
    )


def _overlap(columns: Sequence[Column], codes: Sequence[np.ndarray], part: slice, whole: slice) -> bool:
    # A column that only one file has is blank in the other.
    shared = [
        index
        for index, column in enumerate(columns)
        if not any(Column(column.cells[rows]).blank().all() for rows in (part, whole))
    ]
    if not shared:
        return False
    if _mostly_within(*(_row_keys([codes[index] for index in shared], rows) for rows in (part, whole))):
        return True
    compared = [index for index in shared if not _is_export_stamp(codes[index][part], codes[index][whole])]
    if not compared:
        return False
    part_keys, whole_keys = (_row_keys([codes[index] for index in compared], rows) for rows in (part, whole))
    if _open_alike(part_keys, whole_keys):
        return True
    run = _shared_run(part_keys, whole_keys)
    return run > 0 and _is_telling(part_keys[-run:], [columns[index] for index in compared], part.stop - run)


def _row_keys(codes: Sequence[np.ndarray], rows: slice) -> np.ndarray:
    """One 64-bit hash per row."""
    keys = np.zeros(rows.stop - rows.start, np.uint64)
    for column in codes:
        keys = pd.util.hash_array(keys + column[rows].astype(np.uint64) + np.uint64(1))
    return keys


def _counts_rows(text: pa.ChunkedArray) -> bool:
    """Numbering that restarts in each file makes different rows look the same."""
    first = text[0].as_py()
    return first in ("0", "1") and text.equals(pa.chunked_array([np.arange(len(text)) + int(first)]).cast(TEXT))


def _is_export_stamp(one: np.ndarray, other: np.ndarray) -> bool:
    """One value per file, such as the time of the export, makes the same rows look different."""
    return bool(one[0] != other[0] and (one == one[0]).all() and (other == other[0]).all())


def _open_alike(part: np.ndarray, whole: np.ndarray) -> bool:
    """Cumulative exports that are sorted by group agree only up to the end of the first group."""
    length = min(len(part), len(whole))
    agreed = int(np.append(part[:length] != whole[:length], True).argmax())
    return agreed >= LONG_OPENING * len(part) and _bits_in_order(part[:agreed]) >= TELLING_BITS


def _shared_run(part: np.ndarray, whole: np.ndarray) -> int:
    """How many of the last rows of `part` are in `whole` in order: all, or those that start a rolling window."""
    if part.tobytes() in whole.tobytes():
        return len(part)
    lengths = np.flatnonzero(whole[: len(part)] == part[-1])[-MOST_WINDOWS_TRIED:] + 1
    return next((int(n) for n in lengths[::-1] if n > 1 and np.array_equal(part[-n:], whole[:n])), 0)


def _mostly_within(part: np.ndarray, whole: np.ndarray) -> bool:
    """Whether nearly all rows of `part` are in `whole`, in any order, although its rows seldom repeat."""
    values, counts = np.unique(whole, return_counts=True)
    found = pd.Index(pd.unique(part)).isin(values)
    # Good-Turing: the chance that a new row equals one already seen is the share of rows that repeat.
    chance = (counts[counts > 1].sum() + 1) / (len(whole) + 2)
    needed = NEARLY_ALL if len(whole) > len(part) else 1
    return bool(found.mean() >= needed and chance < 0.5 and -found.sum() * np.log2(chance) >= TELLING_BITS)


def _is_telling(keys: np.ndarray, columns: Sequence[Column], start: int) -> bool:
    """Whether this run of rows has too many digits, or too irregular an order, to recur by chance."""
    length = min(len(keys), ROWS_SEARCHED_FOR_DIGITS)
    texts = {text for column in columns for text in column.cells.slice(start, length).to_pylist()}
    digits = sum(len(re.sub(r"\D", "", text).strip("0")) for text in texts)
    return digits >= TELLING_DIGITS or _bits_in_order(keys) >= TELLING_BITS


def _bits_in_order(keys: np.ndarray) -> float:
    """The information in each row given the one before, summed. Sorted or alternating rows have next to none."""
    previous = keys[:-1]
    return _information(pd.util.hash_array(previous) + keys[1:]) - _information(previous)


def _information(keys: np.ndarray) -> float:
    counts = np.unique(keys, return_counts=True)[1]
    return float(-(counts * np.log2(counts / len(keys))).sum())
