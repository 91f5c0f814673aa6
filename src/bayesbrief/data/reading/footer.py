"""Notices totals and notes beneath or among the data, which would pass for a group or an extreme value."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np
import pyarrow.compute as pc

from bayesbrief.data.reading.numbers import looks_numeric
from bayesbrief.data.reading.spelling import normalise, quote
from bayesbrief.data.reading.summaries import MOST_SUMMARY_ROWS, TELLING_CHANCE, closing_summary, group_summaries
from bayesbrief.data.reading.table import Table
from bayesbrief.errors import InputError

FOOTER_FIX = "set `read: {footer_rows: N}` to leave out the last N rows"
LAST_ROWS_CHECKED = 6
FEW_ROWS = 20
FEWEST_ABOVE_STATISTICS = 4
MOST_GROUPS_CHECKED = 30
_SUMMARY = re.compile(
    r"(?:.* |sub-?)?totals?(?:\W.*)?|(?:sum|mean|average|avg|median|overall|summe|gesamt|totale|totaal)(?: ?[:(].*)?"
)
# Each of these could be a name or a code too.
_STATISTIC = re.compile(
    r"(?:n|count|sum|mean|average|avg|median|mode|min(?:imum)?|max(?:imum)?|range|var(?:iance)?|iqr|cv|s\.?[de]\.?m?"
    r"|std|st(?:d|andard)?\.? ?(?:dev(?:iation)?|err(?:or)?)(?:\.[sp])?)\.?(?: ?[:(].*)?"
)
_NOTE = re.compile(r"[*#†©(].*|[^\W\d][^:]*: .*|.*(?:\b[^\W\d]+,? ){3}.*")


def refuse_summaries(table: Table, wanted: Sequence[str]) -> None:
    if table.options.footer_rows == 0:
        return
    numbers = _numeric_columns(table, wanted)
    if table.options.footer_rows is None:
        findings = [*_worded_rows(table), *_statistic_labels(table), *_closing_values(table, numbers)]
        if findings:
            index, finding = min(findings)
            raise InputError(
                f"Row {table.row_numbers[index]} of {table.sources[0].name} {finding}, not data. "
                f"Delete it, or {FOOTER_FIX} (here {len(table) - index}; 0 if it is data)."
            )
    _refuse_subtotals(table, wanted, numbers)


def _worded_rows(table: Table) -> Iterator[tuple[int, str]]:
    start = max(2, len(table) - LAST_ROWS_CHECKED)
    columns = [column.cells for column in table.cells.values()]
    for index, row in enumerate(zip(*(cells[start:].to_pylist() for cells in columns), strict=True), start):
        worded = [(text, cells) for text, cells in zip(row, columns, strict=True) if any(map(str.isalpha, text))]
        if worded:
            text, cells = worded[0]
            stands_alone = sum(bool(cell.strip()) for cell in row) == 1 < len(row)
            if _SUMMARY.fullmatch(normalise(text)) or (stands_alone and _NOTE.fullmatch(normalise(text))):
                # A label that rows further up use too is a group, such as total beside partial.
                uses = np.flatnonzero(np.array(pc.equal(cells, text)))
                if len(uses) == 1 or uses[0] >= max(start, FEW_ROWS):
                    yield index, f"({quote(text)}) looks like a summary or a note"


def _statistic_labels(table: Table) -> Iterator[tuple[int, str]]:
    """Labels such as SD and Max, if two follow each other or one stands once in a column of numbers."""
    start = max(FEWEST_ABOVE_STATISTICS, len(table) - MOST_SUMMARY_ROWS)
    for column in table.cells.values():
        texts = dict(enumerate(column.cells[start:].to_pylist(), start))
        labels = {index: text for index, text in texts.items() if _STATISTIC.fullmatch(normalise(text))}
        for index, text in labels.items():
            is_followed = labels.get(index + 1, text) != text
            is_out_of_place = len(labels) == 1 and looks_numeric(column)
            if (is_followed or is_out_of_place) and pc.sum(pc.equal(column.cells, text)).as_py() == 1:
                yield index, f"({quote(text)}) looks like a summary"


def _closing_values(table: Table, numbers: dict[str, np.ndarray]) -> Iterator[tuple[int, str]]:
    gaps = np.flatnonzero(np.diff(table.row_numbers) > 1)
    set_apart = len(table) - 1 - int(gaps[0]) if len(gaps) == 1 else 0
    chance, length = closing_summary(list(numbers.values()), set_apart)
    if chance < TELLING_CHANCE:
        yield len(table) - length, "looks like a summary (sum, mean or SD) of the rows above"


def _refuse_subtotals(table: Table, wanted: Sequence[str], numbers: dict[str, np.ndarray]) -> None:
    for name in wanted:
        others = [values for other, values in numbers.items() if other != name]
        if not others or len(table.cells[table.find(name, "data")].sample().unique()) > MOST_GROUPS_CHECKED:
            continue
        if rows := group_summaries(others, table.labels(name, "data").codes.astype(np.int32)):
            listed = ", ".join(map(str, table.row_numbers[rows]))
            raise InputError(
                f"In {table.sources[0].name}, the sum, mean or SD of each '{name}' seems to be among the data "
                f"(rows: {listed}). Delete those rows, or set `read: {{footer_rows: 0}}` if they are data."
            )


def _numeric_columns(table: Table, wanted: Sequence[str]) -> dict[str, np.ndarray]:
    numbers = {}
    for name in filter(table.is_numeric, wanted):
        with suppress(InputError):  # raised again if the analysis needs these cells
            numbers[name] = table.numbers(name, "data")
    return numbers
