"""Which unused columns say when a row entered the study."""

from contextlib import suppress

import numpy as np
import pandas as pd

from bayesbrief.checks.balance import mix_varies
from bayesbrief.data.observations import Observations
from bayesbrief.data.timeline import holds_dates, is_time_column, read_order, to_periods
from bayesbrief.designs.least_squares import LeastSquares
from bayesbrief.errors import InputError
from bayesbrief.sources.reading import Table

ROWS_TRIED = 5000
NEARLY_ALL = 0.95
DETERMINED = 0.02  # the share of a date's variance, or of its order, that the outcome leaves unexplained
LEAST_ROWS_EACH = 10
LEAST_CODED_DATE = 10**7  # 20260301 and Unix times; a spreadsheet's 46082 could be anything
CLEAR_SLOPE = 3  # in standard errors


def is_calendar(table: Table, column: str) -> bool:
    """Dates, also when they are written as numbers."""
    if holds_dates(table, column):
        return True
    with suppress(InputError):
        return table.is_dates(column, numbers_too=True) and np.nanmin(table.numbers(column, "data")) >= LEAST_CODED_DATE
    return False


def time_columns(
    sample: Observations, table: Table, columns: list[str], outcome: str | None
) -> tuple[list[str], list[str]]:
    """Those of `columns` that hold dates or periods and are not results, as the day of leaving is.

    First those whose values show it, then those that only a name tells from a score.
    """
    if not sample.has_groups:
        return [], []
    few = sample.thinned(ROWS_TRIED)
    few = few.take(np.argsort(few.row, kind="stable"))
    rows = table.take(few.row)
    dates, periods, outcomes = {}, {}, [few.y]
    for column in table.columns:
        with suppress(InputError):  # an untidy column that the analysis does not use
            if column == outcome and rows.is_numeric(column) and not few.splits_rows:
                outcomes.append(rows.numbers(column, "data"))  # as recorded, which `y` need not be
            elif is_calendar(rows, column):
                moments = table.dates(column, "data")[few.row]
                dates[column] = np.where(np.isnat(moments), np.nan, moments.astype(float))
            elif column in columns and (is_time_column(rows, column) or _counts_periods(rows, column, few)):
                periods[column] = read_order(rows, column, "data")

    def is_result(times: np.ndarray, starts: list[np.ndarray]) -> bool:
        starts = [start for start in starts if _comes_after(times, start)]
        spans = [times, *(times - start for start in starts)]
        is_restated = any(_restates(span, values) for span in spans for values in outcomes)
        return is_restated or any(_is_moved_by_group(times, start, few) for start in starts)

    entries = [name for name in columns if name in dates and not is_result(dates[name], list(dates.values()))]
    named = [name for name, order in periods.items() if not is_result(order, [])]
    counters = [name for name in named if _counts_periods(rows, name, few)]
    return entries + counters, [name for name in named if name not in counters]


def _counts_periods(rows: Table, column: str, sample: Observations) -> bool:
    """Whole steps that run through the file and that the groups share."""
    if not rows.is_numeric(column):
        return False
    order = rows.numbers(column, "data")
    order, known = order[~np.isnan(order)], sample.take(~np.isnan(order))
    by_group = [order[known.group == index] for index in range(sample.group_count)]
    if (order % 1).any() or not all(map(len, by_group)):
        return False
    is_shared = max(each.min() for each in by_group) < min(each.max() for each in by_group)
    is_repeated = len(np.unique(order)) * LEAST_ROWS_EACH <= known.weight.sum()
    is_in_order = any(all((sign * np.diff(each) >= 0).all() for each in by_group) for sign in (1, -1))
    return is_shared and is_repeated and is_in_order


def _comes_after(dates: np.ndarray, start: np.ndarray) -> bool:
    gaps = (dates - start)[~np.isnan(dates - start)]
    return bool(gaps.any() and np.mean(gaps >= 0) >= NEARLY_ALL)


def _restates(times: np.ndarray, outcome: np.ndarray) -> bool:
    """The outcome fixes the times, or the times tell the events from the rest, or only the events have one."""
    is_known = ~np.isnan(times + outcome)
    times, outcome = times[is_known], outcome[is_known]
    values = np.unique(outcome)
    if (count := len(np.unique(times))) < 3:  # two periods are the outcome only if they match it exactly
        return count == len(values) == len(np.unique(np.column_stack([times, outcome]), axis=0)) == 2
    if len(values) == 1:
        return True
    if len(values) > 2:
        return bool(1 - np.corrcoef(times, outcome)[0, 1] ** 2 < DETERMINED)
    is_event = outcome == values[1]
    mean_rank = pd.Series(times).rank().to_numpy()[is_event].mean()
    area_under_curve = (mean_rank - (is_event.sum() + 1) / 2) / np.sum(~is_event)
    return bool(min(area_under_curve, 1 - area_under_curve) < DETERMINED)


def _is_moved_by_group(dates: np.ndarray, start: np.ndarray, sample: Observations) -> bool:
    """The groups started alike, and the dates keep step with the start, so what differs is the wait between them.

    A date of entry does not keep step with an earlier sign-up or birth.
    """
    is_known = ~np.isnan(dates - start)
    known, dates, start = sample.take(is_known), dates[is_known], start[is_known]
    fit = LeastSquares.fit(dates, start[:, None], known.weight, known.group)
    keeps_step = fit.slopes[0] > max(0.5, CLEAR_SLOPE * fit.errors[0])
    return bool(keeps_step) and not mix_varies(known, to_periods(start))
