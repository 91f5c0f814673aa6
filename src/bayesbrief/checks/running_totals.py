"""Notices tables of counts that hold the totals so far, which adding up would count many times over."""

from contextlib import suppress

import numpy as np
import pandas as pd

from bayesbrief.checks.nesting import Series, log_bf_nested
from bayesbrief.checks.time_columns import is_calendar
from bayesbrief.config.analysis import Analysis
from bayesbrief.data.snapshots import outcome_accumulates
from bayesbrief.data.timeline import read_order
from bayesbrief.errors import InputError
from bayesbrief.sources.reading import Table

# By number of rises, the log Bayes factor that refuses. Separate counts seldom rise many times running.
TELLING_EVIDENCE = {1: 1.5, 2: 1.0, 3: 0.5, 10: -3.0}
RISES_PER_CORRECTION = 4
ADD_UP = "If they are separate counts to add up, set `read: {allow_overlap: true}`."


def refuse_running_totals(table: Table, analysis: Analysis) -> None:
    column = analysis.trials or analysis.row_count
    if not column or analysis.read.allow_overlap or analysis.independent_rows or analysis.cumulative:
        return
    if len(table.sources) > 1 and (totals := _running_totals(table, analysis, table.source_of_row)) is not None:
        first, last = (table.sources[table.source_of_row[row]].name for row in (0, -1))
        raise InputError(
            f"The counts in '{column}' grow from file to file, from {totals[0]:,.0f} in {first} to {totals[-1]:,.0f} "
            f"in {last}, as running totals do. If each file holds the totals so far, set `files: latest`. {ADD_UP}"
        )
    orders = _orders(table, analysis)
    for name, order in orders.items():
        if (totals := _running_totals(table, analysis, order, rivals=len(orders))) is not None:
            raise _refusal(column, totals, f"set `cumulative: true` and `order_by: {name}`")
    if orders or analysis.by or analysis.predictor or analysis.subject or analysis.covariates or analysis.models:
        return
    cells = _cells(table, analysis)
    position = pd.Series(cells).groupby(cells).cumcount().to_numpy()
    for order in (position, -position):
        if (totals := _running_totals(table, analysis, order, may_be_sorted=True)) is not None:
            fix = "add a column that dates or numbers them, and set it as `order_by` with `cumulative: true`"
            raise _refusal(column, totals, fix)


def _refusal(column: str, totals: np.ndarray, fix: str) -> InputError:
    return InputError(
        f"The counts in '{column}' keep growing, from {totals[0]:,.0f} to {totals[-1]:,.0f}, as running totals "
        f"do. If each row holds the totals so far, {fix}. {ADD_UP}"
    )


def _orders(table: Table, analysis: Analysis) -> dict[str, np.ndarray]:
    """What could order the totals: `order_by`, dates, or else numbers and numbered labels that the groups share."""
    cells = _cells(table, analysis)
    stated = [table.find(analysis.order_by, "order_by")] if analysis.order_by else []
    used = {table.find(name, "data") for name in analysis.columns if name not in analysis.where}
    strata = {table.find(name, "data") for name in (analysis.by, *analysis.covariates) if name}
    dates = [name for name in table.columns if (name not in used or name in strata) and is_calendar(table, name)]
    orders = {}
    for column in dict.fromkeys([*stated, *dates, *(name for name in table.columns if name not in used)]):
        with suppress(InputError):  # an untidy column that the analysis does not use
            is_time = column in (*stated, *dates)
            if is_time or _is_numbered(table, column):
                order = read_order(table, column, "order_by" if column in stated else "data")
                if len(np.unique(order[~np.isnan(order)])) > 1 and (is_time or _is_shared(order, cells)):
                    orders[column] = order
    return orders


def _is_numbered(table: Table, column: str) -> bool:
    return table.is_numeric(column) or bool(table.labels(column, "data").categories.str.contains(r"\d").all())


