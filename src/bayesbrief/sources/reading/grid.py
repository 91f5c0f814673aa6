"""The cells beneath one file's header, and how they become a table of data rows."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bayesbrief.config.read_options import ReadOptions
from bayesbrief.errors import InputError
from bayesbrief.sources.reading.column import Column, distinct
from bayesbrief.sources.reading.numbers import looks_numeric
from bayesbrief.sources.reading.spelling import normalise
from bayesbrief.sources.reading.table import Source, Table

MOST_LABELS = 20
MOST_OPENING_ROWS = 3


def advice_to_leave_out(table_rows: int, index: int, options: ReadOptions, setting: str) -> str:
    """How to leave out this row of data, with those before it (`skip_rows`) or after it (`footer_rows`)."""
    if setting == "skip_rows":
        return f"set `read: {{skip_rows: {(options.skip_rows or 0) + index + 1}}}` to leave out rows under the header"
    return f"set `read: {{footer_rows: {(options.footer_rows or 0) + table_rows - index}}}` to leave out the last rows"


@dataclass(frozen=True)
class Grid:
    source: Source
    names: list[str]
    columns: list[Column]
    first_row: int = 1
    """The number that a spreadsheet would give the first row of `columns`."""
    misfits: Sequence[tuple[int, str]] = ()
    """The numbers of the first rows that do not fit the header, and what is wrong with each."""

    @property
    def distinct_names(self) -> list[str]:
        """A column with no name, or with another's, goes by its position."""
        uses = Counter(self.names)
        return [
            name if name and uses[name] == 1 else f"{name} (column {number})".lstrip()
            for number, name in enumerate(self.names, 1)
        ]


def file_table(grid: Grid, options: ReadOptions) -> Table:
    """Leave out empty rows, repeated headers and what the settings skip. Refuse rows that do not fit the header."""
    empty = _empty_rows(grid)
    rows = np.flatnonzero(~empty & ~_repeated_headers(grid)).astype(np.int32)
    rows = rows[options.skip_rows or 0 : max(0, len(rows) - (options.footer_rows or 0))]
    for number, problem in grid.misfits:
        index = int(np.searchsorted(rows, number - grid.first_row))
        if index < len(rows) and number >= grid.first_row + rows[0]:
            setting = "skip_rows" if index < min(MOST_OPENING_ROWS, len(rows) // 2) else "footer_rows"
            raise InputError(f"{problem} If it is not data, {advice_to_leave_out(len(rows), index, options, setting)}.")
    return _table(grid, options, rows, int(empty.sum()))


def typed_table(grid: Grid, options: ReadOptions) -> Table:
    """For typed formats and data frames, which have no title or footer."""
    empty = _empty_rows(grid)
    return _table(grid, options, np.flatnonzero(~empty).astype(np.int32), int(empty.sum()))


def _table(grid: Grid, options: ReadOptions, rows: np.ndarray, empty_rows: int) -> Table:
    cells = {}
    for name, distinct_name, column in zip(grid.names, grid.distinct_names, grid.columns, strict=True):
        kept = column if len(rows) == len(column) else column.take(rows)
        if name or not kept.blank().all():
            cells[distinct_name] = kept
    return Table(cells, options, [grid.source], np.zeros(len(rows), np.int32), rows + grid.first_row, empty_rows)


def _empty_rows(grid: Grid) -> np.ndarray:
    empty = np.ones(len(grid.columns[0]) if grid.columns else 0, bool)
    for column in grid.columns:
        if empty.any():
            empty &= column.blank()
    return empty


def _repeated_headers(grid: Grid) -> np.ndarray:
    """Concatenated exports have a header line each. But `treatment,converted` can be both header and data."""
    named = [(name, column) for name, column in zip(grid.names, grid.columns, strict=True) if name]
    repeated = np.ones(len(grid.columns[0]), bool)
    for name, column in named:
        if repeated.any():
            repeated[repeated] = _spells(name, column.cells.filter(repeated))
    if not repeated.any():
        return repeated
    others = [(name, Column(column.cells.filter(~repeated))) for name, column in named]
    words = [(name, column) for name, column in others if any(map(str.isalpha, name))]
    is_out_of_place = any(looks_numeric(column) or len(column.cells.unique()) > MOST_LABELS for _, column in words)
    is_rare = len(words) > 1 and repeated.mean() < 0.25
    if is_out_of_place or (is_rare and not any(_spells(name, column.cells).any() for name, column in words)):
        return repeated
    return np.zeros_like(repeated)


def _spells(name: str, text: pa.ChunkedArray) -> np.ndarray:
    # A quick search first, so that few cells are normalised one by one.
    found = np.array(pc.match_substring(text, name.split()[0], ignore_case=True), bool)
    values, codes = distinct(text.filter(found))
    # After a byte-order mark in mid-file, a field keeps its quotes.
    same = [normalise(value).strip('"') == normalise(name) for value in values.to_pylist()]
    found[found] = np.array(same, bool)[codes]
    return found
