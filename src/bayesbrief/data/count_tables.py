"""Notices a table of counts whose rows would be read as single observations."""

import re

import numpy as np

from bayesbrief.config.analysis import Analysis
from bayesbrief.data.compression import number_cells
from bayesbrief.data.reading import Table
from bayesbrief.data.timeline import words_of
from bayesbrief.errors import InputError

_FREQUENCY_NAME = re.compile(r"counts?|n|freq(uency)?")
_TRIALS_NAME = re.compile(r"n|((n|num|total) )?(trials|total|visitors|users|sent|impressions|attempts)")
MOST_ROWS = 100_000
UNEQUAL_TOTALS = 1.1  # with equal totals, comparing the events alone gives the same answer


def refuse_unmarked_counts(table: Table, analysis: Analysis) -> None:
    if not (analysis.group and analysis.outcome) or analysis.trials or analysis.row_count or len(table) > MOST_ROWS:
        return
    outcome = table.find(analysis.outcome, "outcome")
    group = number_cells(table.hashes(analysis.group, "data"))
    sizes = np.bincount(group)
    has_one_row_each = sizes.max(initial=0) == 1
    used = {table.find(name, "data") for name in analysis.columns}
    unused = [column for column in table.columns if column not in used]
    frequencies, trials = (
        [column for column in unused if name.fullmatch(words_of(column))] for name in (_FREQUENCY_NAME, _TRIALS_NAME)
    )
    if not (suspects := [column for column in unused if has_one_row_each or column in frequencies + trials]):
        return
    value = number_cells(table.hashes(outcome, "data"))
    lists_each_value_once = number_cells(group, value).max(initial=-1) + 1 == len(table) >= 1.3 * len(set(value))
    events = _counts(table, outcome) if not analysis.kind or has_one_row_each else None
    for column in suspects:
        if (totals := _counts(table, column)) is None:
            continue
        if column in frequencies and lists_each_value_once and not has_one_row_each and not analysis.independent_rows:
            raise InputError(
                f"Each group lists each value once, beside '{column}'. If that says how often the value occurred, set "
                f"`row_count: {column}`. If each row is one case, set `independent_rows: true`."
            )
        if events is None or (events > totals).any():
            continue
        usual = np.bincount(group, totals) / sizes
        if has_one_row_each or (column in trials and usual.max() > UNEQUAL_TOTALS * usual.min() >= 20):
            other = "" if has_one_row_each else " To compare the numbers as they stand, set `kind: continuous`."
            raise InputError(
                f"'{outcome}' looks like a number of events out of '{column}'. Set `trials: {column}`.{other}"
            )


def _counts(table: Table, column: str) -> np.ndarray | None:
    """None unless the column holds whole numbers from 0 up, and more than a yes or no."""
    try:
        values = np.nan_to_num(table.numbers(column, "data"))
    except InputError:
        return None
    return values if (values % 1 == 0).all() and values.min(initial=0) == 0 and values.max(initial=0) > 1 else None
