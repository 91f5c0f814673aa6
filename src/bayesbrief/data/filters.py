"""The `where` settings as a choice of rows."""

import re
from collections.abc import Mapping

import numpy as np
import pandas as pd

from bayesbrief.config.analysis import Condition
from bayesbrief.errors import InputError, offer, private
from bayesbrief.sources.reading import Table, normalise
from bayesbrief.sources.reading.dates import to_span

DATE_FORM = "a date such as 2026-01-31"
ROUNDING_NOISE = 1e-15  # 0.1 + 0.2 is 0.3
# Not 01, which is a code, nor an identifier with more digits than a float holds.
_NUMBER = re.compile(r"[-+]?(?:(?:0|[1-9]\d{0,13})(?:\.\d+|,\d\d?)?|\.\d+)(?:e[-+]?\d\d?)?")


def filter_rows(table: Table, where: Mapping[str, Condition | list[str]]) -> np.ndarray:
    """The positions of the rows that meet every condition. Stops if totals or notes are among them."""
    kept = np.arange(len(table))
    for column, condition in where.items():
        if isinstance(condition, list):
            kept = kept[_is_among(table, column, condition, must_occur=True)[kept]]
            continue
        if condition.exclude:
            kept = kept[~_is_among(table, column, condition.exclude, must_occur=False)[kept]]
        if condition.min or condition.max:
            kept = kept[_is_within(table.take(kept), column, condition)]
    if where and not len(kept):
        raise InputError("`where` leaves no rows. Loosen it.")
    for suspect in table.suspects:
        if 0 < np.isin(suspect.rows, kept).sum() < len(kept):  # on their own, totals count nothing twice
            raise InputError(suspect.message)
    return kept


def _is_among(table: Table, column: str, values: list[str], must_occur: bool) -> np.ndarray:
    """`must_occur`, since a misspelt value to keep would quietly shrink the data."""
    found, labels = np.zeros(len(table), dtype=bool), []
    has_dates = table.is_dates(column, numbers_too=True)
    for value in values:
        span = to_span(value, table.options.day_first) if has_dates and _means_date(table, column, value) else None
        if span is None:
            labels.append(value)
            continue
        is_then = table.readable_dates(column, "where").astype(span.dtype) == span
        if must_occur and not is_then.any():
            raise InputError(f"`where.{column}` is {_shown(value)}, but no row has that date.")
        found |= is_then
    return found | _has_label(table, column, labels, must_occur) if labels else found


def _means_date(table: Table, column: str, value: str) -> bool:
    """Against a column of numbers, a number is just that."""
    return table.is_dates(column) or not re.fullmatch(r"[-+]?[\d.]+(e[-+]?\d+)?", value)


def _has_label(table: Table, column: str, values: list[str], must_occur: bool) -> np.ndarray:
    labels = table.spellings(column, "where")
    names = list(labels.categories)
    keys = pd.Index(map(normalise, names), dtype=object)
    numbers = _label_numbers(table, column, labels) if any(map(_NUMBER.fullmatch, values)) else np.nan
    is_wanted = np.zeros(len(names), dtype=bool)
    for value in values:
        is_same = (keys == normalise(value)) | _is_close(numbers, _as_number(value))
        if must_occur and not is_same.any():
            raise InputError(f"`where.{column}` is {_shown(value)}, which is not in the data. {offer(value, names)}")
        if not is_same.any() and re.match(r"\d+[-/.]\d", value) and table.is_dates(column):
            raise InputError(f"`where.{column}` has {_shown(value)}, which should be {DATE_FORM}.")
        is_wanted |= is_same
    return np.append(is_wanted, False)[labels.codes]


def _label_numbers(table: Table, column: str, labels: pd.Categorical) -> np.ndarray:
    """The number that each label spells, so that 0.3 finds 0.30. NaN for words, codes such as 01, and versions."""
    names = labels.categories
    try:
        numbers = np.full(len(names) + 1, np.nan)
        numbers[labels.codes] = table.numbers(column, "where")
        numbers = numbers[:-1]
    except InputError:  # some cells are words
        numbers = np.array([_as_number(name) for name in names], float)
    if names.isin([name.removesuffix("9") + "10" for name in names if name.endswith(".9")]).any():
        return np.full(len(names), np.nan)  # 1.10 after 1.9 is not 1.1
    return np.where(names.str.match(r"0\d"), np.nan, numbers)


def _as_number(text: str) -> float:
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else np.nan


def _is_close(numbers: np.ndarray | float, number: float) -> np.ndarray:
    return np.isclose(numbers, number, rtol=ROUNDING_NOISE, atol=0)


def _shown(value: str) -> str:
    """What `where` names is often a person or an identifier."""
    return private(f"'{value}'", "a value")


def _is_within(table: Table, column: str, condition: Condition) -> np.ndarray:
    has_dates = table.is_dates(table.find(column, "where"), numbers_too=True)
    keep = np.ones(len(table), dtype=bool)
    for text, compare in ((condition.min, np.greater_equal), (condition.max, np.less_equal)):
        if text is None:
            continue
        problem = f"`where.{column}` has {private(f"the limit '{text}'", 'a limit')}, which should be"
        if has_dates and _means_date(table, column, text):
            if (span := to_span(text, table.options.day_first)) is None:
                raise InputError(f"{problem} {DATE_FORM}.")
            keep &= compare(table.dates(column, "where").astype(span.dtype), span)  # a day takes in all its hours
            continue
        try:
            limit = float(text)
        except ValueError:
            raise InputError(f"{problem} a number.") from None
        numbers = table.numbers(column, "where")
        keep &= compare(numbers, limit) | _is_close(numbers, limit)
    return keep