def _is_shared(order: np.ndarray, cells: np.ndarray) -> bool:
    """Whether most times have a row for each series. With one series, the numbers must run through the file."""
    if not cells.any():
        return bool((np.diff(order) > 0).all() or (np.diff(order) < 0).all())
    time, count = pd.factorize(order)[0], cells.max() + 1
    rows = np.bincount(time[time >= 0])
    pairs = np.unique((time * count + cells)[time >= 0])
    # Several rows at a time may be a breakdown, which then keeps its size. Two values could match in size by chance.
    is_regular = len(pairs) == rows.sum() or np.bincount(rows).max() > len(rows) / 2 > 1
    return bool(is_regular and np.median(np.bincount(pairs // count)) == count)


def _cells(table: Table, analysis: Analysis) -> np.ndarray:
    outcomes = [] if outcome_accumulates(analysis) else analysis.outcome_columns
    return _numbered_by(table, [analysis.group, *outcomes])


def _numbered_by(table: Table, names: list[str | None]) -> np.ndarray:
    keys = pd.DataFrame({"": np.zeros(len(table))} | {name: table.hashes(name, "data") for name in names if name})
    return keys.groupby(list(keys)).ngroup().to_numpy()


def _running_totals(
    table: Table, analysis: Analysis, time: np.ndarray, may_be_sorted: bool = False, rivals: int = 1
) -> np.ndarray | None:
    """The total at each time, if the counts grow and their rates are too alike for separate cases.

    Rows that may have been sorted by size earn nothing by rising. `rivals` is the number of orders tried.
    """
    counts = table.numbers(str(analysis.trials or analysis.row_count), "data")
    is_dated = ~np.isnan(time)
    totals = np.bincount(np.unique(time[is_dated], return_inverse=True)[1], np.nan_to_num(counts[is_dated]))
    rises = np.count_nonzero(np.diff(totals) > 0)
    if not rises or np.count_nonzero(np.diff(totals) < 0) > rises / 2:
        return None
    cells = _cells(table, analysis)

    def by_time(values: np.ndarray) -> np.ndarray:
        return pd.Series(values).groupby([time, cells]).sum().unstack(fill_value=0).to_numpy(float)

    sizes = growing = by_time(counts)
    if analysis.trials:
        series = Series.of_events(sizes, by_time(table.numbers(analysis.outcome_columns[0], "outcome")))
        growing = np.hstack([sizes, series.sums])
    elif analysis.sd:
        means, sds = table.numbers(analysis.outcome_columns[0], "outcome"), table.numbers(analysis.sd, "sd")
        pooled_sd = np.sqrt(np.nansum(counts * sds**2) / totals.sum()) or 1.0
        series = Series(sizes, by_time(counts * means / pooled_sd), np.ones(sizes.shape[1]))
    else:
        groups = pd.Series(_numbered_by(table, [analysis.group])).groupby([time, cells]).first()
        series = _as_binomials(sizes, groups.groupby(level=1).first().to_numpy())
    falls = np.count_nonzero((np.diff(growing, axis=0) < 0).any(axis=1))
    if falls * RISES_PER_CORRECTION > rises:
        return None
    credited = 1 if may_be_sorted else rises
    needed = min(evidence for least, evidence in TELLING_EVIDENCE.items() if credited >= least)
    evidence = log_bf_nested(series, are_groups=outcome_accumulates(analysis)) - np.log(rivals)
    return totals if evidence >= needed else None


def _as_binomials(frequencies: np.ndarray, group_of_cell: np.ndarray) -> Series:
    """A multinomial is a chain of binomials: each value's count, out of it and the values before it."""
    so_far = pd.DataFrame(frequencies.T).groupby(group_of_cell).cumsum().to_numpy().T
    is_free = pd.Series(group_of_cell).duplicated().to_numpy()
    return Series.of_events(so_far[:, is_free], frequencies[:, is_free])
