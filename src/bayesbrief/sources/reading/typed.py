"""Reads data frames and the formats whose columns already have names and types."""

import io
import json
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from bayesbrief.errors import InputError, private
from bayesbrief.sources.reading.column import TEXT, Column, cell_text
from bayesbrief.sources.reading.grid import Grid
from bayesbrief.sources.reading.limits import check_shape, check_size
from bayesbrief.sources.reading.spelling import tidy
from bayesbrief.sources.reading.table import Source

DATA_FRAME = "the data frame"


def read_parquet(file: str, stream: IO[bytes]) -> Grid:
    import pyarrow.parquet  # slow to import, and most runs do not need it

    try:
        with pyarrow.parquet.ParquetFile(stream) as parquet:
            about = parquet.metadata
            check_shape(file, about.num_rows, about.num_columns)
            check_size(file, sum(about.row_group(index).total_byte_size for index in range(about.num_row_groups)))
            return _from_arrow(file, parquet.read())
    except pa.ArrowException:
        raise InputError(f"{file} is not a whole Parquet file. Export it again.") from None


def count_parquet_rows(stream: IO[bytes]) -> int:
    import pyarrow.parquet

    try:
        return pyarrow.parquet.read_metadata(stream).num_rows
    except pa.ArrowException:  # reading the file says what is wrong with it
        return 0


def read_parquet_opening(path: Path, rows: int) -> Grid:
    import pyarrow.parquet

    with pyarrow.parquet.ParquetFile(path) as parquet:
        batches = list(islice(parquet.iter_batches(rows), 1))
        return _from_arrow(path.name, pa.Table.from_batches(batches, parquet.schema_arrow))


def read_feather(file: str, stream: IO[bytes]) -> Grid:
    try:
        reader = pa.ipc.open_file(stream)
        batches, rows, size = [], 0, 0
        for batch in map(reader.get_batch, range(reader.num_record_batches)):  # the file does not state its size
            rows, size = rows + batch.num_rows, size + batch.nbytes
            check_shape(file, rows, batch.num_columns)
            check_size(file, size)
            batches.append(batch)
    except pa.ArrowException:
        raise InputError(f"{file} is not a whole Feather file of version 2. Export it again.") from None
    return _from_arrow(file, pa.Table.from_batches(batches, reader.schema))


def read_labelled(file: str, stream: IO[bytes], is_stata: bool) -> Grid:
    """SPSS or Stata. Codes that the file declares missing are blank."""
    import pyreadstat  # slow to import, and most runs do not need it

    read: Any = pyreadstat.read_dta if is_stata else pyreadstat.read_sav
    try:
        _, about = read(stream, metadataonly=True)
        check_shape(file, about.number_rows or 0, about.number_columns)
        check_size(file, (about.number_rows or 0) * sum(about.variable_storage_width.values()))
        stream.seek(0)
        frame, about = read(stream)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        kind = "a Stata" if is_stata else "an SPSS"
        raise InputError(f"{file} cannot be opened as {kind} file{private(f' ({error})')}. Export it again.") from None
    single = {name: np.float32 for name, kind in about.readstat_variable_types.items() if kind == "float"}
    grid = read_frame(frame.astype({name: single[name] for name in frame.select_dtypes(float) if name in single}), file)
    labels = [about.variable_value_labels.get(name) for name in frame]
    return replace(grid, columns=list(map(_with_labels, grid.columns, labels, strict=True)))


def read_json_lines(file: str, data: bytes) -> Grid:
    check_shape(file, data.count(b"\n"), 0)
    records = []
    for number, line in enumerate(io.BytesIO(data), 1):
        try:
            record = json.loads(line.decode()) if line.strip() else {}
        except ValueError, RecursionError:
            record = None
        if not isinstance(record, dict):
            raise InputError(f'Line {number} of {file} is not a whole JSON object, such as {{"group": "a", "y": 1}}.')
        records.append(dict(_flattened(record)))
    check_shape(file, 0, len(set().union(*records)))
    return read_frame(pd.DataFrame(records, dtype=object), file)


def read_frame(frame: pd.DataFrame, source: str = DATA_FRAME) -> Grid:
    check_shape(source, *frame.shape)
    names = [tidy(cell_text(name)) for name in frame.columns]
    return Grid(Source(source, point_is_usual=True), names, [_column(series) for _, series in frame.items()])


def _from_arrow(file: str, table: pa.Table) -> Grid:
    columns = [Column.from_arrow(cells) for cells in table.columns]
    return Grid(Source(file, point_is_usual=True), [tidy(name) for name in table.column_names], columns)


def _with_labels(column: Column, labels: dict[Any, str] | None) -> Column:
    if not labels:
        return column
    codes = column.text()
    position = pc.index_in(codes, pa.array(map(cell_text, labels), TEXT))
    if position.null_count == len(column):  # only the missing codes have labels
        return column
    text = pc.coalesce(pa.array(labels.values(), TEXT).take(position), codes)
    return Column(text, column.stored_numbers(), is_labelled=True) if column.holds_numbers else Column(text)


def _flattened(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _column(series: pd.Series) -> Column:
    kind = series.dtype.categories.dtype if isinstance(series.dtype, pd.CategoricalDtype) else series.dtype
    if isinstance(kind, pd.IntervalDtype | pd.PeriodDtype):  # Arrow would show their internal codes
        return Column.from_values(series.tolist())
    try:
        cells = pa.array(series, from_pandas=True)
    except pa.ArrowException, OverflowError:  # objects of mixed types
        return Column.from_values(series.tolist())
    return Column.from_arrow(cells if isinstance(cells, pa.ChunkedArray) else pa.chunked_array([cells]))
