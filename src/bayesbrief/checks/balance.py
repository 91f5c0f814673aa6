"""How rows are split between the groups: against the plan, over time and across segments."""

from contextlib import suppress

import numpy as np
from scipy import special

from bayesbrief.checks.thresholds import DRIFT_ALARM_RATE, FALSE_ALARM_RATE
from bayesbrief.config.analysis import Analysis
from bayesbrief.data.codes import lies_within
from bayesbrief.data.groups import match_label
from bayesbrief.data.observations import Observations
from bayesbrief.data.timeline import read_order, to_periods
from bayesbrief.designs.least_squares import LeastSquares
from bayesbrief.errors import InputError
from bayesbrief.results.finding import Finding, Setting
from bayesbrief.sources.reading import Table, normalise

TOLERABLE_BIAS = 0.5  # in standard errors of the difference


def check_allocation(sample: Observations, analysis: Analysis) -> list[Finding]:
    """A planned group with no rows counts, unless the settings leave groups out."""
    if not analysis.allocation or not sample.has_groups:
        return []
    sizes = dict(zip(map(normalise, sample.labels), _assigned(sample), strict=True))
    planned = {normalise(label) for label in analysis.allocation}
    if missing := [label for label in sample.labels if normalise(label) not in planned]:
        for label in analysis.allocation:
            match_label(label, sample.labels, "allocation")
        raise InputError(f"`allocation` has no share for group '{missing[0]}'. Add it.")
    is_filtered = normalise(analysis.group or "") in map(normalise, analysis.where)
    labels = [label for label in analysis.allocation if normalise(label) in sizes or not is_filtered]
    shares = np.array([analysis.allocation[label] for label in labels])
    observed = np.array([sizes.get(normalise(label), 0) for label in labels])
    if _p_value(observed, shares / shares.sum() * observed.sum(), len(labels) - 1) >= FALSE_ALARM_RATE:
        return []
    facts = {
        "labels": labels,
        "found": (observed / observed.sum()).tolist(),
        "planned": (shares / shares.sum()).tolist(),
    }
    return [Finding(code="allocation", effect="withhold", facts=facts, fixes=[{"ignore": "allocation"}])]


def _assigned(sample: Observations) -> np.ndarray:
    """By group: its clusters, where whole ones were given a group, and otherwise its observations."""
    for codes in [] if sample.clusters is None else sample.clusters.T:
        if lies_within(codes, sample.group):
            return np.bincount(sample.group[np.unique(codes, return_index=True)[1]], minlength=sample.group_count)
    return sample.sizes


def check_drift(sample: Observations, table: Table, time_columns: list[str]) -> list[Finding]:
    """If the mix of groups shifts while the outcome does, time passes for a difference. The gravest come first."""
    findings = []
    for column in time_columns if sample.has_groups else []:
        with suppress(InputError):  # an untidy column that the analysis does not use
            period = to_periods(read_order(table, column, "data"))[sample.row]
            is_known = ~np.isnan(period)
            known = sample if is_known.all() else sample.take(is_known)
            findings += _check_mix(known, period[is_known], column, tests=len(time_columns))
    return sorted(findings, key=lambda finding: (finding.effect != "withhold", not finding.fixes))


def mix_varies(sample: Observations, stratum: np.ndarray, tests: int = 1) -> bool:
    sizes = _tabulate(sample, stratum, sample.weight)
    return not sizes.sum(axis=0).all() or _is_uneven(sizes, tests)


def check_segments(sample: Observations, column: str) -> list[Finding]:
    """Simpson's paradox: a difference between the segments passes for one between the groups, or for a slope."""
    if sample.segment is None or not (is_known := sample.segment >= 0).any():
        return []
    check = _check_mix if sample.x is None else _check_slope
    return check(sample.take(is_known), sample.segment[is_known], column)


def _check_mix(sample: Observations, stratum: np.ndarray, column: str, tests: int = 1) -> list[Finding]:
    if not (sample.has_groups and mix_varies(sample, stratum, tests) and sample.sizes.all()):
        return []
    y = sample.y if np.isin(sample.y, (0, 1)).all() else sample.y.clip(*np.quantile(sample.y, [0.01, 0.99]))
    y = y - y.mean()
    return [_mix_finding(column, *(_tabulate(sample, stratum, sample.weight * y**power) for power in range(3)))]


