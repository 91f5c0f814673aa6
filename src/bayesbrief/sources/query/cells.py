"""A file's columns as SQL types, and a result's columns as cells again.

Only a column that the query names is given a type. The others can pass only through `*`, so they go as they are
and read afterwards exactly as they would without a query.
"""

from contextlib import suppress
from dataclasses import replace
from typing import Literal, assert_never

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bayesbrief.config.read_options import ReadOptions
from bayesbrief.config.strict import RawSettings
from bayesbrief.errors import InputError
from bayesbrief.sources.reading.column import TEXT, Column, matches, without_missing
from bayesbrief.sources.reading.table import Table

type Form = Literal["untouched", "text", "numbers", "dates", "flags"]

MOST_LABELS_MERGED = 10_000
SECONDS_PER_DAY = 86_400
_WHOLE = r"0|-?[1-9]\d{0,17}"
_CODE = r"0\d+|\d{19,}"  # a postcode, or an identifier that no number holds
_CONVENTIONS: dict[Form, list[RawSettings]] = {
    "numbers": [{"decimal": "."}, {"decimal": ","}],
    "dates": [{"day_first": True}, {"day_first": False}],
}
_BOX_FIELDS = ["cell text", "cell number", "is copied", "is labelled"]


def form_of(table: Table, name: str, is_label: bool) -> Form:
    """What the column looks like. Converting it may still meet a cell that does not fit."""
    column = table.cells[name]
    if column.cells.type != TEXT:
        return "untouched"
    sample = column.sample()
    if is_label:  # unless it reads back the same, 0.50 or None must not become a number
        is_whole = matches(column.text(), f"{_WHOLE}|").all() and len(sample) > 0
        return "numbers" if is_whole else "text"
    if table.is_numeric(name):
        return "text" if matches(without_missing(column.text()), _CODE).any() else "numbers"
    if table.is_dates(name):
        return "dates"
    return (
        "flags"
        if len(sample) and matches(without_missing(column.text()).drop_null(), "(?i)true|false").all()
        else "text"
    )


def converted(
    table: Table, name: str, form: Form, is_measured: bool, spellings: dict[str, str]
) -> pa.Array | pa.ChunkedArray:
    """Raises InputError, naming the row, for a cell that does not fit the form."""
    column = table.cells[name]
    match form:
        case "untouched":
            return column.cells
        case "text":
            return _tidy_text(table, name, spellings)
        case "numbers":
            return _numbers(table, name, "outcome" if is_measured else "data")
        case "dates":
            moments = table.dates(name, "data")
            days = moments.astype("datetime64[D]")
            return pa.array(days if np.array_equal(days, moments, equal_nan=True) else moments, from_pandas=True)
        case "flags":
            text = pc.ascii_lower(without_missing(column.text()))
            if not (fits := matches(text.fill_null("true"), "true|false")).all():
                raise InputError(
                    f"A column of true and false has something else in {table.locate(int(fits.argmin()))}."
                )
            return pc.equal(text, "true")
        case _:
            assert_never(form)


def convention_in(table: Table, name: str, form: Form) -> ReadOptions | None:
    """The decimal mark, or order of day and month, that this column proves. A later piece may not show it."""
    fitting = []
    for setting in _CONVENTIONS.get(form, []):
        options = table.options.model_copy(update=setting)
        with suppress(InputError):
            converted(replace(table, options=options), name, form, False, {})
            fitting.append(options)
    return fitting[0] if len(fitting) == 1 else None


def boxed(table: Table, name: str) -> pa.StructArray:
    """All that a workbook, a file with value labels or a mix of locales says about each cell, as one SQL value."""
    column = table.cells[name]
    stored = column.stored_numbers()
    if len({source.point_is_usual for source in table.sources}) > 1 and table.is_numeric(name):
        with suppress(InputError):  # raised again if the analysis needs these cells
            stored = table.numbers(name, "data")
    copied = np.zeros(len(column), bool) if column.copied is None else column.copied
    parts = [column.text().combine_chunks(), stored, copied, np.full(len(column), column.is_labelled)]
    return pa.StructArray.from_arrays(list(map(pa.array, parts)), _BOX_FIELDS)


def as_column(cells: pa.ChunkedArray) -> Column:
    if not _is_boxed(cells):
        return Column.from_arrow(cells)
    text, stored, copied, is_labelled = cells.flatten()
    return Column(
        text.cast(TEXT), np.array(stored), np.array(copied.fill_null(False)), bool(pc.any(is_labelled).as_py())
    )


def unboxed_text(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """For hashing, with all that a box holds."""
    if not _is_boxed(cells):
        return cells
    return pc.binary_join_element_wise(*(part.cast(TEXT) for part in cells.flatten()), pa.scalar("|", TEXT))


def plain(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """In a type that Parquet stores and `Column` reads."""
    if _is_boxed(cells):
        return cells
    if pa.types.is_interval(cells.type):
        spans = cells.to_pylist()
        seconds = [span and (30 * span.months + span.days) * SECONDS_PER_DAY + span.nanoseconds / 1e9 for span in spans]
        return pa.chunked_array([seconds], pa.float64())
    return Column.from_arrow(cells).cells


def _is_boxed(cells: pa.ChunkedArray) -> bool:
    return pa.types.is_struct(cells.type) and cells.type.names == _BOX_FIELDS


def _numbers(table: Table, name: str, key: str) -> pa.Array | pa.ChunkedArray:
    """Whole numbers come from their text, since a float would round a long identifier."""
    column = table.cells[name]
    if column.copied is None or not column.copied.any():
        with suppress(pa.ArrowInvalid):
            column.sample().cast(pa.int64())  # a failing cast is slow on a long column
            return without_missing(column.text()).cast(pa.int64())
    return pa.array(table.numbers(name, key), from_pandas=True)


def _tidy_text(table: Table, name: str, spellings: dict[str, str]) -> pa.Array | pa.ChunkedArray:
    """Spellings of one label are merged, or `arm = 'control'` would quietly miss 'Control '.

    `spellings` gathers those chosen, by their lower case, so that later pieces of a file follow the first.
    """
    text = table.cells[name].text()
    if max(len(spellings), pc.count_distinct(text).as_py()) <= MOST_LABELS_MERGED:
        labels = table.labels(name, "data")
        chosen = [spellings.setdefault(label.casefold(), label) for label in labels.categories]
        return pa.array(chosen, TEXT).take(pa.array(labels.codes, mask=labels.codes < 0))
    trimmed = pc.utf8_trim_whitespace(text)
    return pc.if_else(pc.equal(trimmed, ""), None, trimmed)
