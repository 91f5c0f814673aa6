"""The columns that an analysis names, as one frame of complete rows. Every row left out is counted."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd

from bayesbrief.config.analysis import Analysis
from bayesbrief.data.groups import check_group_count
from bayesbrief.data.outcome import Outcome, whole_numbers
from bayesbrief.data.timeline import read_order, to_periods
from bayesbrief.errors import InputError
from bayesbrief.results.data import DropCause
from bayesbrief.sources.reading import Table, is_missing_spelling

MOST_COVARIATE_LEVELS = 50
LONGEST_MISSING_SPELLING = 8
FEW_WITHOUT_CLUSTER = 0.02  # more such rows, each taken as a cluster, would pass for independent evidence
# Prefixes that keep users' names apart from the roles' names.
COVARIATE, FORMULA, RESPONSE, CLUSTER = "covariate:", "formula:", "response:", "cluster:"
EARLIER_EXPOSURE = "earlier_per"  # in a pair, the exposure that goes with `before`
EXPOSURE = "per"  # the role, in the response, of what the outcome is measured against


type Drop = tuple[DropCause, str | None]  # why rows were left out, and the column concerned


@dataclass
class Rows:
    """`frame` has a column per role: row, y, weight, and those of group, subject, before, x, ... that apply."""

    frame: pd.DataFrame
    dropped: Counter[Drop]

    def drop(self, unwanted: pd.Series, cause: DropCause, column: str | None = None) -> None:
        if unwanted.any():
            self.dropped[cause, column] += int(unwanted.sum())
            self.frame = self.frame[~unwanted]


def gather_rows(table: Table, analysis: Analysis, outcome: Outcome) -> Rows:
    roles = _roles(table, analysis, outcome)
    frame = pd.DataFrame({"row": np.arange(len(table)), **{role: values for role, (_, values) in roles.items()}})
    for name in analysis.cluster_columns:
        codes = _identifiers(table.labels(name, "cluster")).codes
        alone = frame["subject"].cat.codes.astype(int) if analysis.subject else frame["row"]
        frame[CLUSTER + name] = np.where(codes < 0, -2 - alone, codes)  # without a label, it is a cluster of its own
    if analysis.group_columns:
        frame = _stack(frame, table, analysis.group_columns, outcome)
    if analysis.by:
        frame["segment"] = table.labels(analysis.by, "by")[frame["row"].to_numpy()]
        check_group_count(frame["segment"].nunique(), analysis.by, "by")
    if analysis.order_by:
        frame["order"] = read_order(table, analysis.order_by, "order_by")[frame["row"]]

    rows = Rows(frame, Counter())
    for name in frame["group"].cat.categories if analysis.group_columns else []:
        rows.drop(rows.frame["y"].isna() & (rows.frame["group"] == name), "missing", name)
    for role, (column, _) in roles.items():
        rows.drop(rows.frame[role].isna(), "missing", column)
    for name in analysis.cluster_columns:
        if (is_blank := rows.frame[CLUSTER + name] < 0).mean() > FEW_WITHOUT_CLUSTER:
            rows.drop(is_blank, "missing", name)
    if "weight" in roles:
        rows.drop(rows.frame["weight"] == 0, "zero_count", roles["weight"][0])
    else:
        rows.frame["weight"] = 1.0
    if outcome.needs_exposure:
        rows.drop(rows.frame[RESPONSE + EXPOSURE] == 0, "zero_count", analysis.per)
    if rows.frame.empty:
        lacks = {"missing": "{} with no value for {}", "zero_count": "{} with {} of 0"}
        found = [lacks[cause].format(count, column) for (cause, column), count in rows.dropped.items()]
        reasons = "; ".join(found) or "the file has none"
        raise InputError(f"No usable rows remain ({reasons}).")
    return rows


def adjusted_for(analysis: Analysis) -> list[str]:
    """A covariate that names the clusters is covered by them."""
    return [name for name in dict.fromkeys(analysis.covariates) if name not in analysis.cluster]


def split_trials(frame: pd.DataFrame, table: Table) -> pd.DataFrame:
    """Events out of trials, as one weighted row for the events and one for the rest."""
    if len(over := frame[frame["y"] > frame["weight"]]):
        row, events, trials = over[["row", "y", "weight"]].iloc[0]
        raise InputError(
            f"{table.locate(int(row)).capitalize()} has {events:g} events in {trials:g} trials. "
            "`outcome` must name the events and `trials` the totals."
        )
    both = pd.concat([frame.assign(y=1.0, weight=frame["y"]), frame.assign(y=0.0, weight=frame["weight"] - frame["y"])])
    return both[both["weight"] > 0].reset_index(drop=True)


def _roles(table: Table, analysis: Analysis, outcome: Outcome) -> dict[str, tuple[str, np.ndarray | pd.Categorical]]:
    """The roles that every row needs a value for, with the column's name and values."""
    roles: dict[str, tuple[str, np.ndarray | pd.Categorical]] = {}
    if analysis.outcome and not analysis.group_columns:
        roles["y"] = analysis.outcome, outcome.columns[0]
    roles |= {RESPONSE + role: named for role, named in outcome.response.items()}
    if analysis.before:
        roles["before"] = analysis.before, outcome.columns[1]
    if analysis.group:
        roles["group"] = analysis.group, (groups := table.labels(analysis.group, "group"))
        check_group_count(len(groups.remove_unused_categories().categories), analysis.group, "group")
    if analysis.subject:
        roles["subject"] = analysis.subject, _identifiers(table.labels(analysis.subject, "subject"))
    if analysis.visit:
        roles["visit"] = analysis.visit.column, table.labels(analysis.visit.column, "visit.column")
    if analysis.predictor:
        roles["x"] = analysis.predictor, table.numbers(analysis.predictor, "predictor")
    if counts := analysis.trials or analysis.row_count:
        roles["weight"] = counts, whole_numbers(table, counts, "trials" if analysis.trials else "row_count")
    for name in adjusted_for(analysis):
        roles[COVARIATE + name] = name, _covariate(table, table.find(name, "covariates"), analysis)
    for name in analysis.model_columns:
        if name not in (analysis.group, analysis.predictor):
            is_numeric = _holds_measurements(table, table.find(name, "models")) and name not in analysis.categories
            roles[FORMULA + name] = name, table.numbers(name, "models") if is_numeric else table.labels(name, "models")
    return roles


