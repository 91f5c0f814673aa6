"""Finds the row of column names beneath any title rows."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from bayesbrief.errors import InputError
from bayesbrief.sources.reading.spelling import normalise, tidy

ROWS_SEARCHED = 100


@dataclass(frozen=True)
class Header:
    row_number: int
    names: list[str]
    wanted_found: int
    rows_alike: int
    """How many of the first rows have as many fields as this one, if that is more than one."""


def find_header(rows: Sequence[Sequence[str]], wanted: Sequence[str], header_row: int | None) -> Header | None:
    """The first row with the most wanted names; failing that, the first about as full as the data.

    None if there is no text where a header could be.
    """
    keys = {normalise(name) for name in wanted}
    keys |= {re.sub(r" \(column \d+\)$", "", key) for key in keys}  # the file has y where the config has y (column 2)
    filled = [len(row) - list(map(str.strip, row)).count("") for row in rows]
    candidates = [index for index, count in enumerate(filled) if count and header_row in (None, index + 1)]
    if not candidates:
        return None
    usual = Counter(filled[index] for index in reversed(candidates)).most_common(1)[0][0]
    found = {}
    for index in candidates:
        found[index] = len(keys.intersection(map(normalise, set(rows[index]))))
        if found[index] == len(keys) and filled[index] >= usual:  # no later row can do better
            break
    best = max(found, key=lambda index: (found[index], filled[index] >= max(usual - 1, min(usual, 2))))
    width = len(rows[best])
    alike = sum(len(row) == width for row in rows) if width > 1 else 0
    return Header(best + 1, [tidy(cell) for cell in rows[best]], found[best], alike)


def rows_to_search(header_row: int | None) -> int:
    return (header_row or 0) + ROWS_SEARCHED


def no_header(file: str, header_row: int | None) -> InputError:
    if header_row:
        return InputError(f"`read.header_row` is {header_row}, but {file} has nothing in that row.")
    return InputError(f"{file} is empty. It needs a row of column names and rows of data.")
