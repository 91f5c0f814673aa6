"""Rows that belong to one subject: combined within a group, paired across groups or visits."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
import pandas as pd

from bayesbrief.config.analysis import Analysis, Visit
from bayesbrief.data.groups import baseline_first, match_label
from bayesbrief.data.rows import EARLIER_EXPOSURE, EXPOSURE, MOST_COVARIATE_LEVELS, RESPONSE, Rows
from bayesbrief.errors import InputError

MOSTLY_PAIRED, FEW_STRAYS = 0.5, 0.1

type Combination = Literal["mean", "sum", "max"]


def refuse_flattened_predictor(frame: pd.DataFrame, averaged: pd.DataFrame, subject: str) -> None:
    if "x" in frame and np.ptp(averaged["x"]) < 1e-9 * np.ptp(frame["x"]):
        raise InputError(
            f"`subject` averages the rows of each '{subject}', which leaves them all with the same predictor. "
            f"Remove `subject`. {_compare_within(subject, len(averaged))}"
        )


def _two_at_a_time(analysis: Analysis, labels: Sequence[str]) -> str:
    pair = f"[{labels[0]}, {labels[1]}]"
    setting = f"group_columns: {pair}" if analysis.group_columns else f"where: {{{analysis.group}: {pair}}}"
    return f"compare two groups at a time, as with `{setting}`"


def _compare_within(column: str, count: int) -> str:
    if count > MOST_COVARIATE_LEVELS:
        return f"Give each '{column}' a level of its own, with `(1|{column})` in the formulas of `models`."
    return f"Set `categories: [{column}]` to compare each '{column}' with itself."


def is_paired(rows: Rows, analysis: Analysis) -> bool:
    """Whether subjects appear in both groups by design. A few that do so by accident are dropped."""
    frame, subject = rows.frame, analysis.subject
    in_several = frame.groupby("subject", observed=True)["group"].transform("nunique") > 1
    crossing = frame.loc[in_several, "subject"].nunique()
    share = crossing / frame.groupby("group", observed=True)["subject"].nunique().min()
    if share <= FEW_STRAYS:
        rows.drop(in_several, "several_groups", subject)
        return False
    if frame["group"].nunique() > 2:
        fix = _two_at_a_time(analysis, baseline_first(list(frame["group"].unique()), analysis.baseline, None))
        raise InputError(f"The same '{subject}' appears in several groups, and pairs need exactly two. So {fix}.")
    if share < MOSTLY_PAIRED:
        raise InputError(
            f"{crossing} values of '{subject}' appear in both groups and most do not, so the data are neither paired "
            "nor independent. Give each subject its own identifier, or keep one kind with `where`."
        )
    return True


def keep_two_visits(rows: Rows, visit: Visit) -> list[str]:
    seen = list(rows.frame["visit"].unique())
    labels = [match_label(visit.before, seen, "visit.before"), match_label(visit.after, seen, "visit.after")]
    rows.drop(~rows.frame["visit"].isin(labels), "other_visit")
    return labels


def drop_unpaired(rows: Rows, column: str, subject: str) -> None:
    keys = ["subject", "group"] if column == "visit" and "group" in rows.frame else ["subject"]
    rows.drop(rows.frame.groupby(keys, observed=True)[column].transform("nunique") < 2, "no_pair", subject)


def combination(analysis: Analysis) -> Combination:
    """With `per`, a subject's amounts add up, as does what they are measured against."""
    return "sum" if analysis.per else analysis.per_subject or "mean"


def combine_subjects(frame: pd.DataFrame, how: Combination) -> pd.DataFrame:
    """One row per subject in each group and visit. It takes the time of the subject's last row.

    `how` is for the outcome; the predictor and the covariates are always averaged.
    """
    keys = [key for key in ("subject", "group", "visit") if key in frame]
    outcome = [name for name in frame if name in ("y", "before") or name.startswith(RESPONSE)]
    picked = {role: pick for role, pick in {"row": "min", "order": "max", "segment": "first"}.items() if role in frame}
    if how == "max":
        picked |= dict.fromkeys(outcome, "max")
    summed = frame.columns.difference([*keys, *picked, "weight"], sort=False)
    weighted = frame.assign(**{name: frame[name] * frame["weight"] for name in summed})
    totals = weighted.groupby(keys, observed=True).agg(dict.fromkeys([*summed, "weight"], "sum") | picked)
    averaged = summed if how == "mean" else summed.difference(outcome, sort=False)
    totals[averaged] = totals[averaged].div(totals["weight"], axis=0)
    return totals.assign(weight=1.0).reset_index()


def pair_up(frame: pd.DataFrame, column: str, labels: list[str]) -> pd.DataFrame:
    """One row per subject, with the value under the first label as `before`."""
    earlier, later = (frame[frame[column] == label].drop(columns=column) for label in labels)
    keys = [key for key in ("subject", "group") if key in later]
    renamed = {"y": "before", RESPONSE + EXPOSURE: RESPONSE + EARLIER_EXPOSURE}
    return later.merge(earlier.filter([*keys, *renamed]).rename(columns=renamed), on=keys)
