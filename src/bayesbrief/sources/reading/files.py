"""The ways in: data files, combined by column name, a data frame, and a grid of cells."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import IO

import numpy as np
import pandas as pd
import pyarrow as pa

from bayesbrief.config.read_options import ReadOptions
from bayesbrief.errors import InputError, offer
from bayesbrief.sources.locate import PARQUET_SUFFIXES, partition_of
from bayesbrief.sources.reading.column import TEXT, Column
from bayesbrief.sources.reading.delimited import read_delimited
from bayesbrief.sources.reading.footer import find_suspects
from bayesbrief.sources.reading.grid import Grid, file_table, typed_table
from bayesbrief.sources.reading.limits import check_shape, check_size
from bayesbrief.sources.reading.overlap import refuse_overlap
from bayesbrief.sources.reading.packing import is_packed, read_utf8, stated_size, unpacked
from bayesbrief.sources.reading.scales import find_other_scales
from bayesbrief.sources.reading.spreadsheet import read_spreadsheet
from bayesbrief.sources.reading.table import Table, matching
from bayesbrief.sources.reading.typed import (
    DATA_FRAME,
    count_parquet_rows,
    read_feather,
    read_frame,
    read_json_lines,
    read_labelled,
    read_parquet,
)

FEATHER_SUFFIXES = (".feather", ".arrow")
LABELLED_SUFFIXES = (".sav", ".zsav", ".dta")
JSON_SUFFIXES = (".jsonl", ".ndjson")
BYTES_AT_ONCE = 1 << 22
WORKBOOK_SIGNATURES = (b"PK", b"\xd0\xcf")


type Parsed = dict[Path, tuple[Grid, bool]]
"""Each file's cells, and whether they are typed."""


def read_table(
    paths: Sequence[Path],
    options: ReadOptions,
    wanted: Sequence[str],
    are_hints: bool = False,
    parsed: Parsed | None = None,
) -> Table:
    """Read one or more files. The `wanted` column names pick out the sheet, the separator and the header row.

    With `are_hints`, as for the words of a query, the files need not have them all. A file in `parsed` that has the
    columns is not read again; any other is added to it.
    """
    source = paths[0].name if len(paths) == 1 else f"The set of {len(paths)} files"
    _check_limits(source, paths)
    tables, rows = [], 0
    for path in paths:
        partition = partition_of(path)
        in_file = [name for name in wanted if not matching(name, partition)]
        known = {} if parsed is None else parsed
        if path not in known or not all(matching(name, known[path][0].distinct_names) for name in in_file):
            known[path] = _parse(path, options, in_file)
        grid, is_typed = known[path]
        table = table_from_grid(grid, options, in_file, is_typed, are_hints)
        tables.append(with_partition(table, path))
        rows += len(table)
        check_shape(source, rows, 0)
    if not any(map(len, tables)):
        raise InputError(f"{source} has no rows of data.")
    if len(tables) == 1:
        return tables[0]
    table = combine(tables)
    if not options.allow_overlap:
        refuse_overlap(table)
    table.suspects.extend(find_other_scales(table, _present(wanted, table.columns)))
    return table


def table_from_frame(frame: pd.DataFrame, options: ReadOptions, wanted: Sequence[str] = ()) -> Table:
    """Rows are numbered from 1. The frame's index is not a column."""
    return table_from_grid(read_frame(frame), options, wanted)


def table_from_grid(
    grid: Grid, options: ReadOptions, wanted: Sequence[str], is_typed: bool = True, are_hints: bool = False
) -> Table:
    wanted = _present(wanted, grid.distinct_names) if are_hints else wanted
    table = (typed_table if is_typed else file_table)(_with_wanted(grid, wanted), options)
    table.suspects.extend(find_suspects(table, wanted, is_typed))  # in place, to keep the columns that this converted
    return table


def with_partition(table: Table, path: Path) -> Table:
    added = {name: _filled(table, text) for name, text in partition_of(path).items() if not matching(name, table.cells)}
    return replace(table, cells=table.cells | added) if added else table


def holds_text(stream: IO[bytes], suffix: str) -> bool:
    typed = (*PARQUET_SUFFIXES, *FEATHER_SUFFIXES, *LABELLED_SUFFIXES, *JSON_SUFFIXES)
    return suffix not in typed and not _is_workbook(stream, suffix)


