"""Columns that say when a row was recorded."""

import re
from functools import lru_cache

import numpy as np
import pandas as pd

from bayesbrief.errors import InputError, private
from bayesbrief.sources.locate import natural_order
from bayesbrief.sources.reading import Table
from bayesbrief.sources.reading.dates import MONTHS, WEEKDAYS
from bayesbrief.sources.reading.limits import MOST_COLUMNS

PERIODS = 8
_TIME_NAME = re.compile(
    r"(\w+ )?(date|day|week|month|quarter|year|period|wave|phase|batch|cohort|timestamp)( (no|nr|num\w*|id))?"
)
_MOMENT_NAME = re.compile(r"(.* )?(date|day|time|datetime|timestamp|ts|epoch|at|on)( (utc|key|ms|s))?|date .*")
_NUMBERING_NAME = re.compile(r"(.* )?(id|no|nr|num|number|index|row|seq|sequence|serial)")


@lru_cache(maxsize=MOST_COLUMNS)
def words_of(column: str) -> str:
    """`userId`, `user_id` and `User ID` all give 'user id'."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", column))).casefold()


def is_time_column(table: Table, column: str) -> bool:
    words = words_of(column)
    if re.search(r"\b(birth|born|dob|per)\b", words):
        return False
    return bool(_TIME_NAME.fullmatch(words)) or holds_dates(table, column)


def holds_dates(table: Table, column: str, orders_rows: bool = False) -> bool:
    """Numbers such as 20260301 are dates if the column's name says so, or if it is `order_by` and no serial number."""
    words = words_of(column)
    is_likely = bool(_MOMENT_NAME.fullmatch(words)) or (orders_rows and not _NUMBERING_NAME.fullmatch(words))
    return table.is_dates(column, numbers_too=is_likely)


def read_order(table: Table, column: str, key: str) -> np.ndarray:
    """Numbers that rise with time (seconds since 1970 for dates); NaN where missing."""
    if holds_dates(table, table.find(column, key), orders_rows=key == "order_by"):
        return as_seconds(table.dates(column, key))
    if table.is_numeric(table.find(column, key)):
        return table.numbers(column, key)
    labels = table.labels(column, key)
    for calendar in (MONTHS, WEEKDAYS):
        if all(words_of(label) in calendar for label in labels.categories):
            return _calendar_order(labels, calendar)
    if key == "order_by" and all(MONTHS.keys() & words_of(label).split() for label in labels.categories):
        example = private(f", such as '{labels.categories[0]}',")
        raise InputError(
            f"`order_by` is '{column}', whose values{example} are not whole dates. "
            "Write them like 2026-01-31 or 2026-01."
        )
    ranks = {label: rank for rank, label in enumerate(sorted(labels.categories, key=natural_order))}
    return np.append([ranks[label] for label in labels.categories], np.nan)[labels.codes]


def _calendar_order(labels: pd.Categorical, calendar: dict[str, int]) -> np.ndarray:
    """Names of months or weekdays. They have no year, and November to February is as likely as January to April."""
    length = max(calendar.values())
    numbers = np.append([calendar[words_of(label)] for label in labels.categories], np.nan)[labels.codes]
    seen = pd.unique(numbers[~np.isnan(numbers)])
    starts = [number for number in seen if (number - 2) % length + 1 not in seen]
    if len(starts) == 1:  # one unbroken run
        return (numbers - starts[0]) % length
    rows_are_in_order = len(seen) > 2 and (np.diff((seen - seen[0]) % length) > 0).all()
    return (numbers - seen[0]) % length if rows_are_in_order else numbers


def to_periods(order: np.ndarray) -> np.ndarray:
    """Period numbers from 0: the distinct times if there are few, else spans with equally many rows."""
    known = np.sort(order[~np.isnan(order)])
    ends = known[np.diff(known, prepend=-np.inf) > 0]
    if len(ends) > 3 * PERIODS:
        ends = np.unique(known[np.arange(1, PERIODS + 1) * (len(known) - 1) // PERIODS])
    return np.where(np.isnan(order), np.nan, np.searchsorted(ends, order))


def as_seconds(dates: np.ndarray) -> np.ndarray:
    return np.where(np.isnat(dates), np.nan, dates.astype(np.int64))


def as_day(seconds: float) -> str:
    return str(np.datetime64(int(seconds), "s").astype("datetime64[D]"))