def _tabulate(sample: Observations, stratum: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Sums, as strata x groups. Strata are whole numbers from 0, and those with no rows are left out."""
    stratum, groups = stratum.astype(np.intp), sample.group_count
    is_used = np.bincount(stratum) > 0
    return np.bincount(stratum * groups + sample.group, values, len(is_used) * groups).reshape(-1, groups)[is_used]


def _mix_finding(column: str, sizes: np.ndarray, sums: np.ndarray, squares: np.ndarray) -> Finding:
    """Arrays are periods or segments x groups."""
    overlap = sizes[:, :1] * sizes[:, 1:] / (sizes[:, :1] + sizes[:, 1:]).clip(1)
    if not overlap.any(axis=0).all():
        return Finding(code="drifting_mix", case="no_overlap", facts={"column": column})
    means, totals = sums / sizes.clip(1), sizes.sum(axis=0)
    scatter = np.sum(squares - sums * means, axis=0).clip(0)
    error = np.sqrt(scatter.sum() / totals.sum() * (1 / totals[0] + 1 / totals[1:]))
    # The overall difference less that within strata is a weighted sum of the cells' means.
    within = overlap / overlap.sum(axis=0)
    of_baseline, of_others = within - sizes[:, :1] / totals[0], sizes[:, 1:] / totals[1:] - within
    shift = np.sum(of_baseline * means[:, :1] + of_others * means[:, 1:], axis=0)
    if not (is_large := np.abs(shift) > TOLERABLE_BIAS * error).any():
        return Finding(code="drifting_mix", case="harmless", facts={"column": column})
    freedom = (totals - np.count_nonzero(sizes, axis=0)).clip(1)
    variances = scatter / freedom / sizes.clip(1)
    noise = np.sqrt(np.sum(of_baseline**2 * variances[:, :1] + of_others**2 * variances[:, 1:], axis=0))
    is_clear = _is_beyond_chance(shift, noise, np.minimum(freedom[0], freedom[1:]), tests=len(shift))
    return _distorted("difference", column, bool((is_large & is_clear).any()))


def _check_slope(sample: Observations, segment: np.ndarray, column: str) -> list[Finding]:
    overall, within = (
        LeastSquares.fit(sample.y, sample.predictors, sample.weight, each) for each in (sample.group, segment)
    )
    shift = overall.slopes[0] - within.slopes[0]
    if abs(shift) <= TOLERABLE_BIAS * overall.errors[0]:
        return []
    x, index = sample.predictors[:, 0], np.unique(segment, return_inverse=True)[1]
    is_high = x > np.median(x) if np.median(x) < x.max() else x == x.max()
    sizes = np.column_stack([np.bincount(index, sample.weight * side) for side in (is_high, ~is_high)])
    if not _is_uneven(sizes):
        return []
    unexplained = (sample.weight @ within.residuals**2) / (sample.weight @ overall.residuals**2 + 1e-300)
    noise = np.sqrt(max(within.errors[0] ** 2 - unexplained * overall.errors[0] ** 2, 0))
    freedom = max(sample.weight.sum() - len(sizes) - len(within.slopes), 1)
    return [_distorted("slope", column, bool(_is_beyond_chance(shift, noise, freedom)))]


def _is_beyond_chance(shift: np.ndarray, noise: np.ndarray, freedom: np.ndarray | float, tests: int = 1) -> np.ndarray:
    """Hausman's test. Adjusting for anything that goes with the groups moves an estimate somewhat."""
    return np.abs(shift) > special.stdtrit(freedom, 1 - DRIFT_ALARM_RATE / tests / 2) * noise


def _distorted(case: str, column: str, is_clear: bool) -> Finding:
    fixes: list[Setting] = [{"covariates": [column]}, {"ignore": "drifting_mix"}]
    finding = Finding(code="drifting_mix", effect="withhold", case=case, facts={"column": column}, fixes=fixes)
    return finding if is_clear else finding.changed(effect="warn", case="unclear")


def _is_uneven(sizes: np.ndarray, tests: int = 1) -> bool:
    expected = np.outer(sizes.sum(axis=1), sizes.sum(axis=0)) / sizes.sum()
    return _p_value(sizes, expected, (sizes.shape[0] - 1) * (sizes.shape[1] - 1)) < FALSE_ALARM_RATE / tests


def _p_value(observed: np.ndarray, expected: np.ndarray, freedom: int) -> float:
    return special.chdtrc(freedom, np.sum((observed - expected) ** 2 / expected)) if freedom > 0 else 1.0
