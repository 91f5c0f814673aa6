"""Rows that hold running totals: the last of each series counts, and the earlier ones are the looks."""

import pandas as pd

from bayesbrief.config.analysis import Analysis
from bayesbrief.data.rows import COVARIATE, FORMULA, RESPONSE, Rows
from bayesbrief.errors import InputError
from bayesbrief.sources.reading import Table


def outcome_accumulates(analysis: Analysis) -> bool:
    """Events and means change as the total grows. In a table of frequencies, the outcome says what is counted."""
    return bool(analysis.trials or analysis.sd)


def keep_latest_totals(rows: Rows, table: Table, analysis: Analysis, until: float | None) -> None:
    rows.drop(rows.frame["order"].isna(), "missing", analysis.order_by)
    if until is not None:
        rows.frame = rows.frame[rows.frame["order"] <= until]
    frame = rows.frame
    roles = ["group", "subject", "segment", "x", *([] if outcome_accumulates(analysis) else ["y"])]
    keys = [frame[name] for name in frame if name in roles or name.startswith((COVARIATE, FORMULA))]
    series = frame.groupby(keys or pd.Series(0, frame.index), observed=True, dropna=False).ngroup()
    rows.drop(frame["order"] < frame["order"].groupby(series).transform("max"), "earlier_total")
    _refuse_repeats(rows.frame, table, analysis)


def without_running_means(frame: pd.DataFrame, analysis: Analysis) -> pd.DataFrame:
    """A running mean and SD move although the earlier cases stay, so they cannot tell which cases those are."""
    return frame.assign(y=0.0).drop(columns=RESPONSE + "sd") if analysis.cumulative and analysis.sd else frame


def _refuse_repeats(frame: pd.DataFrame, table: Table, analysis: Analysis) -> None:
    """Two totals for one moment can be added up only if some label, such as a country, tells them apart."""
    counted = {table.find(name, "data") for name in (analysis.trials, analysis.row_count, analysis.sd) if name}
    counted |= {table.find(name, "outcome") for name in analysis.outcome_columns if outcome_accumulates(analysis)}
    labels = pd.DataFrame({name: table.hashes(name, "data") for name in table.columns if name not in counted})
    rows = frame["row"].unique()
    if len(repeated := rows[labels.iloc[rows].duplicated()]):
        raise InputError(
            f"{table.locate(repeated[0]).capitalize()} is a second running total for the same '{analysis.order_by}'. "
            "Keep one, or set `order_by` to a column that tells which is later."
        )
