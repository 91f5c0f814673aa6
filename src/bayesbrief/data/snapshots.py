"""Rows that hold running totals: the last of each series counts, and the earlier ones are the looks."""

import pandas as pd

from bayesbrief.config.analysis import Analysis
from bayesbrief.data.rows import COVARIATE, FORMULA, RESPONSE, Rows
from bayesbrief.errors import InputError
from bayesbrief.sources.reading import Table

# Running totals are corrected now and then, by little beside what they gain.
STEPS_PER_CORRECTION = 5
TOLERABLE_LOSS = 0.1  # of the gains
LEAST_SHARE_OF_PEAK = 0.8


def outcome_accumulates(analysis: Analysis) -> bool:
    """Events and means change as the total grows. In a table of frequencies, the outcome says what is counted."""
    return bool(analysis.trials or analysis.sd)


def keep_latest_totals(rows: Rows, table: Table, analysis: Analysis, until: float | None) -> None:
    rows.drop(rows.frame["order"].isna(), "missing", analysis.order_by)
    if until is not None:
        rows.frame = rows.frame[rows.frame["order"] <= until]
    frame = rows.frame
    series = _series(frame, by_outcome=not outcome_accumulates(analysis))
    rows.drop(frame["order"] < frame["order"].groupby(series).transform("max"), "earlier_total")
    _refuse_repeats(rows.frame, table, analysis)
    if until is None:
        _refuse_falls(frame, analysis)


def _series(frame: pd.DataFrame, by_outcome: bool) -> pd.Series:
    roles = ["group", "subject", "segment", "x", *(["y"] if by_outcome else [])]
    keys = [frame[name] for name in frame if name in roles or name.startswith((COVARIATE, FORMULA))]
    return frame.groupby(keys or pd.Series(0, frame.index), observed=True, dropna=False).ngroup()


def _refuse_falls(frame: pd.DataFrame, analysis: Analysis) -> None:
    """Cases may move between the values of a table of frequencies, and running means may fall; their number may not."""
    counted = {"weight": analysis.trials or analysis.row_count} | ({"y": analysis.outcome} if analysis.trials else {})
    for role, column in counted.items():
        totals = frame[role].groupby([_series(frame, by_outcome=False), frame["order"]]).sum().groupby(level=0)
        steps = totals.diff().dropna()
        falls = steps[steps < 0]
        is_frequent = falls.index.get_level_values(1).nunique() > 1 and len(falls) * STEPS_PER_CORRECTION > len(steps)
        keeps_falling = is_frequent and -falls.sum() > TOLERABLE_LOSS * steps[steps > 0].sum()
        if keeps_falling or totals.last().sum() < LEAST_SHARE_OF_PEAK * totals.max().sum():
            raise InputError(
                f"The counts in '{column}' fall in {len(falls):,} of {len(steps):,} steps of '{analysis.order_by}', "
                "which running totals do not. If they are separate counts to add up, set `cumulative: false`. If the "
                "totals were corrected or started again, leave out the earlier rows with `where`."
            )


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
