"""Which unused columns say when a row entered the study."""

from contextlib import suppress
from functools import cached_property

import numpy as np
import pandas as pd

from bayesbrief.checks.balance import mix_varies
from bayesbrief.data.observations import Observations
from bayesbrief.data.timeline import as_seconds, holds_dates, is_time_column, read_order, to_periods
from bayesbrief.designs.least_squares import LeastSquares
from bayesbrief.errors import InputError
from bayesbrief.sources.reading import Table
from bayesbrief.sources.reading.column import glanced_rows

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


class TimeColumns:
    """`shown` hold dates or periods by their values. Only a name tells those in `named` from a score."""

    def __init__(self, sample: Observations, table: Table, unused: list[str], outcome: str | None) -> None:
        few = sample.thinned(ROWS_TRIED)
        self._few, self._table, self._outcome = few.take(np.lexsort([few.row, few.group])), table, outcome
        first_group = self._few.row[self._few.group == 0]
        self._glanced = first_group[glanced_rows(len(first_group))]
        dates, counters, self.named = [], [], []
        for column in unused if sample.has_groups else []:
            if is_calendar(table, column):
                dates.append(column)
            elif self._counts_periods(column):
                counters.append(column)
            elif is_time_column(table, column):
                self.named.append(column)
        self.shown = dates + counters

    def is_result(self, column: str) -> bool:
        """As the day of leaving is. It says nothing of when a row entered."""
        if column not in self._dates:
            return self._restates_outcome(read_order(self._table, column, "data")[self._few.row])
        times = self._dates[column]
        starts = (start for start in self._dates.values() if _comes_after(times, start))
        return self._restates_outcome(times) or any(
            self._restates_outcome(times - start) or _is_moved_by_group(times, start, self._few) for start in starts
        )

    def _restates_outcome(self, times: np.ndarray) -> bool:
        outcomes = [self._few.y]
        if self._outcome and self._table.is_numeric(self._outcome) and not self._few.splits_rows:
            outcomes.append(self._table.numbers_at(self._outcome, self._few.row))  # as recorded, which `y` need not be
        return any(_restates(times, values) for values in outcomes)

    @cached_property
    def _dates(self) -> dict[str, np.ndarray]:
        dates = {}
        for column in self._table.columns:
            with suppress(InputError):  # an untidy column that the analysis does not use
                if column != self._outcome and is_calendar(self._table, column):
                    dates[column] = as_seconds(self._table.dates(column, "data")[self._few.row])
        return dates

    def _counts_periods(self, column: str) -> bool:
        """Whole steps that run through the file and that the groups share."""
        if not self._table.is_numeric(column) or self._table.has_fractions(column):
            return False
        seen = [int(text) for text in self._table.cells[column].texts_at(self._glanced) if text.isdecimal()]
        if sorted(seen) not in (seen, seen[::-1]):
            return False
        order = self._table.numbers_at(column, self._few.row)
        is_known = ~np.isnan(order)
        order, group = order[is_known], self._few.group[is_known]
        steps = np.diff(order)[np.diff(group) == 0]
        if steps.min(initial=0) < 0 < steps.max(initial=0):
            return False
        by_group = [order[group == index] for index in range(self._few.group_count)]
        if (order % 1).any() or not all(map(len, by_group)):
            return False
        is_shared = max(each.min() for each in by_group) < min(each.max() for each in by_group)
        return is_shared and len(np.unique(order)) * LEAST_ROWS_EACH <= self._few.weight @ is_known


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
