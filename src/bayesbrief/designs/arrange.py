"""From a table to the sample of the design that the settings describe."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from bayesbrief.checks.visits import check_pooled_visits
from bayesbrief.config.analysis import Analysis
from bayesbrief.config.user_model import subtracted_group
from bayesbrief.data import subjects
from bayesbrief.data.alarm import Alarm
from bayesbrief.data.groups import baseline_first
from bayesbrief.data.observations import Covariate, Design, Observations
from bayesbrief.data.outcome import Outcome
from bayesbrief.data.rounding_noise import without_rounding_noise
from bayesbrief.data.rows import COVARIATE, FORMULA, Rows, gather_rows, split_trials
from bayesbrief.data.snapshots import keep_latest_totals
from bayesbrief.errors import InputError
from bayesbrief.sources.reading import Table


@dataclass(frozen=True)
class Arranged:
    sample: Observations
    frame: pd.DataFrame  # the rows used, before any are averaged or paired
    used: int
    dropped: Counter[str]
    segments: list[str]
    alarms: list[Alarm]


def arrange(
    table: Table, analysis: Analysis, outcome: Outcome, earlier_baseline: str | None, until: float | None = None
) -> Arranged:
    """`until` asks for running totals as they stood at that time."""
    rows = gather_rows(table, analysis, outcome)
    if analysis.cumulative:
        keep_latest_totals(rows, table, analysis, until)
    pairing, visits = _settle_pairs(rows, analysis)
    used, kind, alarms = len(rows.frame), outcome.kind, []
    whole = split_trials(rows.frame, table) if analysis.trials else rows.frame
    frame, adjusted = _with_indicators(whole, analysis.covariates)
    labels = [analysis.outcome or ""]
    if "group" in frame:
        stated = analysis.baseline or subtracted_group(analysis.difference, analysis.group)
        labels = baseline_first(list(frame["group"].unique()), stated, earlier_baseline)

    if analysis.subject and len(averaged := subjects.average_subjects(frame)) < frame["weight"].sum():
        subjects.refuse_flattened_predictor(frame, averaged, analysis.subject)
        if not analysis.visit:
            alarms += check_pooled_visits(frame, table, analysis)
        frame, kind = averaged, "continuous"
        note = f"Rows with the same {analysis.subject} are averaged first, so that each counts once."
        alarms.append(Alarm("averaged_by_subject", note, "note"))
    if pairing:
        frame = subjects.pair_up(frame, pairing, visits or labels)

    design: Design = "groups" if "group" in frame else "regression" if "x" in frame else "one_sample"
    if design == "one_sample" and "before" in frame:
        design, kind = "paired", "continuous" if kind == "count" else kind
        labels = visits or (labels if pairing else [str(analysis.before), *labels])
        frame = frame.assign(y=frame["y"] - frame["before"])
    elif "before" in frame:
        frame[COVARIATE] = np.log1p(frame.pop("before")) if kind == "count" else frame.pop("before")
        adjusted.append(Covariate(analysis.before or visits[0], "log" if kind == "count" else "line"))
    if kind == "continuous":
        before = frame["before"].to_numpy() if "before" in frame else None
        frame = frame.assign(y=without_rounding_noise(frame["y"].to_numpy(), before))
    sample = Observations(
        kind,
        design,
        tuple(labels),
        target=analysis.target or 0.0,
        adjusted=tuple(adjusted),
        frame=_formula_columns(frame, analysis),
        heavy_tails=(outcome.kind, kind) != ("binary", "continuous"),  # a rate is the average of the subjects' shares
        **_arrays(frame, labels if design == "groups" else None),
    )
    check_size(sample, analysis.group)
    segments = list(frame["segment"].cat.categories) if analysis.by else []
    return Arranged(sample, whole, used, rows.dropped, segments, alarms)


def check_size(sample: Observations, group_column: str | None = None) -> None:
    fewest = 1 if sample.kind == "binary" else 3 if sample.design == "regression" else 2
    for label, size in zip(sample.labels, sample.sizes, strict=False):
        if size < fewest:
            where = f"Group '{label}' has" if sample.design == "groups" else "There are"
            setting = f"`where: {{{group_column}: {{not: {label}}}}}`" if group_column else "`group_columns`"
            fix = f"Collect more, or leave the group out with {setting}" if sample.group_count > 2 else "Collect more"
            raise InputError(f"{where} too few usable rows ({size:g}); at least {fewest} are needed. {fix}.")
    if sample.x is not None and np.ptp(sample.x) == 0:
        raise InputError(f"The predictor is {sample.x[0]:g} in every row, so it can explain nothing.")


def _settle_pairs(rows: Rows, analysis: Analysis) -> tuple[str | None, list[str]]:
    """The role whose two values make a pair, if any, and for visits those values."""
    if not analysis.subject:
        return None, []
    crosses_groups = "group" in rows.frame and subjects.is_paired(rows, analysis)
    if crosses_groups and (analysis.visit or analysis.before or analysis.covariates):
        raise InputError(
            f"The same '{analysis.subject}' is in both groups, so the data are paired, and pairs cannot be adjusted. "
            "Remove `before`, `visit` and `covariates`, or give each subject its own identifier."
        )
    visits = subjects.keep_two_visits(rows, analysis.visit) if analysis.visit else []
    pairing = "visit" if visits else "group" if crosses_groups else None
    if pairing:
        subjects.drop_unpaired(rows, pairing, analysis.subject)
    return pairing, visits


def _with_indicators(frame: pd.DataFrame, names: list[str]) -> tuple[pd.DataFrame, list[Covariate]]:
    """The covariates as numbered numeric columns, in the order of the config."""
    adjusted, blocks = [], []
    for name in dict.fromkeys(names):
        column = frame[COVARIATE + name]
        if column.dtype != "category":
            blocks.append(column.to_frame())
            adjusted.append(Covariate(name, "line"))
            continue
        blocks.append(pd.get_dummies(column.cat.remove_unused_categories(), dtype=float))
        is_time = column.cat.categories.dtype.kind == "f"
        adjusted.append(Covariate(name, "periods" if is_time else "categories", blocks[-1].shape[1]))
    if not blocks:
        return frame.copy(deep=False), []
    numbered = pd.concat(blocks, axis=1, ignore_index=True).add_prefix(COVARIATE)
    return pd.concat([frame.drop(columns=[COVARIATE + name for name in names]), numbered], axis=1), adjusted


def _arrays(frame: pd.DataFrame, labels: list[str] | None) -> dict[str, Any]:
    arrays = {role: frame[role].to_numpy() for role in ("y", "weight", "row", "x", "before", "order") if role in frame}
    arrays["group"] = (
        frame["group"].cat.set_categories(labels).cat.codes.to_numpy() if labels else np.zeros(len(frame), "i1")
    )
    if "segment" in frame:
        arrays["segment"] = frame["segment"].cat.codes.to_numpy()
    if (covariates := frame.filter(like=COVARIATE)).size:
        arrays["covariates"] = covariates.to_numpy(float)
    return arrays


def _formula_columns(frame: pd.DataFrame, analysis: Analysis) -> pd.DataFrame | None:
    if not analysis.models:
        return None
    return frame.filter(like=FORMULA).rename(columns=lambda name: name.removeprefix(FORMULA))
