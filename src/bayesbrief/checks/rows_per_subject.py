"""Data in which the way that a subject's rows are combined decides which group is ahead."""

import numpy as np
import pandas as pd
from scipy import special

from bayesbrief.checks.thresholds import FALSE_ALARM_RATE
from bayesbrief.config.analysis import ROWS, Analysis, percentile_of
from bayesbrief.designs.arrange import Arranged
from bayesbrief.results.finding import Finding, Setting

NOISE = 1e-9  # of the values compared


def check_rows_per_subject(arranged: Arranged, analysis: Analysis) -> list[Finding]:
    is_settled = analysis.per_subject or analysis.per or analysis.trials or percentile_of(analysis.focus)
    if is_settled or arranged.adjusts_for_before or not arranged.sample.has_groups:
        return []
    subjects = _every_way(arranged.frame)
    groups = subjects.groupby(level="group", observed=True)
    means, sizes = groups.mean(), groups.size()
    variances = groups.var().div(sizes, axis=0)
    baseline, *others = arranged.sample.labels
    for label in others:
        gaps = means.loc[label] - means.loc[baseline]
        errors = np.sqrt(variances.loc[label] + variances.loc[baseline]).clip(NOISE * means.abs().max(axis=None))
        p = 2 * special.stdtr(sizes[[baseline, label]].min() - 1, -np.abs(gaps) / errors)
        is_clear = p < FALSE_ALARM_RATE / len(others)
        ways = gaps[["mean", "sum", "max", "per_row"]]
        if is_clear["rows"] and ways.min() < 0 < ways.max():
            return [_finding("unequal_rows", analysis)]
        # With as many rows in each group, those who have many can still respond unlike those who have few.
        if is_clear["mean_less_per_row"] and gaps["mean"] * gaps["per_row"] < 0:
            return [_finding("unequal_weight", analysis)]
    return []


def _every_way(rows: pd.DataFrame) -> pd.DataFrame:
    """A row per subject. `per_row` holds delta-method values, whose mean is the group's average row."""
    subjects = (
        rows.assign(total=rows["y"] * rows["weight"])
        .groupby(["group", "subject"], observed=True)
        .agg(rows=("weight", "sum"), sum=("total", "sum"), max=("y", "max"))
    )
    usual = subjects.groupby(level="group", observed=True).transform("mean")
    ratio = usual["sum"] / usual["rows"]
    subjects["mean"] = subjects["sum"] / subjects["rows"]
    subjects["per_row"] = ratio + (subjects["sum"] - ratio * subjects["rows"]) / usual["rows"]
    return subjects.assign(mean_less_per_row=subjects["mean"] - subjects["per_row"])


def _finding(case: str, analysis: Analysis) -> Finding:
    fixes: list[Setting] = [{"per_subject": "sum"}, {"per_subject": "mean"}]
    if analysis.group_columns:  # which `per` cannot be combined with
        case = "in_columns"
    else:
        fixes.insert(0 if case == "unequal_weight" else 2, {"per": ROWS})
    facts = {"subject": str(analysis.subject)}
    return Finding(code="rows_per_subject", effect="withhold", case=case, facts=facts, fixes=fixes)
