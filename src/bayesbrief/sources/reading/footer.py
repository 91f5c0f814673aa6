"""Notices second headers, totals and notes among the data, which would pass for a group or an extreme value."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

import numpy as np
import pyarrow.compute as pc

from bayesbrief.errors import InputError, private
from bayesbrief.sources.reading.column import TEXT, Column
from bayesbrief.sources.reading.grid import MOST_OPENING_ROWS, advice_to_leave_out
from bayesbrief.sources.reading.numbers import looks_numeric
from bayesbrief.sources.reading.spelling import is_missing_spelling, normalise, quote
from bayesbrief.sources.reading.subtotals import subtotal_rows
from bayesbrief.sources.reading.summaries import MOST_SUMMARY_ROWS, TELLING_CHANCE, closing_summary, group_summaries
from bayesbrief.sources.reading.table import Suspect, Table

LAST_ROWS_CHECKED = 6
FEW_ROWS = 20
FEWEST_ABOVE_STATISTICS = 4
MOST_GROUPS_CHECKED = 30
MOST_COLUMNS_CHECKED = 50
MOST_ROWS_LISTED = 12
SMALLEST_TELLING_TOTAL = 100
_EVERYONE = re.compile(r"\W*(?:all|both|combined|pooled|everyone|alle|tous|todos)(?:[\W_].*)?")
_SUMMARY = re.compile(
    r"(?:.* |sub-?)?totals?(?:\W.*)?|(?:sum|mean|average|avg|median|overall|summe|gesamt|totale|totaal)(?: ?[:(].*)?"
)
# Each of these could be a name or a code too.
_STATISTIC = re.compile(
    r"(?:n|count|sum|mean|average|avg|median|mode|min(?:imum)?|max(?:imum)?|range|var(?:iance)?|iqr|cv|s\.?[de]\.?m?"
    r"|std|st(?:d|andard)?\.? ?(?:dev(?:iation)?|err(?:or)?)(?:\.[sp])?)\.?(?: ?[:(].*)?"
)
_NOTE = re.compile(r"[*#†©(].*|[^\W\d][^:]*: .*|.*(?:\b[^\W\d]+,? ){3}.*")


def find_suspects(table: Table, wanted: Sequence[str], is_typed: bool) -> Iterator[Suspect]:
    """A typed file has no second header and no rows for the settings to cut off, but a query can add totals to it."""
    options, at_an_end = table.options, partial(_at_an_end, table, is_typed)
    if not is_typed and options.skip_rows is None and (finding := max(_second_headers(table, wanted), default=None)):
        yield at_an_end(*finding, "skip_rows")
    if options.footer_rows == 0 or not len(table):
        return
    numbers, groups = _numeric_columns(table, wanted), _grouping_columns(table, wanted)
    if is_typed or options.skip_rows is None:
        yield from (at_an_end(*finding, "skip_rows") for finding in _opening_total(table, numbers, groups))
    if is_typed or options.footer_rows is None:
        findings = [*_worded_rows(table), *_statistic_labels(table), *_closing_values(table, numbers, groups)]
        findings += _total_of_groups(table, numbers, groups, len(table) - 1)
        yield from (at_an_end(*finding, "footer_rows") for finding in sorted(findings))
    rows = _subtotals(table, numbers, groups)
    if rows == [len(table) - 1] and options.footer_rows:
        yield at_an_end(rows[0], "looks like the sum of the rows above", "footer_rows")
    elif rows:
        listed = ", ".join(map(str, table.row_numbers[rows[:MOST_ROWS_LISTED]]))
        more = " and more" if len(rows) > MOST_ROWS_LISTED else ""
        yield Suspect(
            np.array(rows),
            f"In {table.sources[0].name}, subtotals (the sum, mean or SD of other rows) seem to be among the data "
            f"(rows: {listed}{more}). Delete those rows or leave them out with `where`. If they are data, set "
            "`read: {footer_rows: 0}`.",
        )


def _at_an_end(table: Table, is_typed: bool, index: int, likeness: str, setting: str) -> Suspect:
    if is_typed:
        advice = "leave it out with `where`. If it is data, set `read: {footer_rows: 0}`"
        rows = np.array([index])
    else:
        advice = f"{advice_to_leave_out(len(table), index, table.options, setting)}. If it is data, set that to 0"
        rows = np.arange(index + 1) if setting == "skip_rows" else np.arange(index, len(table))
    row = f"Row {table.row_numbers[index]} of {table.sources[0].name}"
    return Suspect(rows, f"{row} {likeness}, not data. Delete it, or {advice}.")


def _text_columns(table: Table) -> dict[str, Column]:
    return {name: column for name, column in table.cells.items() if column.cells.type == TEXT}


def _like(text: str, what: str) -> str:
    return private(f"({quote(text)}) ") + f"looks like {what}"


def _is_used_once(column: Column, text: str) -> bool:
    return pc.sum(pc.equal(column.cells, text)).as_py() == 1


def _second_headers(table: Table, wanted: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Opening rows with no number, in a file that has numbers, and a word of their own in an analysed column."""
    analysed = [table.cells[table.find(name, "data")] for name in wanted]
    columns = [*analysed, *list(table.cells.values())[:MOST_COLUMNS_CHECKED]]
    for index in range(min(MOST_OPENING_ROWS, len(table) // 3)):
        if any(re.match(r"\W*\d[^a-df-zA-DF-Z]*$", column.cells[index].as_py()) for column in columns):
            return
        cells = [(column, column.cells[index].as_py()) for column in analysed]
        words = [(column, text) for column, text in cells if not is_missing_spelling(text)]
        odd = [text for column, text in words if _is_used_once(column, text) and _has_no_lone_words(column)]
        if not odd or not any(map(looks_numeric, columns)):
            return
        yield index, _like(odd[0], "a second header")


def _has_no_lone_words(column: Column) -> bool:
    """True of numbers and of a few labels that keep recurring, but not of names."""
    sample = column.sample()
    return looks_numeric(column) or len(sample.unique()) <= min(MOST_GROUPS_CHECKED, len(sample) / 4)


def _opening_total(
    table: Table, numbers: dict[str, np.ndarray], groups: dict[str, np.ndarray]
) -> Iterator[tuple[int, str]]:
    """A first row that is called a total and is the largest, or that has no group and summarises the rest."""
    if len(table) < 3:
        return
    is_largest = bool(numbers) and not any((values[1:] >= values[0]).any() for values in numbers.values())
    yield from _total_of_groups(table, numbers, groups, 0)
    for name, column in _text_columns(table).items():
        text = column.text()[0].as_py()
        if _SUMMARY.fullmatch(normalise(text)) and _is_used_once(column, text) and (is_largest or name in groups):
            yield 0, _like(text, "a summary")
    if any(_are_in_groups(codes[::-1], 1) for codes in groups.values()):
        return
    chance, length = closing_summary([values[::-1] for values in numbers.values()])
    if chance < TELLING_CHANCE:
        yield length - 1, "looks like a summary (sum, mean or SD) of the rows below"


def _worded_rows(table: Table) -> Iterator[tuple[int, str]]:
    start = max(2, len(table) - LAST_ROWS_CHECKED)
    columns = list(table.cells.values())
    last_rows = zip(*(Column(column.cells[start:]).text().to_pylist() for column in columns), strict=True)
    for index, row in enumerate(last_rows, start):
        worded = [(text, column) for text, column in zip(row, columns, strict=True) if any(map(str.isalpha, text))]
        if worded:
            text, column = worded[0]
            stands_alone = sum(bool(cell.strip()) for cell in row) == 1 < len(row)
            if _SUMMARY.fullmatch(normalise(text)) or (stands_alone and _NOTE.fullmatch(normalise(text))):
                # A label that rows further up use too is a group, such as total beside partial.
                uses = np.flatnonzero(np.array(pc.equal(column.text(), text)))
                if len(uses) == 1 or uses[0] >= max(start, FEW_ROWS):
                    yield index, _like(text, "a summary or a note")


def _statistic_labels(table: Table) -> Iterator[tuple[int, str]]:
    """Labels such as SD and Max, if two follow each other or one stands once in a column of numbers."""
    start = max(FEWEST_ABOVE_STATISTICS, len(table) - MOST_SUMMARY_ROWS)
    for column in _text_columns(table).values():
        texts = dict(enumerate(column.text()[start:].to_pylist(), start))
        labels = {index: text for index, text in texts.items() if _STATISTIC.fullmatch(normalise(text))}
        for index, text in labels.items():
            is_followed = labels.get(index + 1, text) != text
            is_out_of_place = len(labels) == 1 and looks_numeric(column)
            if (is_followed or is_out_of_place) and _is_used_once(column, text):
                yield index, _like(text, "a summary")


def _closing_values(
    table: Table, numbers: dict[str, np.ndarray], groups: dict[str, np.ndarray]
) -> Iterator[tuple[int, str]]:
    gaps = np.flatnonzero(np.diff(table.row_numbers) > 1)
    set_apart = len(table) - 1 - int(gaps[0]) if len(gaps) == 1 else 0
    chance, length = closing_summary(list(numbers.values()), set_apart)
    if chance < TELLING_CHANCE and not any(_are_in_groups(codes, length) for codes in groups.values()):
        yield len(table) - length, "looks like a summary (sum, mean or SD) of the rows above"


def _total_of_groups(
    table: Table, numbers: dict[str, np.ndarray], groups: dict[str, np.ndarray], index: int
) -> Iterator[tuple[int, str]]:
    """A row that is a group of its own and the sum of the others in every numeric column, however round the numbers."""
    if len(table) < 3 or not numbers:
        return
    for values in numbers.values():
        if not np.isclose(np.nansum(values), 2 * values[index], rtol=1e-9, atol=0) or np.count_nonzero(values) < 3:
            return
    # A 1:1:2 split makes the trials add up, and small counts of events then often do so too.
    totals = {values[index] for values in numbers.values()}
    is_telling = len(totals) > 1 and min(totals) >= SMALLEST_TELLING_TOTAL
    for name, codes in groups.items():
        if name not in numbers and np.count_nonzero(codes == codes[index]) == 1:
            label = table.cells[name].take(np.array([index])).text()[0].as_py()
            if is_telling or _EVERYONE.fullmatch(normalise(label)):
                yield index, "looks like the sum of the other rows"


def _are_in_groups(codes: np.ndarray, length: int) -> bool:
    """Whether each of the last rows has a label that earlier rows have too, which makes it data."""
    return all(code >= 0 and (codes[:-length] == code).any() for code in codes[-length:])


def _subtotals(table: Table, numbers: dict[str, np.ndarray], groups: dict[str, np.ndarray]) -> list[int]:
    found = subtotal_rows(list(numbers.values()), [np.arange(len(table))]) if numbers else []
    for name, codes in groups.items():
        if not found and (others := [values for other, values in numbers.items() if other != name]):
            rows = [np.flatnonzero(codes == code) for code in range(codes.max(initial=-1) + 1)]
            found = group_summaries(others, rows) or subtotal_rows(others, rows)
    return found


def _grouping_columns(table: Table, wanted: Sequence[str]) -> dict[str, np.ndarray]:
    """The analysed columns that have few values, as codes; -1 is none."""
    names = [table.find(name, "data") for name in wanted]
    few = [name for name in names if len(table.cells[name].sample().unique()) <= MOST_GROUPS_CHECKED]
    labels = {name: table.labels(name, "data") for name in few}
    return {
        name: each.codes.astype(np.int32)
        for name, each in labels.items()
        if len(each.categories) <= MOST_GROUPS_CHECKED
    }


def _numeric_columns(table: Table, wanted: Sequence[str]) -> dict[str, np.ndarray]:
    numbers = {}
    for name in filter(table.is_numeric, wanted):
        with suppress(InputError):  # raised again if the analysis needs these cells
            numbers[table.find(name, "data")] = table.numbers(name, "data")
    return numbers
