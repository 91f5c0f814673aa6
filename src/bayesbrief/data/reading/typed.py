"""Reads Parquet files and data frames, whose columns already have names and types."""

from pathlib import Path

import pandas as pd
import pyarrow as pa

from bayesbrief.data.reading.column import Column, cell_text
from bayesbrief.data.reading.grid import Grid
from bayesbrief.data.reading.limits import check_shape
from bayesbrief.data.reading.spelling import tidy
from bayesbrief.data.reading.table import Source
from bayesbrief.errors import InputError

PARQUET_SUFFIXES = (".parquet", ".pq")


def read_parquet(path: Path) -> Grid:
    import pyarrow.parquet  # slow to import, and most runs do not need it

    try:
        with path.open("rb") as stream, pyarrow.parquet.ParquetFile(stream) as file:
            check_shape(path.name, file.metadata.num_rows, file.metadata.num_columns)
            table = file.read()
    except pa.ArrowException:
        raise InputError(f"{path.name} is not a whole Parquet file. Export it again.") from None
    columns = [Column.from_arrow(cells) for cells in table.columns]
    return Grid(Source(path.name, point_is_usual=True), [tidy(name) for name in table.column_names], columns)


def read_frame(frame: pd.DataFrame) -> Grid:
    check_shape("The data frame", *frame.shape)
    names = [tidy(cell_text(name)) for name in frame.columns]
    return Grid(Source("the data frame", point_is_usual=True), names, [_column(series) for _, series in frame.items()])


def _column(series: pd.Series) -> Column:
    kind = series.dtype.categories.dtype if isinstance(series.dtype, pd.CategoricalDtype) else series.dtype
    if isinstance(kind, pd.IntervalDtype | pd.PeriodDtype):  # Arrow would show their internal codes
        return Column.from_values(series.tolist())
    try:
        cells = pa.array(series, from_pandas=True)
    except (pa.ArrowException, OverflowError):  # objects of mixed types
        return Column.from_values(series.tolist())
    return Column.from_arrow(cells if isinstance(cells, pa.ChunkedArray) else pa.chunked_array([cells]))
