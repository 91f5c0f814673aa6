"""Averaging a subject's before and after would halve a treatment's effect."""

import re
from itertools import compress

import numpy as np
import pandas as pd

from bayesbrief.checks.thresholds import FALSE_ALARM_RATE
from bayesbrief.config.analysis import Analysis
from bayesbrief.data.timeline import words_of
from bayesbrief.results.finding import Finding
from bayesbrief.sources.reading import Table

MOST_VISITS = 12
MOSTLY = 0.5  # of the subjects
_VISIT_LABEL = re.compile(r"\b(visit|time ?(\d+|point)|occasion|pre|post|before|after|baseline|follow ?up|t ?0)\b")


def check_pooled_visits(frame: pd.DataFrame, table: Table, analysis: Analysis) -> list[Finding]:
    """Visits show in groups that move apart between them, or in labels that say so and that follow a schedule."""
    named = {table.find(name, "data") for name in analysis.columns if name not in (analysis.order_by, *analysis.where)}
    units = frame.groupby([key for key in ("subject", "group") if key in frame], observed=True).ngroup().to_numpy()
    rows = frame["row"].to_numpy()
    few_valued = (
        name for name in table.columns if name not in named and len({*table.cells[name].glance}) <= MOST_VISITS
    )
    visits = {name: each for name in few_valued if (each := _visits(table, name, rows, units)) is not None}
    for column, (visit, labels) in visits.items():
        names_visits = any(_VISIT_LABEL.search(words_of(label)) for label in labels)
        could_move_apart = "group" in frame and (len(labels) == 2 or names_visits)
        if not (could_move_apart or names_visits):
            continue
        counts = _by_visit(units, visit)
        level = FALSE_ALARM_RATE / len(visits)
        moves_apart = could_move_apart and _p_same_change(frame, units, visit, counts) < level
        if moves_apart or (names_visits and _follow_a_schedule(counts)):
            found = Finding(code="pooled_visits", effect="withhold", fixes=[{"ignore": "pooled_visits"}])
            facts = {"subject": str(analysis.subject), "column": column}
            return [found.changed(case="" if moves_apart else "labels", facts=facts)]
    return []


def _visits(table: Table, column: str, rows: np.ndarray, units: np.ndarray) -> tuple[np.ndarray, list[str]] | None:
    """Each row's code, -1 for none, and the labels. None unless they are few and vary within most subjects."""
    labels = table.labels(column, "data")
    codes = labels.codes[rows].astype(np.intp)
    is_used = np.bincount(codes + 1, minlength=len(labels.categories) + 1)[1:] > 0
    if not 2 <= is_used.sum() <= MOST_VISITS:
        return None
    visit = np.where(codes < 0, -1, np.cumsum(is_used)[codes] - 1)
    varies = np.count_nonzero(_by_visit(units, visit), axis=1) > 1
    return (visit, list(compress(labels.categories.tolist(), is_used))) if varies.mean() >= MOSTLY else None


def _by_visit(units: np.ndarray, visit: np.ndarray, values: np.ndarray | None = None) -> np.ndarray:
    """Subjects x visits: the number of rows, or the sum of `values`."""
    width = visit.max() + 2
    return np.bincount(units * width + visit + 1, values, (units.max() + 1) * width).reshape(-1, width)[:, 1:]


def _follow_a_schedule(counts: np.ndarray) -> bool:
    """Whether subjects have as many rows at each of their visits, which labels that fall by chance seldom give."""
    counts = counts[np.count_nonzero(counts, axis=1) > 1]
    is_even = ((counts == 0) | (counts == counts.max(axis=1, keepdims=True))).all(axis=1)
    return bool(is_even.mean() > MOSTLY)


def _p_same_change(frame: pd.DataFrame, units: np.ndarray, visit: np.ndarray, counts: np.ndarray) -> float:
    """From the first label to any other, allowing for their number."""
    means = _by_visit(units, visit, frame["y"].to_numpy()) / np.where(counts, counts, np.nan)
    group = np.empty(len(means), np.intp)
    group[units] = frame["group"].array.codes
    p_values = [_p_same_in_groups(change, group) for change in means.T[1:] - means[:, 0]]
    return len(p_values) * min(p_values)


def _p_same_in_groups(change: np.ndarray, group: np.ndarray) -> float:
    from scipy import stats  # slow to import, and seldom needed

    change, group = change[~np.isnan(change)], group[~np.isnan(change)]
    groups = [change[group == each] for each in np.unique(group)]
    return stats.kruskal(*groups).pvalue if len(groups) > 1 and np.ptp(change) > 0 else 1.0
