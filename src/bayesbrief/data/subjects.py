"""Rows that belong to one subject: combined within a group, paired across groups or visits."""

from typing import Literal

import numpy as np
import pandas as pd

from bayesbrief.config.analysis import ROWS, Analysis, Visit
from bayesbrief.data.groups import match_label
from bayesbrief.data.outcome import Outcome
from bayesbrief.data.rows import CLUSTER, EARLIER_EXPOSURE, EXPOSURE, RESPONSE, Rows, adjusted_for
from bayesbrief.errors import InputError

MOSTLY_PAIRED, FEW_STRAYS = 0.5, 0.1

type Combination = Literal["mean", "sum", "max"]
type SubjectUse = Literal["averaged", "paired", "clustered"]


def use_of_subjects(rows: Rows, analysis: Analysis, outcome: Outcome) -> SubjectUse:
    """A few subjects that are in several groups by accident are dropped."""
    frame = rows.frame
    if not analysis.subject:
        return "averaged"
    by_subject, is_paired = frame.groupby("subject", observed=True), False
    if "group" in frame:
        in_several = by_subject["group"].transform("nunique") > 1
        fewest = frame.groupby("group", observed=True)["subject"].nunique().min()
        share = frame.loc[in_several, "subject"].nunique() / fewest
        is_paired = share > FEW_STRAYS
        is_adjusted = analysis.visit or analysis.before or adjusted_for(analysis) or analysis.predictor
        is_plain = frame["group"].nunique() == 2 and share >= MOSTLY_PAIRED and not (is_adjusted or analysis.trials)
        if not is_paired:
            rows.drop(in_several, "several_groups", analysis.subject)
        elif not (is_plain and outcome.can_pair):
            return "clustered"
    must_combine = analysis.visit or analysis.per_subject or analysis.per == ROWS
    varying = ((by_subject[role].nunique() > 1).mean() for role in ("x", "segment") if role in frame)
    if not outcome.can_combine or (not must_combine and max(varying, default=0) > MOSTLY_PAIRED):
        return "clustered"
    return "paired" if is_paired else "averaged"


def refuse_flattened_predictor(frame: pd.DataFrame, combined: pd.DataFrame, subject: str) -> None:
    if "x" in frame and np.ptp(combined["x"]) < 1e-9 * np.ptp(frame["x"]):
        raise InputError(
            f"Combining the rows of each '{subject}' leaves them all with the same predictor. "
            f"Set `cluster: {subject}` in place of `subject`."
        )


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
    keys = [key for key in ("subject", "group", "visit", *frame.filter(like=CLUSTER)) if key in frame]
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
    if not later.duplicated(keys).any() and not earlier.duplicated(keys).any():
        earlier = earlier.drop(columns=earlier.filter(like=CLUSTER).columns)
    keys += list(earlier.filter(like=CLUSTER))  # each cluster may number its subjects from 1
    renamed = {"y": "before", RESPONSE + EXPOSURE: RESPONSE + EARLIER_EXPOSURE}
    return later.merge(earlier.filter([*keys, *renamed]).rename(columns=renamed), on=keys)
