"""Notices a table of counts whose rows would be read as single observations."""

import re

import numpy as np

from bayesbrief.config.analysis import Analysis
from bayesbrief.data.timeline import words_of
from bayesbrief.designs.compression import number_cells
from bayesbrief.errors import InputError, private
from bayesbrief.sources.reading import Table

_FREQUENCY_NAME = re.compile(r"counts?|n|freq(uency)?")
_TRIALS_NAME = re.compile(r"n|((n|num|total) )?(trials|total|visitors|users|sent|impressions|attempts)")
_SD_NAME = re.compile(r"\b(sd|std|st ?dev|stddev|standard deviation)\b")
MOST_ROWS = 100_000
SHARED = 1.5  # rows per distinct value; single cases that tie so much between groups would tie within them too
FEWEST_BEHIND_A_MEAN = 5
UNEQUAL_TOTALS = 1.1  # with equal totals, comparing the events alone gives the same answer


def refuse_unmarked_counts(table: Table, analysis: Analysis) -> None:
    if not (analysis.group and analysis.outcome) or analysis.trials or analysis.row_count or len(table) > MOST_ROWS:
        return
    if analysis.per:
        return
    outcome = table.find(analysis.outcome, "outcome")
    group = number_cells(table.hashes(analysis.group, "data"))
    sizes = np.bincount(group)
    has_one_row_each = sizes.max(initial=0) == 1
    used = {table.find(name, "data") for name in analysis.columns}
    unused = [column for column in table.columns if column not in used]
    trials = [column for column in unused if _TRIALS_NAME.fullmatch(words_of(column))]
    value = number_cells(table.hashes(outcome, "data"))
    lists_each_value_once = number_cells(group, value).max(initial=-1) + 1 == len(table) >= SHARED * (value.max() + 1)
    suspects = [column for column in unused if has_one_row_each or lists_each_value_once or column in trials]
    suspects.sort(key=lambda column: not _FREQUENCY_NAME.fullmatch(words_of(column)))  # the likeliest is advised
    if not suspects:
        return
    events = _counts(table, outcome) if not analysis.kind or has_one_row_each else None
    for column in suspects:
        if (totals := _counts(table, column)) is None:
            continue
        numbers_rows = len(np.unique(totals)) == np.ptp(totals) + 1 and totals.min() <= 1
        if lists_each_value_once and not (has_one_row_each or numbers_rows or analysis.independent_rows):
            raise InputError(
                f"Each group lists each value once, beside '{column}'. If that says how often the value occurred, set "
                f"`row_count: {column}`. If each row is one case, set `independent_rows: true`."
            )
        if has_one_row_each and (sd := _sd_column(table)) and sd != column:
            keys = private(f"`row_count: {column}` and `sd: {sd}`", "`row_count` and `sd`")
            raise InputError(f"Each group has one row. If '{outcome}' is a mean, give its size and spread: set {keys}.")
        if events is None or (events > totals).any():
            continue
        usual = np.bincount(group, totals) / sizes
        if has_one_row_each or (column in trials and usual.max() > UNEQUAL_TOTALS * usual.min() >= 20):
            other = "" if has_one_row_each else " To compare the numbers as they stand, set `kind: continuous`."
            raise InputError(
                f"'{outcome}' looks like a number of events out of '{column}'. Set `trials: {column}`; or, if that is "
                f"the time or size at risk, `kind: count` and `per: {column}`.{other}"
            )


def refuse_means(table: Table, analysis: Analysis) -> None:
    """With `row_count`, a mean would be read as that many identical observations."""
    if analysis.sd or not (analysis.row_count and analysis.outcome and table.is_numeric(analysis.outcome)):
        return
    values, _ = table.numbers_or_limits(analysis.outcome, "outcome")
    counts = table.numbers(analysis.row_count, "row_count")
    is_used = ~np.isnan(values) & (counts > 0)
    values, counts = values[is_used], counts[is_used]
    if not len(values) or np.median(counts) < FEWEST_BEHIND_A_MEAN or set(values) <= {0, 1}:
        return
    groups = len(np.unique(table.hashes(analysis.group, "group")[is_used])) if analysis.group else 1
    # In a table of frequencies the groups share their values, which lie on a grid.
    steps = np.diff(np.unique(values))
    is_off_grid = len(steps) > 1 and len(steps) + 1 == len(values) and np.ptp(steps) > np.median(steps)
    if len(values) == groups or (groups > 1 and is_off_grid and (values % 1).any()):
        fix = "Set `sd` to a column of their standard deviations (not standard errors), or give the observations."
        if sd := _sd_column(table):
            fix = private(f"If '{sd}' holds their standard deviation, set `sd: {sd}`.", fix)
        raise InputError(
            f"'{analysis.outcome}' looks like the mean of '{analysis.row_count}' observations, and a mean does not "
            f"show how much they vary. {fix} For a rate, give the events and `trials`."
        )


def _sd_column(table: Table) -> str | None:
    return next((column for column in table.columns if _SD_NAME.search(words_of(column))), None)


def _counts(table: Table, column: str) -> np.ndarray | None:
    """None unless the column holds whole numbers from 0 up, and more than a yes or no."""
    try:
        values = np.nan_to_num(table.numbers(column, "data"))
    except InputError:
        return None
    return values if (values % 1 == 0).all() and values.min(initial=0) == 0 and values.max(initial=0) > 1 else None