def _identifiers(labels: pd.Categorical) -> pd.Categorical:
    """Rows whose subject is spelt NA are not one subject."""
    short = labels.categories[labels.categories.str.len() <= LONGEST_MISSING_SPELLING]
    return labels.remove_categories(
        [label for label in short[~short.str.contains(r"\d")] if is_missing_spelling(label)]
    )


def _holds_measurements(table: Table, column: str) -> bool:
    """Numbers with value labels, as SPSS and Stata have them, are codes."""
    return table.is_numeric(column) and not table.is_labelled(column)


def _covariate(table: Table, column: str, analysis: Analysis) -> np.ndarray | pd.Categorical:
    """Time enters as periods, and text as categories. How numbers enter is settled once the outcome is known."""

    def is_among(*names: str | None) -> bool:
        return column in (table.find(name, "categories") for name in names if name)

    if not is_among(*analysis.categories) and (table.is_dates(column) or is_among(analysis.order_by)):
        return pd.Categorical(to_periods(read_order(table, column, "order_by")))
    if _holds_measurements(table, column) and not is_among(*analysis.categories, analysis.by):
        return table.numbers(column, "covariates")
    labels = table.labels(column, "covariates").remove_unused_categories()
    if len(labels.categories) > MOST_COVARIATE_LEVELS:
        raise InputError(
            f"The covariate '{column}' has {len(labels.categories):,} categories; the limit is "
            f"{MOST_COVARIATE_LEVELS}. If it says which rows belong together, set `cluster: {column}`."
        )
    return labels


def _stack(frame: pd.DataFrame, table: Table, columns: list[str], outcome: Outcome) -> pd.DataFrame:
    """One row per cell, except for blanks that are only layout and so are not missing values."""
    names = [table.find(name, "group_columns") for name in columns]
    filled = pd.DataFrame({name: ~table.cells[name].blank() for name in names})
    is_staggered = filled.sum(axis=1).max() <= 1  # each observation has a row to itself
    # Otherwise, the blanks that pad a file's shorter columns.
    is_cell = filled if is_staggered else filled[::-1].groupby(table.source_of_row[::-1]).cummax()[::-1]
    parts = [frame.assign(y=y, group=name)[is_cell[name]] for name, y in zip(names, outcome.columns, strict=True)]
    return pd.concat(parts, ignore_index=True).astype({"group": "category"})
