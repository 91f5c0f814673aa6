"""The `where` settings as a choice of rows."""

import re
from collections.abc import Mapping

import numpy as np

from bayesbrief.config.analysis import Condition
from bayesbrief.data.groups import match_label
from bayesbrief.data.reading import Table, normalise
from bayesbrief.data.reading.dates import to_span
from bayesbrief.errors import InputError

DATE_FORM = "a date such as 2026-01-31"


def filter_rows(table: Table, where: Mapping[str, Condition | list[str]]) -> np.ndarray:
    """The positions of the rows that meet every condition."""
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
            raise InputError(f"`where.{column}` is '{value}', but no row has that date.")
        found |= is_then
    return found | _has_label(table, column, labels, must_occur) if labels else found


def _means_date(table: Table, column: str, value: str) -> bool:
    """Against a column of numbers, a number is just that."""
    return table.is_dates(column) or not re.fullmatch(r"[-+]?[\d.]+(e[-+]?\d+)?", value)


def _has_label(table: Table, column: str, values: list[str], must_occur: bool) -> np.ndarray:
    labels = table.labels(column, "where")
    for value in values:
        if must_occur:
            match_label(value, list(labels.categories), f"where.{column}")
        elif table.is_dates(column) and re.match(r"\d+[-/.]\d", value) and value not in labels.categories:
            raise InputError(f"`where.{column}` has '{value}', which should be {DATE_FORM}.")
    wanted = set(map(_comparable, values))
    return np.asarray(labels.isin([label for label in labels.categories if _comparable(label) in wanted]))


def _comparable(label: str) -> str:
    """So that -999 also matches -999.0, while 01 and 1 stay apart."""
    text = normalise(label)
    whole, _, decimals = text.replace(",", ".").partition(".")
    return whole if decimals and not decimals.strip("0") else text


def _is_within(table: Table, column: str, condition: Condition) -> np.ndarray:
    has_dates = table.is_dates(table.find(column, "where"), numbers_too=True)
    keep = np.ones(len(table), dtype=bool)
    for text, compare in ((condition.min, np.greater_equal), (condition.max, np.less_equal)):
        if text is None:
            continue
        problem = f"`where.{column}` has the limit '{text}', which should be"
        if has_dates and _means_date(table, column, text):
            if (span := to_span(text, table.options.day_first)) is None:
                raise InputError(f"{problem} {DATE_FORM}.")
            keep &= compare(table.dates(column, "where").astype(span.dtype), span)  # a day takes in all its hours
            continue
        try:
            limit = float(text)
        except ValueError:
            raise InputError(f"{problem} a number.") from None
        keep &= compare(table.numbers(column, "where"), limit)
    return keep
