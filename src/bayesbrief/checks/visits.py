"""Averaging a subject's before and after would halve a treatment's effect."""

import re

import numpy as np
import pandas as pd

from bayesbrief.checks.thresholds import FALSE_ALARM_RATE
from bayesbrief.config.analysis import Analysis
from bayesbrief.data.timeline import words_of
from bayesbrief.errors import InputError, private
from bayesbrief.results.finding import Finding
from bayesbrief.sources.reading import Table

MOST_VISITS = 12
_VISIT_LABEL = re.compile(r"\b(visit|time|timepoint|occasion|pre|post|before|after|baseline|follow|followup|t0)\b")


def check_pooled_visits(frame: pd.DataFrame, table: Table, analysis: Analysis) -> list[Finding]:
    """A column's labels can say that they are visits; so can groups that move apart between its two values."""
    named = {table.find(name, "data") for name in analysis.columns if name not in (analysis.order_by, *analysis.where)}
    units = frame.groupby([key for key in ("subject", "group") if key in frame], observed=True).ngroup().to_numpy()
    for column in (column for column in table.columns if column not in named):
        values = table.labels(column, "data")[frame["row"].to_numpy()].remove_unused_categories()
        labels = list(values.categories)
        if len(labels) > MOST_VISITS or np.mean(pd.Series(values).groupby(units).nunique() > 1) < 0.5:
            continue
        found = f"Each '{analysis.subject}' has rows for several values of '{column}'"
        fix = f"Set `visit: {{column: {column}, before: ..., after: ...}}`, or keep one visit with `where`."
        is_two_dates = len(labels) == 2 and table.is_dates(column)
        if is_two_dates or any(_VISIT_LABEL.search(words_of(label)) for label in labels):
            raise InputError(f"{found}{private(f' ({", ".join(labels)})')}, which look like before and after. {fix}")
        if len(labels) == 2 and "group" in frame and _p_same_change(frame, units, values) < FALSE_ALARM_RATE:
            facts = {"subject": str(analysis.subject), "column": column}
            return [Finding(code="pooled_visits", effect="withhold", facts=facts, fixes=[{"ignore": "pooled_visits"}])]
    return []


def _p_same_change(frame: pd.DataFrame, units: np.ndarray, visit: pd.Categorical) -> float:
    from scipy import stats  # slow to import, and seldom needed

    means = frame.groupby([frame["group"], units, visit], observed=True)["y"].mean().unstack().dropna()
    changes = [each.to_numpy() for _, each in means.diff(axis=1).iloc[:, 1].groupby(level=0, observed=True)]
    if len(changes) < 2 or not np.ptp(np.concatenate(changes)):
        return 1.0
    return stats.kruskal(*changes).pvalue
