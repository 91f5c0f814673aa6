"""The rows that a query returned: their limit, their hash, their file, and the table that an analysis reads."""

import contextlib
import hashlib
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from pydantic import BaseModel

from bayesbrief.config.read_options import ReadOptions
from bayesbrief.errors import InputError
from bayesbrief.publish.atomic import write_atomically
from bayesbrief.sources.query.cells import as_column, plain, unboxed_text
from bayesbrief.sources.reading import limits
from bayesbrief.sources.reading.column import distinct
from bayesbrief.sources.reading.files import table_from_grid
from bayesbrief.sources.reading.grid import Grid
from bayesbrief.sources.reading.spelling import tidy
from bayesbrief.sources.reading.table import QUERY_RESULT, Source, Suspect, Table

SUMMING_NOISE = 1e-10  # engines add floats in whatever order their threads finish
_NOTES_KEY = b"bayesbrief"


class Notes(BaseModel):
    """What the reader knew about the files, and the rows alone would not show."""

    point_is_usual: bool = True
    empty_rows: int = 0
    suspects: list[tuple[list[int], str]] = []
    """Positions in the result, and the error to give unless `where` leaves them out."""
    changed_on: str | None = None


@dataclass(frozen=True)
class Result:
    rows: pa.Table
    notes: Notes = field(default_factory=Notes)

    @classmethod
    def read(cls, file: Path) -> Result:
        with pq.ParquetFile(file) as parquet:
            return cls(parquet.read(), Notes.model_validate_json(parquet.metadata.metadata[_NOTES_KEY]))

    @property
    def sha256(self) -> str:
        """The same for the same rows in any order."""
        return hashlib.sha256(self._outline().encode() + np.sort(row_hashes(self.rows)).tobytes()).hexdigest()

    def save(self, file: Path) -> str:
        """Returns the hash of what `file` then holds. Rows that it has already stay as they are, and so does it."""
        sha256 = self.sha256
        with contextlib.suppress(OSError, ValueError, KeyError, pa.ArrowException):  # absent or damaged
            saved = Result.read(file)
            if (kept := saved.sha256) == sha256 or self._is_close_to(saved):
                return kept
        content = pa.BufferOutputStream()
        pq.write_table(self.rows.replace_schema_metadata({_NOTES_KEY: self.notes.model_dump_json()}), content)
        write_atomically(file, content.getvalue().to_pybytes())
        if day := self.notes.changed_on:  # undated rows are as old as the files that they came from
            os.utime(file, (datetime.fromisoformat(day).timestamp(),) * 2)
        return sha256

    def table(self, options: ReadOptions, wanted: Sequence[str]) -> Table:
        source = Source(QUERY_RESULT, self.notes.point_is_usual, is_query=True)
        grid = Grid(source, list(map(tidy, self.rows.column_names)), list(map(as_column, self.rows.columns)))
        table = table_from_grid(grid, options, wanted)
        positions = table.row_numbers - grid.first_row
        carried = [Suspect(np.flatnonzero(np.isin(positions, rows)), message) for rows, message in self.notes.suspects]
        return replace(table, suspects=carried + table.suspects, empty_rows=table.empty_rows + self.notes.empty_rows)

    def _outline(self) -> str:
        notes = self.notes
        columns = [(each.name, each.type.id) for each in self.rows.schema]
        return repr([columns, notes.point_is_usual, notes.empty_rows, [message for _, message in notes.suspects]])

    def _is_close_to(self, other: Result) -> bool:
        if self._outline() != other._outline() or self.rows.num_rows != other.rows.num_rows:
            return False
        (exact, floats), (other_exact, other_floats) = _in_standard_order(self.rows), _in_standard_order(other.rows)
        # Long identifiers that are stored as floats lie close together, and are no sums.
        is_other_whole = (floats != other_floats) & (floats == np.round(floats)) & (np.abs(floats - other_floats) >= 1)
        is_close = np.allclose(floats, other_floats, rtol=SUMMING_NOISE, atol=0, equal_nan=True)
        return np.array_equal(exact, other_exact) and is_close and not is_other_whole.any()


def gather(batches: Iterable[pa.Table]) -> list[pa.Table]:
    """Stops fetching as soon as the result is too large."""
    gathered, rows, size = [], 0, 0
    for batch in batches:
        rows, size = rows + batch.num_rows, size + batch.nbytes
        if rows > limits.MOST_ROWS or size > limits.MOST_BYTES:
            limit = f"{limits.MOST_ROWS:,} rows" if rows > limits.MOST_ROWS else f"{limits.MOST_BYTES / 1e9:g} GB"
            raise InputError(f"`query` returns more than the limit of {limit}. Aggregate in the query, with GROUP BY.")
        gathered.append(pa.table(list(map(plain, batch.columns)), names=batch.column_names))
    return gathered


def too_slow(seconds: float) -> InputError:
    return InputError(f"`query` had not finished after {seconds:g} seconds. Speed it up, or raise `query_timeout`.")


def row_hashes(rows: pa.Table) -> np.ndarray:
    hashes = np.zeros(rows.num_rows, np.uint64)
    for column in rows.columns if rows.num_rows else []:
        cells = unboxed_text(column)
        if pa.types.is_floating(cells.type):
            own = pd.util.hash_array(np.array(cells))
        else:
            values, codes = distinct(cells)
            texts = pc.fill_null(values.cast(pa.large_string()), "").to_numpy(zero_copy_only=False)
            own = pd.util.hash_array(texts, categorize=False)[codes]
        hashes = pd.util.hash_array(hashes + own)
    return hashes


def _in_standard_order(rows: pa.Table) -> tuple[np.ndarray, np.ndarray]:
    """Each row's hash without its floats, and those floats, a column to a line."""
    is_float = [pa.types.is_floating(each.type) for each in rows.schema]
    exact = row_hashes(rows.select([index for index, flag in enumerate(is_float) if not flag]))
    floats = [np.array(column) for column, flag in zip(rows.columns, is_float, strict=True) if flag]
    order = np.lexsort([*floats, exact])
    return exact[order], np.array([values[order] for values in floats])
