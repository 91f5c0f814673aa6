"""From a table to the sample of the design that the settings describe."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from bayesbrief.config.analysis import ROWS, Analysis
from bayesbrief.config.user_model import subtracted_group
from bayesbrief.data import clusters, subjects
from bayesbrief.data.groups import baseline_first
from bayesbrief.data.observations import Covariate, Observations
from bayesbrief.data.outcome import Outcome
from bayesbrief.data.rows import (
    COVARIATE,
    FORMULA,
    RESPONSE,
    Drop,
    Rows,
    adjusted_for,
    gather_rows,
    split_trials,
)
from bayesbrief.data.snapshots import keep_latest_totals
from bayesbrief.designs import Groups, OneSample, Pairs, Regression, Slopes
from bayesbrief.designs.design import Design
from bayesbrief.sources.reading import Table


@dataclass(frozen=True)
class Arranged:
    sample: Observations
    design: Design
    frame: pd.DataFrame  # the rows used, before any are averaged or paired
    used: int
    dropped: Counter[Drop]
    segments: list[str]
    combined_by: subjects.Combination | None  # None where no subject has several rows
    adjusts_for_before: bool  # the last covariate is the outcome's earlier value
    repeating: str | None  # the clusters whose rows all had one outcome, and so became one row each

    @property
    def is_average_of_clusters(self) -> bool:
        """A target or a change is about the average cluster, which a link's linear predictor does not give."""
        return self.sample.clusters is not None and not self.design.has_free_level

    @property
    def is_averaged(self) -> bool:
        """Whether each subject's rows became one, by whichever rule."""
        return self.combined_by is not None


def arrange(
    table: Table, analysis: Analysis, outcome: Outcome, earlier_baseline: str | None, until: float | None = None
) -> Arranged:
    """`until` asks for running totals as they stood at that time."""
    rows = gather_rows(table, analysis, outcome)
    if analysis.cumulative:
        keep_latest_totals(rows, table, analysis, until)
    use = subjects.use_of_subjects(rows, analysis, outcome)
    pairing, visits = _settle_pairs(rows, analysis, use)
    whole = split_trials(rows.frame, table) if analysis.trials else rows.frame
    frame, adjusted = _with_indicators(whole, adjusted_for(analysis))
    labels = [analysis.outcome or ""]
    if "group" in frame:
        stated = analysis.baseline or subtracted_group(analysis.difference, analysis.group)
        labels = baseline_first(list(frame["group"].unique()), stated, earlier_baseline)
    how, combined_by = subjects.combination(analysis), None
    combines = use != "clustered" or analysis.per_subject or analysis.per == ROWS or visits
    if analysis.subject and combines and len(combined := subjects.combine_subjects(frame, how)) < frame["weight"].sum():
        subjects.refuse_flattened_predictor(frame, combined, analysis.subject)
        frame, combined_by = combined, how
    if pairing:
        frame = subjects.pair_up(frame, pairing, visits or labels)
    design = _design_of(frame, analysis)
    adjusts_for_before = "before" in frame and not isinstance(design, Pairs)
    if adjusts_for_before:
        frame[COVARIATE] = frame.pop("before")
        adjusted.append(Covariate(analysis.before or visits[0], "line"))
    elif isinstance(design, Pairs):
        labels = visits or (labels if pairing else [str(analysis.before), *labels])
        frame = frame.assign(y=frame["y"] - frame["before"])
    factors = clusters.factors_of(frame, analysis, use == "clustered")
    if repeating := clusters.unit_of_outcome(frame, factors):
        reduced = clusters.one_row_each(frame, factors[repeating])
    else:
        reduced = clusters.without_restated(frame, factors)
    if reduced is not frame:
        frame, factors = reduced, clusters.factors_of(reduced, analysis, use == "clustered")
    has_groups = isinstance(design, Groups | Slopes)
    arrays = _arrays(frame, labels if has_groups else None)
    if factors:
        arrays |= {"clusters": np.column_stack(list(factors.values())), "arm": arrays["group"]}
    sample = Observations(
        tuple(labels),
        clustered_by=tuple(factors),
        adjusted=tuple(adjusted),
        frame=_formula_columns(frame, analysis),
        response={name.removeprefix(RESPONSE): frame[name].to_numpy() for name in frame if name.startswith(RESPONSE)},
        levels=outcome.levels,
        has_groups=has_groups,
        splits_rows=bool(analysis.trials) and not (combined_by or repeating),
        **arrays,
    )
    segments = list(frame["segment"].cat.categories) if analysis.by else []
    used = len(rows.frame)
    return Arranged(sample, design, whole, used, rows.dropped, segments, combined_by, adjusts_for_before, repeating)


def _design_of(frame: pd.DataFrame, analysis: Analysis) -> Design:
    if "group" in frame:
        return Slopes() if "x" in frame else Groups()
    if "x" in frame:
        return Regression()
    return Pairs() if "before" in frame else OneSample(analysis.target or 0.0)


def _settle_pairs(rows: Rows, analysis: Analysis, use: subjects.SubjectUse) -> tuple[str | None, list[str]]:
    """The role whose two values make a pair, if any, and for visits those values."""
    if not analysis.subject:
        return None, []
    visits = subjects.keep_two_visits(rows, analysis.visit) if analysis.visit else []
    pairing = "visit" if visits else "group" if use == "paired" else None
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
