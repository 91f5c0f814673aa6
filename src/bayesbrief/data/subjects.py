"""Rows that belong to one subject: averaged within a group, paired across groups or visits."""

import re

import numpy as np
import pandas as pd

from bayesbrief.config.analysis import Analysis, Visit
from bayesbrief.data.groups import match_label
from bayesbrief.data.reading import Table, normalise
from bayesbrief.data.rows import Rows
from bayesbrief.data.timeline import is_time_column, words_of
from bayesbrief.data.units import Units
from bayesbrief.errors import InputError

MOSTLY_PAIRED, FEW_STRAYS = 0.5, 0.1
OVERRULE = "If the rows really are unrelated, set `independent_rows: true`."
_VISIT_WORDS = re.compile(r"\b(visit|time|timepoint|occasion|pre|post|before|after|baseline|follow|followup|t0)\b")


def how_to_allow_for(units: Units, analysis: Analysis) -> str:
    return f"Set `subject: {units.column}`. {OVERRULE}"


def is_paired(rows: Rows, subject: str) -> bool:
    """Whether subjects appear in both groups by design. A few that do so by accident are dropped."""
    frame = rows.frame
    in_several = frame.groupby("subject", observed=True)["group"].transform("nunique") > 1
    crossing = frame.loc[in_several, "subject"].nunique()
    share = crossing / frame.groupby("group", observed=True)["subject"].nunique().min()
    if share <= FEW_STRAYS:
        rows.drop(in_several, f"the same {subject} is in more than one group")
        return False
    if frame["group"].nunique() > 2:
        raise InputError(f"The same '{subject}' appears in several groups, and pairs need exactly two. Use `where`.")
    if share < MOSTLY_PAIRED:
        raise InputError(
            f"{crossing} values of '{subject}' appear in both groups and most do not, so the data are neither paired "
            "nor independent. Give each subject its own identifier, or keep one kind with `where`."
        )
    return True


def keep_two_visits(rows: Rows, visit: Visit) -> list[str]:
    seen = list(rows.frame["visit"].unique())
    labels = [match_label(visit.before, seen, "visit.before"), match_label(visit.after, seen, "visit.after")]
    rows.drop(~rows.frame["visit"].isin(labels), "another visit")
    return labels


def drop_unpaired(rows: Rows, column: str, subject: str) -> None:
    keys = ["subject", "group"] if column == "visit" and "group" in rows.frame else ["subject"]
    rows.drop(rows.frame.groupby(keys, observed=True)[column].transform("nunique") < 2, f"{subject} has no pair")


def average_subjects(frame: pd.DataFrame) -> pd.DataFrame:
    """One row per subject in each group and visit. It takes the time of the subject's last row."""
    keys = [key for key in ("subject", "group", "visit") if key in frame]
    once = {role: how for role, how in {"row": "min", "order": "max", "segment": "first"}.items() if role in frame}
    measured = frame.columns.difference([*keys, *once, "weight"])
    weighted = frame.assign(**{name: frame[name] * frame["weight"] for name in measured})
    totals = weighted.groupby(keys, observed=True).agg(dict.fromkeys([*measured, "weight"], "sum") | once)
    totals[measured] = totals[measured].div(totals["weight"], axis=0)
    return totals.assign(weight=1.0).reset_index()


def pair_up(frame: pd.DataFrame, column: str, labels: list[str]) -> pd.DataFrame:
    """One row per subject, with the value under the first label as `before`."""
    earlier, later = (frame[frame[column] == label].drop(columns=column) for label in labels)
    keys = [key for key in ("subject", "group") if key in later]
    return later.merge(earlier[[*keys, "y"]].rename(columns={"y": "before"}), on=keys)


def refuse_pooled_visits(frame: pd.DataFrame, table: Table, analysis: Analysis) -> None:
    """Averaging a subject's before and after would halve a treatment's effect."""
    named = {table.find(name, "data") for name in analysis.columns if name not in (analysis.order_by, *analysis.where)}
    units = frame.groupby([key for key in ("subject", "group") if key in frame], observed=True).ngroup().to_numpy()
    for column in (column for column in table.columns if column not in named):
        values = table.labels(column, "data")[frame["row"].to_numpy()].remove_unused_categories()
        labels = list(values.categories)
        if len(labels) > 12 or np.mean(pd.Series(values).groupby(units).nunique() > 1) < 0.5:
            continue
        by_label = any(_VISIT_WORDS.search(normalise(words_of(label))) for label in labels)
        if by_label or (len(labels) == 2 and (_VISIT_WORDS.search(words_of(column)) or is_time_column(table, column))):
            raise InputError(
                f"Each '{analysis.subject}' has rows for several values of '{column}' ({', '.join(labels)}), which "
                f"look like before and after. Set `visit: {{column: {column}, before: ..., after: ...}}`, or keep one "
                "visit with `where`."
            )
