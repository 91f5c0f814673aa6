"""The two ways in: data files, combined by column name, and a data frame."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from bayesbrief.config.read_options import ReadOptions
from bayesbrief.data.reading.column import TEXT, Column
from bayesbrief.data.reading.delimited import read_delimited
from bayesbrief.data.reading.footer import refuse_summaries
from bayesbrief.data.reading.grid import Grid, file_table, typed_table
from bayesbrief.data.reading.limits import check_shape, check_size
from bayesbrief.data.reading.overlap import refuse_overlap
from bayesbrief.data.reading.spreadsheet import SPREADSHEET_SUFFIXES, read_spreadsheet
from bayesbrief.data.reading.table import Table, matching
from bayesbrief.data.reading.typed import PARQUET_SUFFIXES, read_frame, read_parquet
from bayesbrief.errors import InputError, offer


def read_table(paths: Sequence[Path], options: ReadOptions, wanted: Sequence[str]) -> Table:
    """Read one or more files. The `wanted` column names pick out the sheet, the separator and the header row."""
    source = paths[0].name if len(paths) == 1 else f"The set of {len(paths)} files"
    try:
        check_size(source, sum(path.stat().st_size for path in paths))
        tables = []
        for path in paths:
            tables.append(_read_file(path, options, wanted))
            check_shape(source, sum(map(len, tables)), 0)
    except OSError as error:
        name = Path(error.filename).name if error.filename else source
        raise InputError(f"{name} cannot be read: {error.strerror or error}.") from None
    if not any(map(len, tables)):
        raise InputError(f"{source} has no rows of data.")
    if len(tables) == 1:
        return tables[0]
    table = _combine(tables)
    if not options.allow_overlap:
        refuse_overlap(table)
    return table


def table_from_frame(frame: pd.DataFrame, options: ReadOptions) -> Table:
    """Rows are numbered from 1. The frame's index is not a column."""
    return typed_table(read_frame(frame), options)


def _read_file(path: Path, options: ReadOptions, wanted: Sequence[str]) -> Table:
    suffix = path.suffix.lower()
    if suffix in PARQUET_SUFFIXES:
        return typed_table(_with_wanted(read_parquet(path), wanted), options)
    read = read_spreadsheet if suffix in SPREADSHEET_SUFFIXES else read_delimited
    table = file_table(_with_wanted(read(path, options, wanted), wanted), options)
    refuse_summaries(table, wanted)
    return table


def _with_wanted(grid: Grid, wanted: Sequence[str]) -> Grid:
    names = grid.distinct_names
    for name in wanted:
        if len(matching(name, names)) == 1:
            continue
        if alike := [each for each, given in zip(names, grid.names, strict=True) if matching(name, [given])]:
            raise InputError(f"{grid.source.name} has more than one column named '{name}'. {offer('', alike)}")
        raise InputError(f"{grid.source.name} has no column '{name}'. {offer(name, names)}")
    return grid


def _combine(tables: Sequence[Table]) -> Table:
    """Columns are matched by name, and are blank for the files that lack them."""
    parts: dict[str, dict[int, Column]] = {}
    for index, table in enumerate(tables):
        for name, column in table.cells.items():
            unfilled = (known for known in matching(name, parts) if index not in parts[known])
            parts.setdefault(next(unfilled, name), {})[index] = column
    cells = {
        name: Column.join([found[index] if index in found else _blanks(table) for index, table in enumerate(tables)])
        for name, found in parts.items()
    }
    return Table(
        cells,
        tables[0].options,
        sources=[table.sources[0] for table in tables],
        source_of_row=np.repeat(np.arange(len(tables), dtype=np.int32), [len(table) for table in tables]),
        row_numbers=np.concatenate([table.row_numbers for table in tables]),
        empty_rows=sum(table.empty_rows for table in tables),
    )


def _blanks(table: Table) -> Column:
    return Column(pa.chunked_array([pa.repeat(pa.scalar("", TEXT), len(table))]))
