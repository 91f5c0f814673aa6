"""Values that are probably not measurements, but that only the user can rule out."""

from typing import Literal

import numpy as np
import pandas as pd

from bayesbrief.checks.extremes import FEWEST_OTHERS
from bayesbrief.config.analysis import Analysis, Condition
from bayesbrief.data.rows import COVARIATE, FORMULA
from bayesbrief.data.tally import Tally
from bayesbrief.designs.least_squares import LeastSquares
from bayesbrief.results.finding import Finding, Setting
from bayesbrief.sources.reading import Table, normalise

MISSING_CODES = (-999999, -99999, -9999, -999, -99, -9, -1, 99, 999, 9999, 99999, 999999, 9999999)
FAR_FACTOR = 3
SPIKE = 10
MANY_DISTINCT = 20  # among so many values, a tie beyond all the others is no accident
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
        limits = _unstated_limits(analysis, analysis.group_columns or [str(column)])
        finding = _missing_code(frame, role, column, limits, table)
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


def _missing_code(
    frame: pd.DataFrame, role: str, column: str | None, limits: list[Limit], table: Table
) -> Finding | None:
    values, weight = frame[role].to_numpy(), frame["weight"].to_numpy()
    is_code = np.isin(values, MISSING_CODES)
    if not is_code.any() or weight[~is_code].sum() <= FEWEST_OTHERS:
        return None
    real, codes = Tally.of(values[~is_code], weight[~is_code]), Tally.of(values[is_code], weight[is_code])
    for code, count in zip(codes.values, codes.counts, strict=True):
        limit: Limit = "min" if code < real.values[0] else "max"
        is_inside = real.values[0] < code < real.values[-1]
        stands_apart = _is_lone_negative(count, real) if code == -1 else _stands_apart(code, count, real.values)
        if _is_spike(code, count, real) if is_inside else limit in limits and stands_apart:
            first = frame.iloc[int(np.argmax(values == code))]
            name = column or first["group"]
            vouch: Setting = {"ignore": "missing_code"} if is_inside else {"where": {name: {limit: int(code)}}}
            facts = {"value": int(code), "column": name, "row": table.locate(int(first["row"]))}
            fixes: list[Setting] = [{"where": {name: {"not": int(code)}}}, vouch]
            return Finding(code="missing_code", effect="withhold", facts=facts, fixes=fixes)
    return None


def _is_lone_negative(count: float, real: Tally) -> bool:
    """-1 below a scale that starts above 0, or repeated where measurements that go negative would take other values."""
    if real.values[0] < 0 or len(real.values) < 3:
        return False
    if (real.values % 1).any():
        return count > 1 and len(real.values) >= MANY_DISTINCT
    return (count > 1 and real.values[0] > 0) or (count >= SPIKE and len(real.values) >= SPIKE)


def _is_spike(code: float, count: float, real: Tally) -> bool:
    """Far more often than any value near it. Prices end in 9 on purpose, and -1 is an ordinary number."""
    if code in (-1, -9) or len(real.values) < MANY_DISTINCT or np.mean(real.values % 10 == 9) >= 0.25:
        return False
    nearest = np.argsort(np.abs(real.values - code))[:SPIKE]
    return count >= max(SPIKE, SPIKE / 2 * real.counts[nearest].max())


def _stands_apart(code: float, count: float, real: np.ndarray) -> bool:
    if code <= -99 and real[0] >= 0:
        return True
    is_price_list = code > 0 and np.mean(real % 10 == 9) >= 0.5
    spans: float = FAR_FACTOR if len(real) > 3 else FAR_FACTOR**2
    if count > 1 and len(real) >= MANY_DISTINCT:
        spans = 0.25
    return len(real) > 1 and not is_price_list and max(real[0] - code, code - real[-1]) > spans * np.ptp(real)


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
