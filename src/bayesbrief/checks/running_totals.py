"""Notices tables of counts that hold the totals so far, which adding up would count many times over."""

from contextlib import suppress
from itertools import pairwise

import numpy as np
import pandas as pd

from bayesbrief.config.analysis import Analysis
from bayesbrief.data.snapshots import outcome_accumulates
from bayesbrief.data.timeline import read_order
from bayesbrief.errors import InputError
from bayesbrief.sources.reading import Table

TELLING_RISES = 4  # five separate counts are in rising order once in 120 times
RISES_PER_CORRECTION = 9
ADD_UP = "If they are separate counts to add up, set `read: {allow_overlap: true}`."


def refuse_running_totals(table: Table, analysis: Analysis) -> None:
    column = analysis.trials or analysis.row_count
    if not column or analysis.read.allow_overlap or analysis.cumulative:
        return
    if len(table.sources) > 1 and (totals := _running_totals(table, analysis, table.source_of_row)) is not None:
        first, last = (table.sources[table.source_of_row[row]].name for row in (0, -1))
        raise InputError(
            f"The counts in '{column}' grow from file to file, from {totals[0]:,.0f} in {first} to {totals[-1]:,.0f} "
            f"in {last}, as running totals do. If each file holds the totals so far, set `files: latest`. {ADD_UP}"
        )
    for name, order in _orders(table, analysis).items():
        if (totals := _running_totals(table, analysis, order)) is not None:
            fix = f"set `cumulative: true` and `order_by: {name}`"
            if name is None:
                fix = "add a column that dates or numbers them, and set it as `order_by` with `cumulative: true`"
            raise InputError(
                f"The counts in '{column}' keep growing, from {totals[0]:,.0f} to {totals[-1]:,.0f}, as running totals "
                f"do. If each row holds the totals so far, {fix}. {ADD_UP}"
            )


def _orders(table: Table, analysis: Analysis) -> dict[str | None, np.ndarray]:
    """What could order the totals: dates, numbers that the groups share, or else the rows' own order."""
    cells = _cells(table, analysis)
    used = {table.find(name, "data") for name in analysis.columns if name not in (analysis.order_by, *analysis.where)}
    orders: dict[str | None, np.ndarray] = {}
    for column in sorted(
        set(table.columns) - used, key=lambda name: (not table.is_dates(name), table.columns.index(name))
    ):
        with suppress(InputError):  # an untidy column that the analysis does not use
            if table.is_dates(column) or table.is_numeric(column):
                order = read_order(table, column, "data")
                is_shared = pd.Series(cells).groupby(order).nunique().median() == cells.max() + 1
                if table.is_dates(column) or (is_shared and (cells.any() or (np.diff(order) > 0).all())):
                    orders[column] = order
    if not (orders or analysis.predictor or analysis.subject or analysis.covariates or analysis.models):
        orders[None] = pd.Series(cells).groupby(cells).cumcount().to_numpy()
    return orders


def _cells(table: Table, analysis: Analysis) -> np.ndarray:
    names = ([analysis.group] if analysis.group else []) + (
        [] if outcome_accumulates(analysis) else analysis.outcome_columns
    )
    keys = pd.DataFrame({"": np.zeros(len(table))} | {name: table.hashes(name, "data") for name in names})
    return keys.groupby(list(keys)).ngroup().to_numpy()


def _running_totals(table: Table, analysis: Analysis, time: np.ndarray) -> np.ndarray | None:
    """The total at each time, if every count grows or stays from one time to the next."""
    counts = pd.DataFrame({"all": table.numbers(str(analysis.trials or analysis.row_count), "data")})
    totals = counts["all"].groupby(time).sum().to_numpy()
    steps = np.diff(totals)
    # Fewer rises tell only if they are as steady as a total's; a first day that began late gives one large rise.
    is_steady = len(steps) > 1 and totals[-1] >= 2 * totals[0] and steps.min() > steps.mean() / 2
    rises = np.count_nonzero(steps > 0)
    if (rises < TELLING_RISES and not is_steady) or np.count_nonzero(steps < 0) > rises / 2:
        return None
    if analysis.trials:
        counts["events"] = table.numbers(analysis.outcome_columns[0], "outcome")
    by_time = counts.groupby([time, _cells(table, analysis)]).sum()
    snapshots = [snapshot.droplevel(0) for _, snapshot in by_time.groupby(level=0)]
    falls = sum((later.sub(earlier, fill_value=0) < 0).any(axis=None) for earlier, later in pairwise(snapshots))
    return totals if falls * RISES_PER_CORRECTION <= rises else None
