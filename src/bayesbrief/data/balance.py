"""How rows are split between the groups: against the plan, and over time."""

from collections.abc import Mapping

import numpy as np
from scipy import special

from bayesbrief.data.alarm import Alarm
from bayesbrief.data.clusters import FALSE_ALARM_RATE
from bayesbrief.data.groups import match_label
from bayesbrief.data.reading import Table
from bayesbrief.data.sample import Sample
from bayesbrief.data.timeline import read_order, to_periods
from bayesbrief.errors import InputError

TOLERABLE_BIAS = 0.5  # in standard errors of the difference


def check_allocation(sample: Sample, allocation: Mapping[str, float]) -> list[Alarm]:
    if not allocation or sample.design != "groups":
        return []
    planned = {match_label(label, sample.labels, "allocation"): share for label, share in allocation.items()}
    if missing := [label for label in sample.labels if label not in planned]:
        raise InputError(f"`allocation` has no share for group '{missing[0]}'. Add it.")
    shares, sizes = np.array([planned[label] for label in sample.labels]), sample.sizes
    if not _is_unlikely(sizes, shares / shares.sum() * sizes.sum(), len(sizes) - 1):
        return []
    found, plan = (" / ".join(f"{share:.1%}" for share in each / each.sum()) for each in (sizes, shares))
    message = (
        f"The split between {' / '.join(sample.labels)} is {found}, too far from the planned {plan} to be chance. "
        "Rows may have been lost or misassigned, which can bias the answer."
    )
    return [Alarm("allocation", message)]


def check_drift(sample: Sample, table: Table, time_columns: list[str]) -> list[Alarm]:
    """If the mix of groups shifts while the outcome does, time passes for a difference between the groups."""
    for column in time_columns if sample.design == "groups" else []:
        try:
            period = to_periods(read_order(table, column, "data"))[sample.row]
        except InputError:  # an untidy column that the analysis does not use
            continue
        dated = sample.take(~np.isnan(period))
        if not dated.sizes.all():
            continue
        cell = np.unique(period[~np.isnan(period)], return_inverse=True)[1] * sample.group_count + dated.group
        shape = cell.max() // sample.group_count + 1, sample.group_count
        y = dated.y.clip(*np.quantile(dated.y, [0.01, 0.99])) if sample.kind != "binary" else dated.y
        y = y - y.mean()
        sizes, sums, squares = (np.bincount(cell, dated.weight * y**p, np.prod(shape)).reshape(shape) for p in range(3))
        expected = np.outer(sizes.sum(axis=1), sizes.sum(axis=0)) / sizes.sum()
        if _is_unlikely(sizes, expected, (shape[0] - 1) * (shape[1] - 1)):
            return [_drift_alarm(column, sizes, sums, squares)]
    return []


def _drift_alarm(column: str, sizes: np.ndarray, sums: np.ndarray, squares: np.ndarray) -> Alarm:
    """Arrays are periods x groups."""
    overlap = sizes[:, :1] * sizes[:, 1:] / (sizes[:, :1] + sizes[:, 1:]).clip(1)
    if not overlap.any(axis=0).all():
        message = f"The groups never share a value of '{column}', so anything else that changed over time counts too."
        return Alarm("drifting_mix", message)
    means, totals = sums / sizes.clip(1), sizes.sum(axis=0)
    within = np.sum(overlap * (means[:, 1:] - means[:, :1]), axis=0) / overlap.sum(axis=0)
    overall = sums.sum(axis=0) / totals
    error = np.sqrt(np.sum(squares - sums * means) / totals.sum() * (1 / totals[0] + 1 / totals[1:]))
    found = f"The mix of groups changes with '{column}'"
    if (np.abs(overall[1:] - overall[0] - within) <= TOLERABLE_BIAS * error).all():
        return Alarm("drifting_mix", f"{found}, though allowing for that barely moves the difference.")
    fix = f"Set `covariates: [{column}]` to compare like with like."
    return Alarm("drifting_mix", f"{found}, and so does the outcome, which distorts the difference. {fix}", "withhold")


def _is_unlikely(observed: np.ndarray, expected: np.ndarray, freedom: int) -> bool:
    return freedom > 0 and special.chdtrc(freedom, np.sum((observed - expected) ** 2 / expected)) < FALSE_ALARM_RATE
