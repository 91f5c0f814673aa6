"""Values that are probably not measurements, but that only the user can rule out."""

from typing import Literal

import numpy as np
import pandas as pd

from bayesbrief.checks.missing_codes import find_codes, labelled_as_missing, minus_one_in_some_groups
from bayesbrief.config.analysis import Analysis, Condition
from bayesbrief.data.rows import COVARIATE, FORMULA
from bayesbrief.data.tally import Tally
from bayesbrief.designs.least_squares import LeastSquares
from bayesbrief.results.finding import Fact, Finding, Setting
from bayesbrief.sources.reading import Table, normalise

FAR_FACTOR = 3
MOST_FAR_OFF = 0.1  # a larger share is part of the design, as a placebo is among doses
TOLERABLE_PULL = 2  # in standard errors of the slope

type Limit = Literal["min", "max"]


def check_values(frame: pd.DataFrame, table: Table, analysis: Analysis) -> list[Finding]:
    """`frame` holds the rows as recorded, since averaging or subtracting would disguise a code."""
    columns = {"y": analysis.outcome, "before": analysis.before, "x": analysis.predictor}
    columns |= {COVARIATE + name: name for name in analysis.covariates}
    columns |= {FORMULA + name: name for name in analysis.model_columns if name not in columns.values()}
    findings = []
    for role, column in columns.items():
        if role not in frame or frame[role].dtype == "category":
            continue
        names = analysis.group_columns if role == "y" and analysis.group_columns else [str(column)]
        limits = _unstated_limits(analysis, names)
        codes = _codes(frame, role, names, limits, table)
        finding = _missing_code(frame, role, column, codes, table, analysis) if codes else None
        if not finding and role != "y" and not role.startswith(FORMULA):
            finding = _far_off(frame, role, str(column), limits, table)
        findings += [finding] if finding else []
    return findings


def _unstated_limits(analysis: Analysis, columns: list[str]) -> list[Limit]:
    """A limit in `where` vouches for the values on its side."""
    names = set(map(normalise, columns))
    stated = [each for name, each in analysis.where.items() if normalise(name) in names and isinstance(each, Condition)]
    limits: list[Limit] = ["min", "max"]
    return [limit for limit in limits if all(getattr(each, limit) is None for each in stated)]


def _codes(
    frame: pd.DataFrame, role: str, columns: list[str], limits: list[Limit], table: Table
) -> dict[int, Limit | None]:
    """The codes that no limit vouches for, each with the end of the real values that it lies beyond, if any."""
    values, weight = frame[role].to_numpy(), frame["weight"].to_numpy()
    tally = Tally.of(values, weight)
    codes = find_codes(tally)
    if role == "y" and "group" in frame:
        codes += minus_one_in_some_groups(values, weight, frame["group"].cat.codes.to_numpy())
    for column in filter(table.is_labelled, columns):
        rows = frame["row"].to_numpy()
        codes += labelled_as_missing(values, table.labels(column, "data")[rows], table.numbers(column, "data")[rows])
    real = tally.values[~np.isin(tally.values, codes)]
    ends: dict[int, Limit | None] = {
        int(code): "min" if (code < real).all() else "max" if (code > real).all() else None for code in sorted(codes)
    }
    return {code: end for code, end in ends.items() if end is None or end in limits}


def _missing_code(
    frame: pd.DataFrame, role: str, column: str | None, codes: dict[int, Limit | None], table: Table, analysis: Analysis
) -> Finding:
    first = frame[frame[role].isin(codes)].iloc[0]
    name, value = column or first["group"], int(first[role])
    facts: dict[str, Fact] = {"value": value, "column": name, "row": table.locate(int(first["row"]))}
    overrule: Setting = {"ignore": "missing_code"}
    if role == "y" and analysis.group_columns:  # `where` keeps whole rows, which hold the other groups' values too
        facts["column"] = first["group"]
        return Finding(code="missing_code", effect="withhold", case="group_columns", facts=facts, fixes=[overrule])
    leave_out: Setting = {"where": {name: {"not": [*codes] if len(codes) > 1 else value}}}
    furthest = {"min": min(codes), "max": max(codes)}
    vouch: Setting = {"where": {name: {end: furthest[end] for end in codes.values() if end}}}
    fixes = [leave_out, overrule if None in codes.values() else vouch]
    return Finding(code="missing_code", effect="withhold", facts=facts, fixes=fixes)


def _far_off(frame: pd.DataFrame, role: str, column: str, limits: list[Limit], table: Table) -> Finding | None:
    """A few values beyond a wide gap steer a line, and heavy tails in the outcome are no defence."""
    values = frame[role].to_numpy()
    tally = Tally.of(values, frame["weight"].to_numpy())
    for limit in limits:
        sign = 1 if limit == "max" else -1
        if (cut := _gap_above(Tally(sign * tally.values[::sign], tally.counts[::sign]))) is None:
            continue
        is_far = sign * values > cut
        whole, rest = _line(frame, role), _line(frame[~is_far], role)
        if abs(whole.slopes[0] - rest.slopes[0]) > TOLERABLE_PULL * rest.errors[0]:
            rows = frame["row"][is_far]
            return Finding(
                code="far_off_values",
                effect="withhold",
                facts={"column": column, "rows": rows.nunique(), "row": table.locate(int(rows.iloc[0]))},
                observed={"example": values[is_far][0], "furthest": getattr(values, limit)()},
                fixes=[{"where": {column: {limit: float(f"{sign * cut:.10g}")}}}],
            )
    return None


def _gap_above(tally: Tally) -> float | None:
    """The middle of the first gap that dwarfs the distance from the median to the values just below it."""
    start = np.searchsorted(np.cumsum(tally.counts), (1 - MOST_FAR_OFF) * tally.n)
    below, above, median = tally.values[start:-1], tally.values[start + 1 :], tally.median
    is_gap = (below > median) & (above - below > FAR_FACTOR * (below - median))
    is_gap &= above - below > below - tally.quantile(MOST_FAR_OFF)
    if tally.values[0] >= 0:  # amounts are often skewed, so the gap must be wide in ratios too
        is_gap &= above * median**2 > below**3
    return float((below + above)[is_gap][0] / 2) if is_gap.any() else None


def _line(frame: pd.DataFrame, role: str) -> LeastSquares:
    group = frame["group"].cat.codes.to_numpy() if "group" in frame else np.zeros(len(frame), int)
    return LeastSquares.fit(frame["y"].to_numpy(), frame[[role]].to_numpy(), frame["weight"].to_numpy(), group)
