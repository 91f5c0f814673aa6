"""How rows are split between the groups: against the plan, over time and across segments."""

import numpy as np
from scipy import special

from bayesbrief.checks.thresholds import FALSE_ALARM_RATE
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
    if not _is_unlikely(observed, shares / shares.sum() * observed.sum(), len(labels) - 1):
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
    """If the mix of groups shifts while the outcome does, time passes for a difference between the groups."""
    findings = []
    for column in time_columns if sample.has_groups else []:
        try:
            period = to_periods(read_order(table, column, "data"))[sample.row]
        except InputError:  # an untidy column that the analysis does not use
            continue
        findings += _check_mix(sample.take(~np.isnan(period)), period[~np.isnan(period)], column)
    return ([finding for finding in findings if finding.effect == "withhold"] or findings)[:1]


def mix_varies(sample: Observations, stratum: np.ndarray) -> bool:
    return not sample.sizes.all() or _is_uneven(_tabulate(sample, stratum, sample.weight))


def check_segments(sample: Observations, column: str) -> list[Finding]:
    """Simpson's paradox: a difference between the segments passes for one between the groups, or for a slope."""
    if sample.segment is None or not (is_known := sample.segment >= 0).any():
        return []
    check = _check_mix if sample.x is None else _check_slope
    return check(sample.take(is_known), sample.segment[is_known], column)


def _check_mix(sample: Observations, stratum: np.ndarray, column: str) -> list[Finding]:
    if not sample.has_groups or not sample.sizes.all():
        return []
    y = sample.y if np.isin(sample.y, (0, 1)).all() else sample.y.clip(*np.quantile(sample.y, [0.01, 0.99]))
    y = y - y.mean()
    sizes, sums, squares = (_tabulate(sample, stratum, sample.weight * y**power) for power in range(3))
    return [_mix_finding(column, sizes, sums, squares)] if _is_uneven(sizes) else []


def _tabulate(sample: Observations, stratum: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Sums, as strata x groups."""
    cell = np.unique(stratum, return_inverse=True)[1] * sample.group_count + sample.group
    shape = cell.max() // sample.group_count + 1, sample.group_count
    return np.bincount(cell, values, np.prod(shape)).reshape(shape)


def _mix_finding(column: str, sizes: np.ndarray, sums: np.ndarray, squares: np.ndarray) -> Finding:
    """Arrays are periods or segments x groups."""
    overlap = sizes[:, :1] * sizes[:, 1:] / (sizes[:, :1] + sizes[:, 1:]).clip(1)
    if not overlap.any(axis=0).all():
        return Finding(code="drifting_mix", case="no_overlap", facts={"column": column})
    means, totals = sums / sizes.clip(1), sizes.sum(axis=0)
    within = np.sum(overlap * (means[:, 1:] - means[:, :1]), axis=0) / overlap.sum(axis=0)
    overall = sums.sum(axis=0) / totals
    error = np.sqrt(np.sum(squares - sums * means).clip(0) / totals.sum() * (1 / totals[0] + 1 / totals[1:]))
    if (np.abs(overall[1:] - overall[0] - within) <= TOLERABLE_BIAS * error).all():
        return Finding(code="drifting_mix", case="harmless", facts={"column": column})
    return _distorted("difference", column)


def _check_slope(sample: Observations, segment: np.ndarray, column: str) -> list[Finding]:
    overall, within = (
        LeastSquares.fit(sample.y, sample.predictors, sample.weight, each) for each in (sample.group, segment)
    )
    if abs(overall.slopes[0] - within.slopes[0]) <= TOLERABLE_BIAS * overall.errors[0]:
        return []
    x, index = sample.predictors[:, 0], np.unique(segment, return_inverse=True)[1]
    is_high = x > np.median(x) if np.median(x) < x.max() else x == x.max()
    sizes = np.column_stack([np.bincount(index, sample.weight * side) for side in (is_high, ~is_high)])
    return [_distorted("slope", column)] if _is_uneven(sizes) else []


def _distorted(case: str, column: str) -> Finding:
    fixes: list[Setting] = [{"covariates": [column]}, {"ignore": "drifting_mix"}]
    return Finding(code="drifting_mix", effect="withhold", case=case, facts={"column": column}, fixes=fixes)


def _is_uneven(sizes: np.ndarray) -> bool:
    expected = np.outer(sizes.sum(axis=1), sizes.sum(axis=0)) / sizes.sum()
    return _is_unlikely(sizes, expected, (sizes.shape[0] - 1) * (sizes.shape[1] - 1))


def _is_unlikely(observed: np.ndarray, expected: np.ndarray, freedom: int) -> bool:
    return freedom > 0 and special.chdtrc(freedom, np.sum((observed - expected) ** 2 / expected)) < FALSE_ALARM_RATE
