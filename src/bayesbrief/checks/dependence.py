"""Checking the assumption that every model makes: that rows are independent and the groups comparable."""

import numpy as np

from bayesbrief.checks.balance import check_drift, check_segments
from bayesbrief.checks.clusters import check_clusters
from bayesbrief.checks.overdispersion import check_overdispersion
from bayesbrief.checks.repeats import check_repeats
from bayesbrief.checks.time_columns import time_columns
from bayesbrief.config.analysis import ROWS, Analysis
from bayesbrief.data.observations import Observations
from bayesbrief.results.finding import Finding
from bayesbrief.sources.reading import Table


def check_dependence(sample: Observations, table: Table, analysis: Analysis) -> list[Finding]:
    if analysis.independent_rows:
        return []

    def found(*names: str | None) -> set[str]:
        return {table.find(name, "data") for name in names if name}

    compared = found(*analysis.outcome_columns, analysis.group, analysis.predictor, analysis.trials, analysis.row_count)
    visit = analysis.visit.column if analysis.visit else None
    response = found(analysis.status, analysis.sd, None if analysis.per == ROWS else analysis.per)
    modelled = compared | response | found(analysis.subject, visit, *analysis.covariates, *analysis.model_columns)
    unused = [column for column in table.columns if column not in modelled]
    times = [column for column in unused if column in found(analysis.order_by)]
    outcome = table.find(analysis.outcome_columns[0], "outcome") if not analysis.group_columns else None
    shown, only_named = time_columns(sample, table, unused, outcome)
    times += [column for column in shown if column not in times]
    drift = check_drift(sample, table, times)
    if not drift:  # a name can prompt a caution, but never withhold
        named = [column for column in only_named if column not in (*times, *found(analysis.by))]
        drift = [finding.changed(effect="warn") for finding in check_drift(sample, table, named)]
    if analysis.by and found(analysis.by) <= set(unused) - set(times):
        drift = check_segments(sample, analysis.by) + drift
    if analysis.subject:
        return drift
    others = [column for column in table.columns if column not in compared - found(analysis.before)]
    # A summary stands in for several values, which must not pass for a run of rows.
    as_written = sample.take(np.diff(sample.row, prepend=-1) != 0) if analysis.sd else sample
    findings = check_repeats(as_written, table, others) or check_clusters(sample, table, unused, analysis)
    if all(finding.effect != "withhold" for finding in findings):
        findings += check_overdispersion(sample, table, others, analysis)
    return findings + drift
