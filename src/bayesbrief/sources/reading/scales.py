"""Notices files that give one column on different scales, as 12 and 0.12 are for twelve per cent."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from bayesbrief.errors import InputError
from bayesbrief.sources.reading.table import Suspect, Table

FEWEST_VALUES = 5
SMALLEST_FACTOR, LARGEST_PERCENT_FACTOR = 50, 200
CLEAR_GAP = 3


class Sizes(NamedTuple):
    """Of one file's values other than zero."""

    median: float
    low: float
    high: float
    has_fractions: bool
    source: int


def find_other_scales(table: Table, wanted: Sequence[str]) -> Iterator[Suspect]:
    """Naming the decimal mark says that the numbers are meant as they are written."""
    if table.options.decimal:
        return
    for name in filter(table.is_numeric, wanted):
        for small, large in pairwise(sorted(_sizes_by_file(table, name))):
            factor = large.median / small.median
            # Identifiers and counts are whole, and may well grow from file to file.
            if not small.has_fractions or factor < SMALLEST_FACTOR or large.low < CLEAR_GAP * small.high:
                continue
            are_shares = small.high <= 1 and large.high <= 100 and factor <= LARGEST_PERCENT_FACTOR
            if are_shares or not _hold_different_groups(table, wanted, name, small.source, large.source):
                yield Suspect(
                    np.flatnonzero(table.source_of_row == small.source),
                    f"The values of '{name}' are about {float(f'{factor:.1g}'):,.0f} times as large in "
                    f"{table.sources[large.source].name} as in {table.sources[small.source].name}, as when one file "
                    "has percentages and another fractions. Convert the files to one unit. If the values are right "
                    'as written, name their decimal mark, as in `read: {decimal: "."}`.',
                )


def _sizes_by_file(table: Table, name: str) -> Iterator[Sizes]:
    with suppress(InputError):  # raised again if the analysis needs these cells
        starts = np.searchsorted(table.source_of_row, np.arange(1, len(table.sources)))
        for source, values in enumerate(np.split(np.abs(table.numbers(name, "data")), starts)):
            sizes = values[values > 0]
            if len(sizes) >= FEWEST_VALUES:
                low, median, high = np.quantile(sizes, [0.1, 0.5, 0.9])
                yield Sizes(median, low, high, bool((sizes % 1).any()), source)


def _hold_different_groups(table: Table, wanted: Sequence[str], measured: str, first: int, second: int) -> bool:
    """With a file for each group or dose, a large factor may be the very finding."""
    for name in wanted:
        codes = table.hashes(name, "data")
        one, other = (np.unique(codes[table.source_of_row == source]) for source in (first, second))
        is_label = name != measured and min(len(one), len(other)) == 1 and not table.is_dates(name)
        if is_label and not np.isin(one, other).any():
            return True
    return False
