"""The day that the data run to."""

import re
from dataclasses import dataclass

import numpy as np

from bayesbrief.config.analysis import Analysis
from bayesbrief.data.timeline import holds_dates, is_time_column, words_of
from bayesbrief.errors import InputError
from bayesbrief.sources.reading import Table

MOST_MISTYPED = 0.05  # a column with more future dates than this holds plans
LONGEST_PAUSE = 7  # in usual gaps between dates; a longer one is a halt or a mistyped date
_PLAIN_NAME = re.compile(r"date|day|time|date ?time|time ?stamp")
_PLAN_NAME = re.compile(r"\b(due|renew\w*|expir\w*|next|deadline|planned|scheduled|expected|until)\b")


@dataclass(frozen=True)
class Recency:
    last_date: str | None = None
    problem: str | None = None  # why a column of dates could not be read
    days_covered: float | None = None  # how long the rows took to come in


def find_recency(table: Table, analysis: Analysis) -> Recency:
    """From `order_by`; else from a column called just `date` or the like; else from whichever dates run latest."""
    stated = [analysis.order_by] if analysis.order_by and holds_dates(table, analysis.order_by, True) else []
    outcomes = {table.find(name, "outcome") for name in analysis.outcome_columns}
    dated = [name for name in table.columns if name not in outcomes and _could_date_rows(table, name)]
    plain = [name for name in dated if _PLAIN_NAME.fullmatch(words_of(name))]
    for columns in (stated, plain, dated):
        try:
            days = {day: name for name in columns if (day := _last_day(table.readable_dates(name, "data")))}
        except InputError as error:  # no reason to stop an analysis that does not use the column
            return Recency(problem=error.marked)
        if days:
            return Recency(max(days), days_covered=_days_covered(table.readable_dates(days[max(days)], "data")))
    return Recency()


def _could_date_rows(table: Table, column: str) -> bool:
    return holds_dates(table, column) and is_time_column(table, column) and not _PLAN_NAME.search(words_of(column))


def _days_covered(dates: np.ndarray) -> float | None:
    """The last date stands for a period as long as the others do: four weekly dates cover 28 days."""
    gaps = np.diff(np.unique(dates[~np.isnat(dates)].astype("datetime64[D]"))).astype(float)
    if not len(gaps):
        return None
    usual = np.median(gaps)
    return float(gaps.clip(max=LONGEST_PAUSE * usual).sum() + usual)


def _last_day(dates: np.ndarray) -> str | None:
    ahead = np.datetime64("today") + np.timedelta64(2, "D")  # it may be tomorrow where the data come from
    past, future = dates[dates < ahead], np.count_nonzero(dates >= ahead)
    if not len(past) or future > MOST_MISTYPED * (len(past) + future):
        return None
    return str(past.max().astype("datetime64[D]"))
