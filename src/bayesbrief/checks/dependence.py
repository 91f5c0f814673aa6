"""Checking the assumption that every model makes: that rows are independent and the groups comparable."""

import numpy as np

from bayesbrief.checks.cluster_advice import given_clusters
from bayesbrief.checks.clusters import check_clusters
from bayesbrief.checks.drift import check_mix, is_time
from bayesbrief.checks.repeats import check_repeats
from bayesbrief.config.analysis import ROWS, Analysis
from bayesbrief.data.observations import Observations
from bayesbrief.designs.link import Link
from bayesbrief.results.finding import Finding
from bayesbrief.sources.reading import Table


def check_dependence(sample: Observations, link: Link, table: Table, analysis: Analysis) -> list[Finding]:
    if analysis.independent_rows:
        return []

    def found(*names: str | None) -> set[str]:
        return {table.find(name, "data") for name in names if name}

    def other_than(columns: set[str]) -> list[str]:
        return [column for column in table.columns if column not in columns]

    given = given_clusters(sample, table, analysis)
    compared = found(*analysis.outcome_columns, analysis.group, analysis.predictor, analysis.trials, analysis.row_count)
    visit = analysis.visit.column if analysis.visit else None
    response = found(analysis.status, analysis.sd, None if analysis.per == ROWS else analysis.per)
    units = found(analysis.subject, *analysis.cluster_columns, *(each.column for each in given))
    modelled = compared | response | units | found(visit)
    unused = other_than(modelled | found(*analysis.covariates, *analysis.model_columns))
    mix = check_mix(sample, link, table, unused, given, analysis)

    # A summary stands in for several values, which must not pass for a run of rows.
    as_written = sample.take(np.diff(sample.row, prepend=-1) != 0) if analysis.sd else sample
    others = other_than(compared - found(analysis.before))
    repeats = [] if analysis.subject else check_repeats(as_written, table, others, analysis.outcome)
    if _withheld(repeats):
        return repeats + mix
    # A covariate can still be a cluster, since its levels may differ in their effects.
    alike = check_clusters(sample, link, table, other_than(modelled | found(analysis.by)), given, analysis)
    return repeats + _one_for_each_column(alike, mix, table, analysis)


def _one_for_each_column(alike: list[Finding], mix: list[Finding], table: Table, analysis: Analysis) -> list[Finding]:
    """Where both checks point to one column, time is better adjusted for, and anything else is a cluster."""
    for cluster in _withheld(alike):
        for drift in (each for each in mix if each.fixes and each.facts["column"] == cluster.facts.get("column")):
            others = [each for each in mix if each != drift]
            is_about_time = is_time(table, str(drift.facts["column"]), analysis)
            return [drift.changed(effect="withhold"), *others] if is_about_time else alike + others
    return alike + mix


def _withheld(findings: list[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.effect == "withhold"]
