"""The table that analyses read from. Columns are converted when first asked for."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from bayesbrief.config.read_options import ReadOptions
from bayesbrief.errors import InputError, offer, private
from bayesbrief.sources.reading.column import BadCell, Column
from bayesbrief.sources.reading.dates import looks_like_dates, to_dates
from bayesbrief.sources.reading.labels import to_hashes, to_labels
from bayesbrief.sources.reading.numbers import (
    looks_like_durations,
    looks_like_limited_amounts,
    looks_numeric,
    refuse_mixed_units,
    shows_fractions,
    split_limits,
    to_numbers,
)
from bayesbrief.sources.reading.spelling import normalise, quote

QUERY_RESULT = "the query's result"
MEASURED = ("outcome", "trials", "row_count")  # a value merged over several rows was still observed only once


@dataclass(frozen=True)
class Source:
    name: str
    point_is_usual: bool
    """Whether 1.234 is plainly a fraction here, as in a comma-separated file."""
    is_query: bool = False


@dataclass(frozen=True)
class Suspect:
    """Rows that seem not to be data, such as totals, and the error to give if they are analysed with the rest."""

    rows: np.ndarray
    message: str


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """In each method, `name` is a column as the config spells it and `key` is the config key that holds it,
    or "data" for a column that the config does not name.

    Converted columns are cached and shared between callers: copy one before changing it.
    """

    cells: dict[str, Column]
    options: ReadOptions
    sources: Sequence[Source]
    source_of_row: np.ndarray
    row_numbers: np.ndarray
    empty_rows: int
    suspects: list[Suspect] = field(default_factory=list)
    """Judged by `filter_rows`, since `where` may leave them out."""
    _converted: dict[tuple[str, str, bool], Any] = field(default_factory=dict, init=False)

    @property
    def columns(self) -> list[str]:
        return list(self.cells)

    def __len__(self) -> int:
        return len(self.row_numbers)

    def find(self, name: str, key: str) -> str:
        found = matching(name, self.cells)
        if len(found) != 1:
            problem = "fits more than one column" if found else "is not a column"
            raise InputError(f"`{key}` is '{name}', which {problem}. {offer(name, found or self.cells)}")
        return found[0]

    def labels(self, name: str, key: str) -> pd.Categorical:
        """Text labels, sorted. Only blank cells and spreadsheet errors, such as #N/A, are missing."""
        return self._convert(name, key, "labels", to_labels)

    def spellings(self, name: str, key: str) -> pd.Categorical:
        """As `labels`, but with the spreadsheet errors."""
        return self._convert(name, key, "spellings", lambda column: to_labels(column, missing=frozenset()))

    def numbers(self, name: str, key: str) -> np.ndarray:
        """float64, NaN where missing."""
        return self._convert(name, key, "numbers", self._to_numbers)

    def numbers_at(self, name: str, rows: np.ndarray) -> np.ndarray:
        """For a column that the config does not name. All are NaN if any of those cells is no number."""
        name = self.find(name, "data")
        try:
            if len(rows) > len(self) / 2:
                return self.numbers(name, "data")[rows]
            return replace(self, cells={name: self.cells[name]}).take(rows).numbers(name, "data")
        except InputError:
            return np.full(len(rows), np.nan)

    def numbers_or_limits(self, name: str, key: str) -> tuple[np.ndarray, np.ndarray]:
        """As `numbers`, with 20 for a cell such as <20; and -1 for below such a limit, 1 for above, else 0."""

        def convert(column: Column) -> tuple[np.ndarray, np.ndarray]:
            bare, sides = split_limits(column)
            return self._to_numbers(bare), sides

        return self._convert(name, key, "numbers or limits", convert)

    def dates(self, name: str, key: str) -> np.ndarray:
        """datetime64[s], NaT where missing."""
        return self._convert(name, key, "dates", lambda column: to_dates(column, self.options.day_first))

    def readable_dates(self, name: str, key: str) -> np.ndarray:
        """As `dates`, but a cell that is no date, such as "tbd", counts as missing."""
        with suppress(InputError):
            return self.dates(name, key)
        return self._convert(name, key, "readable dates", lambda column: to_dates(column, self.options.day_first, True))

    def hashes(self, name: str, key: str) -> np.ndarray:
        """A number per cell, equal where labels are and 0 where blank. Quick for millions of identifiers."""
        return self._convert(name, key, "hashes", to_hashes)

    def is_numeric(self, name: str) -> bool:
        """True despite a few stray words, so that `numbers` gets to name them."""
        return any(self._convert(found, "data", "is numeric", looks_numeric) for found in matching(name, self.cells))

    def has_fractions(self, name: str) -> bool:
        """Whether a glance shows numbers that are not whole, which spares reading a column of measurements."""
        return self.is_numeric(name) and shows_fractions(self.cells[self.find(name, "data")])

    def has_limits(self, name: str) -> bool:
        """Whether the cells are amounts, some of them beyond a limit."""
        return any(looks_like_limited_amounts(self.cells[found]) for found in matching(name, self.cells))

    def is_labelled(self, name: str) -> bool:
        """Whether `labels` gives the value labels of an SPSS or Stata file, and `numbers` their codes."""
        return any(self.cells[found].is_labelled for found in matching(name, self.cells))

    def is_durations(self, name: str) -> bool:
        return any(looks_like_durations(self.cells[found]) for found in matching(name, self.cells))

    def is_dates(self, name: str, numbers_too: bool = False) -> bool:
        """`numbers_too` is for when something else suggests dates, since 45000 could be anything."""
        kind, judge = f"is dates, {numbers_too}", partial(looks_like_dates, numbers_too=numbers_too)
        return any(self._convert(found, "data", kind, judge) for found in matching(name, self.cells))

    def locate(self, index: int) -> str:
        """Where a user finds this row, numbered as a spreadsheet would."""
        row = f"row {self.row_numbers[index]}"
        source = self.sources[self.source_of_row[index]]
        return f"{row} of {source.name}" if len(self.sources) > 1 or source.is_query else row

    def take(self, indices: np.ndarray) -> Table:
        indices = np.asarray(indices, np.intp)
        return replace(
            self,
            cells={name: column.take(indices) for name, column in self.cells.items()},
            source_of_row=self.source_of_row[indices],
            row_numbers=self.row_numbers[indices],
            suspects=[],
        )

    def _convert[T](self, name: str, key: str, kind: str, convert: Callable[[Column], T]) -> T:
        name = self.find(name, key)
        column = self.cells[name].without_copies() if key in MEASURED else self.cells[name]
        cached = name, kind, column is self.cells[name]
        if cached not in self._converted:
            try:
                self._converted[cached] = convert(column)
            except BadCell as bad:
                value = column.take(np.array([bad.index])).text()[0].as_py()
                subject = private(f"Column '{name}'", "A column") if key == "data" else f"Column '{name}'"
                raise InputError(f"{subject}, {self.locate(bad.index)}: {quote(value)} {bad}") from None
        return self._converted[cached]

    def _to_numbers(self, column: Column) -> np.ndarray:
        point_is_usual = np.array([source.point_is_usual for source in self.sources])
        if len(set(point_is_usual)) == 1:
            return to_numbers(column, self.options.decimal, bool(point_is_usual[0]))
        # Files saved in different locales say nothing about each other's decimal mark.
        values = np.empty(len(self))
        for usual in (True, False):
            rows = np.flatnonzero(point_is_usual[self.source_of_row] == usual)
            try:
                values[rows] = to_numbers(column.take(rows), self.options.decimal, usual)
            except BadCell as bad:
                raise BadCell(rows[bad.index], str(bad)) from None
        refuse_mixed_units(column, values)
        return values


def matching(name: str, columns: Collection[str]) -> list[str]:
    """The columns spelled exactly so, or else all that differ only in case and spacing."""
    if name in columns:
        return [name]
    return [column for column in columns if normalise(column) == normalise(name)]
