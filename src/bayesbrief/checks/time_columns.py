"""Which unused columns say when a row entered the study, going by their values alone."""

from contextlib import suppress

import numpy as np

from bayesbrief.data.observations import Observations
from bayesbrief.data.timeline import read_order
from bayesbrief.designs.least_squares import LeastSquares
from bayesbrief.errors import InputError
from bayesbrief.sources.reading import Table

ROWS_TRIED = 5000
NEARLY_ALL = 0.95
LIFETIME = 10 * 365 * 86_400  # a date so long before another is a birth, not the start of a follow-up
DETERMINED = 0.02  # the share of a date's variance that the outcome leaves unexplained
LEAST_ROWS_EACH = 10


def time_columns(sample: Observations, table: Table, columns: list[str]) -> list[str]:
    """Dates that are not results, such as the day of leaving, and counters that rise through the file, as weeks do."""
    if not sample.has_groups:
        return []
    few = sample.thinned(ROWS_TRIED)
    few = few.take(np.argsort(few.row, kind="stable"))
    rows = table.take(few.row)
    dates, counters = {}, []
    for column in columns:
        with suppress(InputError):  # an untidy column that the analysis does not use
            if rows.is_dates(column):
                dates[column] = read_order(table, column, "data")[few.row]
            elif rows.is_numeric(column) and _counts_periods(rows.numbers(column, "data"), few):
                counters.append(column)
    starts = [column for column, days in dates.items() if not any(_follows(days, other) for other in dates.values())]
    return [column for column in starts if not _is_outcome_in_disguise(dates[column], few)] + counters


def _counts_periods(order: np.ndarray, sample: Observations) -> bool:
    """It rises through each group's rows, as when periods are appended, and the groups share its values."""
    if np.isnan(order).any() or (order % 1).any():
        return False
    by_group = [order[sample.group == index] for index in range(sample.group_count)]
    is_rising = all(len(each) and (np.diff(each) >= 0).all() and each[0] < each[-1] for each in by_group)
    is_repeated = len(np.unique(order)) * LEAST_ROWS_EACH <= sample.weight.sum()
    return is_rising and is_repeated and max(each[0] for each in by_group) < min(each[-1] for each in by_group)


def _follows(dates: np.ndarray, other: np.ndarray) -> bool:
    gaps = (dates - other)[~np.isnan(dates - other)]
    return bool(gaps.any() and np.mean(gaps >= 0) >= NEARLY_ALL and np.median(gaps) < LIFETIME)


def _is_outcome_in_disguise(dates: np.ndarray, sample: Observations) -> bool:
    known = sample.take(~np.isnan(dates))
    days = dates[~np.isnan(dates)]
    if len(np.unique(days)) < 3:
        return False
    residuals = LeastSquares.fit(days, known.y[:, None], known.weight, np.zeros(len(days), int)).residuals
    return bool(residuals.var() < DETERMINED * days.var())
