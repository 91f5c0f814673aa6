"""Averaging a subject's before and after would halve a treatment's effect."""

import re

import numpy as np
import pandas as pd

from bayesbrief.checks.thresholds import FALSE_ALARM_RATE
from bayesbrief.config.analysis import Analysis
from bayesbrief.data.timeline import words_of
from bayesbrief.results.finding import Finding
from bayesbrief.sources.reading import Table

MOST_VISITS = 12
MOSTLY_SCHEDULED = 0.5
_VISIT_LABEL = re.compile(r"\b(visit|time ?(\d+|point)|occasion|pre|post|before|after|baseline|follow ?up|t ?0)\b")


def check_pooled_visits(frame: pd.DataFrame, table: Table, analysis: Analysis) -> list[Finding]:
    """Visits show in groups that move apart between them, or in labels that say so and that follow a schedule."""
    named = {table.find(name, "data") for name in analysis.columns if name not in (analysis.order_by, *analysis.where)}
    units = frame.groupby([key for key in ("subject", "group") if key in frame], observed=True).ngroup().to_numpy()
    for column in (column for column in table.columns if column not in named):
        values = table.labels(column, "data")[frame["row"].to_numpy()].remove_unused_categories()
        labels = list(values.categories)
        if len(labels) > MOST_VISITS or np.mean(pd.Series(values).groupby(units).nunique() > 1) < 0.5:
            continue
        names_visits = any(_VISIT_LABEL.search(words_of(label)) for label in labels)
        could_move_apart = "group" in frame and (len(labels) == 2 or names_visits)
        moves_apart = could_move_apart and _p_same_change(frame, units, values) < FALSE_ALARM_RATE
        if moves_apart or (names_visits and _follow_a_schedule(units, values)):
            found = Finding(code="pooled_visits", effect="withhold", fixes=[{"ignore": "pooled_visits"}])
            facts = {"subject": str(analysis.subject), "column": column}
            return [found.changed(case="" if moves_apart else "labels", facts=facts)]
    return []


def _follow_a_schedule(units: np.ndarray, visit: pd.Categorical) -> bool:
    """Whether subjects have as many rows at each of their visits, which labels that fall by chance seldom give."""
    rows = pd.Series(units).groupby([units, visit], observed=True).size().groupby(level=0)
    is_even = (rows.min() == rows.max())[rows.size() > 1]
    return bool(is_even.mean() > MOSTLY_SCHEDULED)


def _p_same_change(frame: pd.DataFrame, units: np.ndarray, visit: pd.Categorical) -> float:
    """From the first label to any other, allowing for their number."""
    means = frame.groupby([frame["group"], units, visit], observed=True)["y"].mean().unstack()
    changes = means.iloc[:, 1:].sub(means.iloc[:, 0], axis=0)
    p_values = [_p_same_in_groups(each.dropna()) for _, each in changes.items()]
    return len(p_values) * min(p_values) if p_values else 1.0


def _p_same_in_groups(change: pd.Series) -> float:
    from scipy import stats  # slow to import, and seldom needed

    groups = [each.to_numpy() for _, each in change.groupby(level=0, observed=True)]
    return stats.kruskal(*groups).pvalue if len(groups) > 1 and change.nunique() > 1 else 1.0
