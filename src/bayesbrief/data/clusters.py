"""Which rows belong together, as a code for each level of clustering."""

import numpy as np
import pandas as pd

from bayesbrief.config.analysis import Analysis, nested_columns
from bayesbrief.data.codes import lies_within
from bayesbrief.data.rows import CLUSTER, COVARIATE, RESPONSE
from bayesbrief.errors import InputError

type Factors = dict[str, np.ndarray]  # by the name that a report gives it

FEW_VALUES = 2


def factors_of(frame: pd.DataFrame, analysis: Analysis, subject_is_cluster: bool) -> Factors:
    """The outermost first. One that sets each observation apart, or repeats another, says nothing and is left out."""
    wanted: dict[str, list[str]] = {}
    for columns in map(nested_columns, analysis.cluster):
        wanted |= {name: [CLUSTER + each for each in columns[: depth + 1]] for depth, name in enumerate(columns)}
    if subject_is_cluster:
        wanted[str(analysis.subject)] = ["subject"]
    factors: Factors = {}
    for name, roles in wanted.items():
        codes = _codes(frame, roles) if set(roles) <= set(frame) else np.zeros(len(frame), int)
        is_repeat = any(lies_within(codes, other) and lies_within(other, codes) for other in factors.values())
        if 1 < codes.max() + 1 < frame["weight"].sum() and not is_repeat:
            factors[name] = codes
        elif not codes.any() and len(wanted) == 1 and set(roles) <= set(frame):
            raise InputError(f"All rows have the same '{name}', so it forms no clusters. Remove `cluster`.")
    holds = {name: sum(lies_within(other, codes) for other in factors.values()) for name, codes in factors.items()}
    return dict(sorted(factors.items(), key=lambda item: -holds[item[0]]))


def unit_of_outcome(frame: pd.DataFrame, factors: Factors) -> str | None:
    """The widest clusters whose rows all repeat one outcome, if there are any. Such rows are one observation."""
    if not factors:
        return None
    outcome = _outcomes(frame)
    is_rare_event = outcome.max() <= 1 and np.bincount(outcome, frame["weight"], 2).min() <= 1
    if is_rare_event or RESPONSE + "sd" in frame:
        return None
    rows = len(frame)  # one row that stands for many observations repeats nothing
    repeating = (name for name, codes in factors.items() if codes.max() + 1 < rows and lies_within(codes, outcome))
    return min(repeating, key=lambda name: factors[name].max(), default=None)


def one_row_each(frame: pd.DataFrame, codes: np.ndarray) -> pd.DataFrame:
    """In the group that most of its rows are in, with the predictor and the covariates averaged over those.

    Clusters that cut across these are dropped.
    """
    if "group" in frame:
        in_group = frame.groupby([codes, "group"], observed=True)["weight"].transform("sum")
        commonest = in_group.reset_index(drop=True).groupby(codes).idxmax().to_numpy()
        is_kept = frame["group"].to_numpy() == frame["group"].to_numpy()[commonest[codes]]
        frame, codes = frame[is_kept], codes[is_kept]
    across = [role for role in frame if role.startswith(CLUSTER) or role == "subject"]
    across = [role for role in across if not lies_within(codes, _codes(frame, [role]))]
    averaged = {role: "mean" for role in frame if role == "x" or role.startswith(COVARIATE)}
    picks = dict.fromkeys(frame.columns.difference(across, sort=False), "first") | averaged
    return frame.groupby(codes).agg(picks).assign(weight=1.0)


def without_restated(frame: pd.DataFrame, factors: Factors) -> pd.DataFrame:
    """Where measurements vary between a cluster's groups but never within them, further rows only restate the first."""
    if (
        not factors
        or "group" not in frame
        or "x" in frame
        or frame["y"].nunique() <= FEW_VALUES
        or RESPONSE + "sd" in frame
    ):
        return frame
    cell = frame.groupby([*factors.values(), "group"], observed=True).ngroup().to_numpy()
    if cell.max() + 1 == len(frame) or not lies_within(cell, _outcomes(frame)):
        return frame
    return one_row_each(frame, cell)


def _outcomes(frame: pd.DataFrame) -> np.ndarray:
    return _codes(frame, [role for role in frame if role in ("y", "before") or role.startswith(RESPONSE)])


def _codes(frame: pd.DataFrame, roles: list[str]) -> np.ndarray:
    return frame.groupby(roles, observed=True).ngroup().to_numpy()
