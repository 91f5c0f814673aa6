"""Which columns the mix of groups is checked across, and the setting that allows for each."""

from bayesbrief.checks.balance import check_drift, check_segments
from bayesbrief.checks.cluster_advice import with_cluster
from bayesbrief.checks.label_columns import Labels
from bayesbrief.checks.scores import Scores
from bayesbrief.checks.time_columns import is_calendar, time_columns
from bayesbrief.config.analysis import Analysis
from bayesbrief.data.codes import lies_within
from bayesbrief.data.observations import Observations
from bayesbrief.data.rows import MOST_COVARIATE_LEVELS
from bayesbrief.data.timeline import is_time_column
from bayesbrief.designs.link import Link
from bayesbrief.results.finding import Finding, Setting
from bayesbrief.sources.reading import Table


def check_mix(
    sample: Observations, link: Link, table: Table, unused: list[str], given: list[Labels], analysis: Analysis
) -> list[Finding]:
    """`given` are the clusters that the settings name."""
    order, by = (table.find(name, "data") if name else None for name in (analysis.order_by, analysis.by))

    def numbers_clusters(column: str) -> bool:
        holds = (lies_within(cluster.index, Labels.read(sample, table, column).index) for cluster in given)
        return not is_time(table, column, analysis) and any(holds)

    times = [column for column in unused if column == order]
    outcome = table.find(analysis.outcome_columns[0], "outcome") if not analysis.group_columns else None
    shown, only_named = time_columns(sample, table, unused, outcome)
    times += [column for column in shown if column not in times and not numbers_clusters(column)]
    drift = check_drift(sample, table, times)
    if not drift:  # a name can prompt a caution, but never withhold
        named = [column for column in only_named if column not in (*times, by)]
        drift = [finding.changed(effect="warn") for finding in check_drift(sample, table, named)]
    if analysis.by and by in unused and by not in times:
        drift = check_segments(sample, analysis.by) + drift

    def advised(finding: Finding) -> Finding:
        labels = Labels.read(sample, table, str(finding.facts["column"]))
        fix: Setting = {"covariates": [*analysis.covariates, labels.column]}
        if _are_too_many_codes(labels, link, table, analysis):
            fix = {"cluster": with_cluster(labels, given, analysis)}
        return finding.changed(fixes=[fix, *finding.fixes[1:]])

    return [advised(finding) if finding.fixes else finding for finding in drift]


def is_time(table: Table, column: str, analysis: Analysis) -> bool:
    """Other numbers that run through a file may count units instead."""
    return column == analysis.order_by or is_time_column(table, column) or is_calendar(table, column)


def _are_too_many_codes(labels: Labels, link: Link, table: Table, analysis: Analysis) -> bool:
    """As a covariate, they could be neither categories nor a curve."""
    if labels.count <= MOST_COVARIATE_LEVELS or analysis.models or is_time(table, str(labels.column), analysis):
        return False
    scores = Scores.of(labels.sample, link, [])
    return scores is not None and not labels.are_measurements(table, scores)