def _check_limits(source: str, paths: Sequence[Path]) -> None:
    """Before any file is held in memory. Stops as soon as a limit is passed."""
    size = rows = 0
    for path in paths:
        with unpacked(path) as (stream, suffix):
            check_size(source, size + stated_size(path))
            is_text = holds_text(stream, suffix)
            has_lines = is_text or suffix in JSON_SUFFIXES
            if not (has_lines or is_packed(path)):
                size += stated_size(path)
                rows += count_parquet_rows(stream) if suffix in PARQUET_SUFFIXES else 0
                check_shape(source, rows, 0)
                continue
            rows -= is_text  # the header
            while chunk := stream.read(BYTES_AT_ONCE):
                size += len(chunk)
                rows += (chunk.count(b"\n") or chunk.count(b"\r")) if has_lines else 0
                check_size(source, size)
                check_shape(source, rows, 0)


def _present(names: Sequence[str], columns: Sequence[str]) -> list[str]:
    """One name for each column that some of them fit."""
    return list({found[0]: name for name in names if len(found := matching(name, columns)) == 1}.values())


def _parse(path: Path, options: ReadOptions, wanted: Sequence[str]) -> tuple[Grid, bool]:
    file = path.name
    with unpacked(path) as (stream, suffix):
        is_typed = True
        if suffix in PARQUET_SUFFIXES:
            grid = read_parquet(file, stream)
        elif suffix in FEATHER_SUFFIXES:
            grid = read_feather(file, stream)
        elif suffix in LABELLED_SUFFIXES:
            grid = read_labelled(file, stream, is_stata=suffix == ".dta")
        elif suffix in JSON_SUFFIXES:
            grid = read_json_lines(file, read_utf8(file, stream, options.encoding))
        elif _is_workbook(stream, suffix):
            grid, is_typed = read_spreadsheet(file, stream, options, wanted), False
        else:
            grid, is_typed = read_delimited(file, read_utf8(file, stream, options.encoding), options, wanted), False
    return grid, is_typed


def _is_workbook(stream: IO[bytes], suffix: str) -> bool:
    """Many programs name their text exports .xls, so that Excel opens them."""
    signature = stream.read(2)
    stream.seek(0)
    return suffix in (".xlsx", ".xlsm", ".xlsb", ".ods") or (suffix == ".xls" and signature in WORKBOOK_SIGNATURES)


def _with_wanted(grid: Grid, wanted: Sequence[str]) -> Grid:
    names, source = grid.distinct_names, grid.source.name
    if grid.source.is_query or source == DATA_FRAME:
        source = source.capitalize()
    for name in wanted:
        if len(matching(name, names)) == 1:
            continue
        if alike := [each for each, given in zip(names, grid.names, strict=True) if matching(name, [given])]:
            raise InputError(f"{source} has more than one column named '{name}'. {offer('', alike)}")
        raise InputError(f"{source} has no column '{name}'. {offer(name, names)}")
    return grid


def combine(tables: Sequence[Table]) -> Table:
    """Columns are matched by name, and are blank for the files that lack them."""
    parts: dict[str, dict[int, Column]] = {}
    for index, table in enumerate(tables):
        for name, column in table.cells.items():
            unfilled = (known for known in matching(name, parts) if index not in parts[known])
            parts.setdefault(next(unfilled, name), {})[index] = column
    cells = {
        name: Column.join(
            [found[index] if index in found else _filled(table, "") for index, table in enumerate(tables)]
        )
        for name, found in parts.items()
    }
    starts = np.cumsum([0, *map(len, tables[:-1])])
    return Table(
        cells,
        tables[0].options,
        sources=[table.sources[0] for table in tables],
        source_of_row=np.repeat(np.arange(len(tables), dtype=np.int32), [len(table) for table in tables]),
        row_numbers=np.concatenate([table.row_numbers for table in tables]),
        empty_rows=sum(table.empty_rows for table in tables),
        suspects=[
            replace(each, rows=each.rows + start)
            for table, start in zip(tables, starts, strict=True)
            for each in table.suspects
        ],
    )


def _filled(table: Table, text: str) -> Column:
    return Column(pa.chunked_array([pa.repeat(pa.scalar(text, TEXT), len(table))]))
