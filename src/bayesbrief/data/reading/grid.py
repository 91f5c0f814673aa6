"""The cells beneath one file's header, and how they become a table of data rows."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from bayesbrief.config.read_options import ReadOptions
from bayesbrief.data.reading.column import Column, distinct
from bayesbrief.data.reading.spelling import normalise, quote
from bayesbrief.data.reading.table import Source, Table
from bayesbrief.errors import InputError

FOOTER_FIX = "set `read: {footer_rows: N}` to leave out the last N rows"
LAST_ROWS_CHECKED = 5
_SUMMARY = re.compile(
    r"(?:(?:grand |sub-?)?totals?|sum|mean|average|avg|median|overall|summe|gesamt|totale|totaal)(?:\W.*)?"
)
_NOTE = re.compile(r"[*#†©(].*|[^\W\d][^:]*: .*|.*(?:[^\W\d]+,? ){3}.*")


@dataclass(frozen=True)
class Grid:
    source: Source
    names: list[str]
    columns: list[Column]
    first_row: int = 1
    """The number that a spreadsheet would give the first row of `columns`."""
    misfit: tuple[int, str] | None = None
    """The number of the first row that does not fit the header, and the message if it is not a footer."""


def file_table(grid: Grid, options: ReadOptions) -> Table:
    """Leave out empty rows, repeated headers and the stated footer. Refuse other rows that are not data."""
    empty = _empty_rows(grid)
    rows = np.flatnonzero(~empty & ~_repeated_headers(grid)).astype(np.int32)
    rows = rows[: max(0, len(rows) - (options.footer_rows or 0))]
    if grid.misfit and len(rows) and grid.misfit[0] <= grid.first_row + rows[-1]:
        raise InputError(grid.misfit[1])
    table = _table(grid, options, rows, int(empty.sum()))
    if options.footer_rows is None:
        _refuse_footer(table)
    return table


def typed_table(grid: Grid, options: ReadOptions) -> Table:
    """For Parquet and data frames, which have no title or footer."""
    empty = _empty_rows(grid)
    return _table(grid, options, np.flatnonzero(~empty).astype(np.int32), int(empty.sum()))


def _table(grid: Grid, options: ReadOptions, rows: np.ndarray, empty_rows: int) -> Table:
    uses = Counter(grid.names)
    cells = {}
    for number, (name, column) in enumerate(zip(grid.names, grid.columns, strict=True), 1):
        kept = column if len(rows) == len(column) else column.take(rows)
        if name:
            cells[name if uses[name] == 1 else f"{name} (column {number})"] = kept
        elif not kept.blank().all():
            cells[f"(column {number})"] = kept
    return Table(cells, options, [grid.source], np.zeros(len(rows), np.int32), rows + grid.first_row, empty_rows)


def _empty_rows(grid: Grid) -> np.ndarray:
    empty = np.ones(len(grid.columns[0]) if grid.columns else 0, bool)
    for column in grid.columns:
        if empty.any():
            empty &= column.blank()
    return empty


def _repeated_headers(grid: Grid) -> np.ndarray:
    """Concatenated exports have a header line each."""
    repeated = np.ones(len(grid.columns[0]), bool)
    for name, column in zip(grid.names, grid.columns, strict=True):
        if name and repeated.any():
            # A quick search first, so that few cells are normalised one by one.
            repeated &= np.array(pc.match_substring(column.cells, name.split()[0], ignore_case=True), bool)
            values, codes = distinct(column.cells.filter(repeated))
            same = [normalise(value).strip('"') == normalise(name) for value in values.to_pylist()]
            repeated[repeated] = np.array(same, bool)[codes]
    return repeated


def _refuse_footer(table: Table) -> None:
    """A total or a note among the last rows would pass for a group or an extreme value."""
    start = max(2, len(table) - LAST_ROWS_CHECKED)
    columns = list(table.cells.values())
    last_rows = zip(*(column.cells[start:].to_pylist() for column in columns), strict=True)
    for index, row in enumerate(last_rows, start):
        filled = [(text, column) for text, column in zip(row, columns, strict=True) if text.strip()]
        text, column = filled[0]
        stands_alone = len(filled) == 1 < len(row)
        pattern = _SUMMARY.fullmatch(normalise(text)) or (stands_alone and _NOTE.fullmatch(normalise(text)))
        # A label that other rows use too is a group, such as total beside partial.
        if pattern and pc.sum(pc.equal(column.cells, text)).as_py() == 1:
            raise InputError(
                f"Row {table.row_numbers[index]} of {table.sources[0].name} ({quote(text)}) looks like a summary or "
                f"a note, not data. Delete it, or {FOOTER_FIX} (here {len(table) - index}; 0 if it is data)."
            )
