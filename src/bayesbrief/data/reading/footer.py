"""Notices totals and notes beneath the data, which would pass for a group or an extreme value."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow.compute as pc

from bayesbrief.data.reading.spelling import normalise, quote
from bayesbrief.data.reading.table import Table
from bayesbrief.errors import InputError

FOOTER_FIX = "set `read: {footer_rows: N}` to leave out the last N rows"
LAST_ROWS_CHECKED = 6
FEW_ROWS = 20
FEWEST_TERMS_IN_A_SUM = 5
_SUMMARY = re.compile(
    r"(?:.* |sub-?)?totals?(?:\W.*)?|(?:sum|mean|average|avg|median|overall|summe|gesamt|totale|totaal)(?: ?[:(].*)?"
)
_NOTE = re.compile(r"[*#†©(].*|[^\W\d][^:]*: .*|.*(?:\b[^\W\d]+,? ){3}.*")


def refuse_footer(table: Table, wanted: Sequence[str]) -> None:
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
                    raise _not_data(table, index, f"({quote(text)}) looks like a summary or a note")
        elif index == len(table) - 1 and any(_ends_with_its_sum(table, name) for name in wanted):
            raise _not_data(table, index, "looks like the sum of the rows above")


def _ends_with_its_sum(table: Table, name: str) -> bool:
    try:
        values = table.numbers(name, "") if table.is_numeric(name) else np.zeros(1)
    except InputError:  # raised again if the analysis needs these cells
        return False
    terms, last = np.nan_to_num(values[:-1]), values[-1]
    is_large = np.count_nonzero(terms) >= FEWEST_TERMS_IN_A_SUM and abs(last) > 2 * np.abs(terms).max()
    return bool(is_large and np.isclose(last, terms.sum(), rtol=1e-3, atol=0))  # both may be rounded


def _not_data(table: Table, index: int, finding: str) -> InputError:
    return InputError(
        f"Row {table.row_numbers[index]} of {table.sources[0].name} {finding}, not data. "
        f"Delete it, or {FOOTER_FIX} (here {len(table) - index}; 0 if it is data)."
    )
