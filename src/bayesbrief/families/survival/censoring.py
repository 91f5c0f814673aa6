"""Signs that an outcome is a censored time, although no `status` is set."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from bayesbrief.config.analysis import Analysis
from bayesbrief.data.timeline import words_of
from bayesbrief.families.survival.status import FEWEST_AT_END, event_in_words, says_censored, status_labels, yes_among
from bayesbrief.sources.reading import Table

ROWS_JUDGED, ROWS_GLANCED_AT = 2000, 40
NEARBY = 20  # columns on either side of the outcome that are read whatever their names
MOST_VALUES, FEWEST_TIMES = 4, 4
LEAST_SHARE = 0.02  # of the rows; fewer censored times cannot sway an answer
FEWEST_BEFORE_END = 10  # distinct times; among fewer, the longest is just one more category
MOSTLY = 0.9

_TIME_NAME = re.compile(
    r"time|surv|durat|tenure|follow|lifet|lifes|longevity|spell"
    r"|\b(days|weeks|months|years|yrs|hours|cycles|dur|life|fu|os|pfs|dfs|rfs|efs|tte|t\d?|stop|exit|aval)\b"
    r"|\b(day|week|month)$"
)
_CENSORING_NAME = re.compile(r"\b([a-z]?cens|(un)?censor\w*|cnsr)\d?\b")
_STATUS_NAME = re.compile(
    r"^(\w{0,3} ?|vital |survival |patient |event )(status|stat)\d?$|^(delta|d\d?|observed)$"
    r"|\b(event|death|dead|died|deceased|alive|survived|fail|failed|failure|relapsed?|recur|recurrence|progression"
    r"|churn|churned|cancell?ed|attrition)\d?\b"
)


def likely_status(table: Table, analysis: Analysis) -> str | None:
    """The column that says which of the outcome's times are censored. Of several, the nearest."""
    outcome, names = table.find(str(analysis.outcome), "outcome"), table.columns
    is_time = _names_time(outcome)
    compared = {table.find(name, "data") for name in (analysis.group, analysis.predictor, analysis.row_count) if name}
    position = names.index(outcome)
    distance = {name: abs(index - position - 0.25) for index, name in enumerate(names)}
    others = sorted(set(names) - compared - {outcome}, key=distance.__getitem__)
    candidates = [name for name in others if _names_status(name) or (is_time and distance[name] <= NEARBY)]
    if not candidates or (not is_time and any(map(_names_time, others))):
        return None

    times = table.numbers(outcome, "outcome")
    rows = _spread(np.flatnonzero(~np.isnan(times)), ROWS_JUDGED)
    if len(np.unique(times[rows])) < FEWEST_TIMES or times[rows].min() < 0:
        return None
    for name in candidates:
        if len(set(table.cells[name].take(_spread(rows, ROWS_GLANCED_AT)).text().to_pylist())) > MOST_VALUES + 1:
            continue
        column = status_labels(replace(table, cells={name: table.cells[name]}).take(rows), name, "data")
        if _shows_censoring(column, name, times[rows], is_time):
            return name
    return None


def _shows_censoring(column: pd.Categorical, name: str, times: np.ndarray, is_time: bool) -> bool:
    values, counts = list(column.categories), column.value_counts()
    if not 2 <= len(values) <= MOST_VALUES or column.isna().mean() > 0.5:
        return False
    if (event := event_in_words(values) or yes_among(values)) and counts[event] > (1 - LEAST_SHARE) * counts.sum():
        return bool(_CENSORING_NAME.search(words_of(name))) and is_time  # "yes" may mean censored
    is_coded = bool(yes_among(values)) or set(values) <= {"0", "1", "2", "3"}
    if says_censored(values) or (is_coded and _CENSORING_NAME.search(words_of(name))):
        return True
    is_status = bool(event_in_words(values)) or (is_coded and _names_status(name))
    is_amount = len(values) > 2 and not is_coded and all(value.isdecimal() for value in values)
    marks_end = not is_amount and _marks_end_of_study(column, times)
    return sum([is_time, is_status, marks_end]) >= 2


def _marks_end_of_study(column: pd.Categorical, times: np.ndarray) -> bool:
    """Many rows stop at the longest time, and one value goes with stopping there."""
    at_end = times == times.max()
    if at_end.sum() < FEWEST_AT_END or len(np.unique(times)) < FEWEST_BEFORE_END:
        return False
    is_marked = column.codes == np.bincount(column.codes[at_end] + 1).argmax() - 1
    return bool(is_marked[at_end].mean() >= MOSTLY and at_end[is_marked].mean() >= MOSTLY)


def _names_time(column: str) -> bool:
    return bool(_TIME_NAME.search(words_of(column)))


def _names_status(column: str) -> bool:
    return any(pattern.search(words_of(column)) for pattern in (_STATUS_NAME, _CENSORING_NAME))


def _spread(rows: np.ndarray, most: int) -> np.ndarray:
    """At random, since even spacing could keep step with a pattern in the file."""
    return rows if len(rows) <= most else np.sort(np.random.default_rng(0).choice(rows, most, replace=False))
