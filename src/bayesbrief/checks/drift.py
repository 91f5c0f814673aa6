"""Which columns the mix of groups is checked across, and the setting that allows for each."""

from dataclasses import replace
from itertools import islice

import numpy as np

from bayesbrief.checks.balance import check_drift, check_segments
from bayesbrief.checks.cluster_advice import with_cluster
from bayesbrief.checks.design_effect import design_effect
from bayesbrief.checks.label_columns import Labels
from bayesbrief.checks.scores import Scores
from bayesbrief.checks.thresholds import FALSE_ALARM_RATE, TOLERABLE_INFLATION
from bayesbrief.checks.time_columns import TimeColumns, is_calendar
from bayesbrief.config.analysis import Analysis
from bayesbrief.data.codes import lies_within
from bayesbrief.data.observations import Observations
from bayesbrief.data.timeline import is_time_column, read_order
from bayesbrief.designs.covariates import FEW_LEVELS
from bayesbrief.designs.lack_of_fit import linear_spline, spline_knots
from bayesbrief.designs.link import Link
from bayesbrief.results.finding import Finding, Setting
from bayesbrief.sources.reading import Table


def check_mix(
    sample: Observations, link: Link, table: Table, unused: list[str], given: list[Labels], analysis: Analysis
) -> list[Finding]:
    """`given` are the clusters that the settings name."""
    order, by = (table.find(name, "data") if name else None for name in (analysis.order_by, analysis.by))

    outcome = table.find(analysis.outcome_columns[0], "outcome") if not analysis.group_columns else None
    stated = [column for column in unused if column == order]
    times = TimeColumns(sample, table, [column for column in unused if column != order], outcome)

    def dates_entry(column: str) -> bool:
        if column in stated:
            return True
        holds = (lies_within(cluster.index, Labels.read(sample, table, column).index) for cluster in given)
        numbers_clusters = not is_time(table, column, analysis) and any(holds)
        return not (numbers_clusters or times.is_result(column))

    def worst_drift(columns: list[str]) -> list[Finding]:
        findings = (each for each in check_drift(sample, table, columns) if dates_entry(str(each.facts["column"])))
        return list(islice(findings, 1))

    drift = worst_drift(stated + times.shown)
    if not drift:  # a name can prompt a caution, but never withhold
        drift = [each.changed(effect="warn") for each in worst_drift([name for name in times.named if name != by])]
    if analysis.by and by in unused and not (by in stated + times.shown and dates_entry(by)):
        drift = check_segments(sample, analysis.by) + drift

    def advised(finding: Finding) -> Finding:
        labels = Labels.read(sample, table, str(finding.facts["column"]))
        fix: Setting = {"covariates": [*analysis.covariates, labels.column]}
        if labels.column != by and _are_too_many_codes(labels, link, table, analysis):
            fix = {"cluster": with_cluster(labels, given, analysis)}
        return finding.changed(fixes=[fix, *finding.fixes[1:]])

    return [advised(finding) if finding.fixes else finding for finding in drift]


def is_time(table: Table, column: str, analysis: Analysis) -> bool:
    """Other numbers that run through a file may count units instead."""
    return column == analysis.order_by or is_time_column(table, column) or is_calendar(table, column)


def _are_too_many_codes(labels: Labels, link: Link, table: Table, analysis: Analysis) -> bool:
    """As a covariate, they would cost a parameter each, since a curve would leave much of their effect."""
    if labels.count <= FEW_LEVELS or analysis.models or is_time(table, str(labels.column), analysis):
        return False
    sample = labels.sample
    numbers = np.nan_to_num(read_order(table, str(labels.column), "data")[sample.row])
    curve = np.column_stack([numbers, linear_spline(numbers, spline_knots(numbers, sample.weight))])
    if (scores := Scores.of(replace(sample, covariates=curve), link, [])) is None:
        return False
    left = design_effect(scores.of_the_mean(), labels.index)
    return left.size > TOLERABLE_INFLATION and left.p_value < FALSE_ALARM_RATE
