"""The `where` settings as a choice of rows."""

from collections.abc import Mapping

import numpy as np

from bayesbrief.config.analysis import Condition
from bayesbrief.data.groups import match_label
from bayesbrief.data.reading import Table, normalise
from bayesbrief.errors import InputError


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
    labels = table.labels(column, "where")
    if must_occur:  # a misspelt value would quietly shrink the data
        values = [match_label(value, list(labels.categories), f"where.{column}") for value in values]
    wanted = set(map(_comparable, values))
    return np.asarray(labels.isin([label for label in labels.categories if _comparable(label) in wanted]))


def _comparable(label: str) -> str:
    """So that -999 also matches -999.0, while 01 and 1 stay apart."""
    text = normalise(label)
    whole, _, decimals = text.replace(",", ".").partition(".")
    return whole if decimals and not decimals.strip("0") else text


def _is_within(table: Table, column: str, condition: Condition) -> np.ndarray:
    is_dates = table.is_dates(table.find(column, "where"))
    values = table.dates(column, "where") if is_dates else table.numbers(column, "where")
    keep = np.ones(len(table), dtype=bool)
    for text, compare in ((condition.min, np.greater_equal), (condition.max, np.less_equal)):
        if text is None:
            continue
        try:
            limit = np.array(text, dtype="datetime64" if is_dates else float)
        except ValueError:
            form = "a date such as 2026-01-31" if is_dates else "a number"
            raise InputError(f"`where.{column}` has the limit '{text}', which should be {form}.") from None
        keep &= compare(values.astype(limit.dtype), limit)  # a limit given as a day takes in that whole day
    return keep
