"""Columns that show rows to be repeated measurements, which would overstate or hide the evidence."""

import numpy as np

from bayesbrief.checks.intraclass import p_intraclass
from bayesbrief.checks.thresholds import FALSE_ALARM_RATE, FEW_REPEATS, MANY_UNITS
from bayesbrief.checks.unit_advice import finding_about
from bayesbrief.checks.units import Units, first_labels, holds_labels, read_units
from bayesbrief.config.analysis import Analysis
from bayesbrief.data import column_names
from bayesbrief.data.observations import Observations
from bayesbrief.data.timeline import is_time_column, words_of
from bayesbrief.designs.compression import number_cells
from bayesbrief.designs.pilot import MOST_ROWS
from bayesbrief.results.finding import Finding
from bayesbrief.sources.reading import Table

MANY_ROWS_EACH = 50


def check_clusters(sample: Observations, table: Table, columns: list[str], analysis: Analysis) -> list[Finding]:
    if analysis.row_count:
        sample = sample.one_row_each(MOST_ROWS)
    candidates = (read_units(sample, table, column) for column in columns if holds_labels(table, column))
    findings = [finding for units in candidates if (finding := _check(units, table, analysis))]
    return sorted(findings, key=lambda finding: finding.effect != "withhold")[:1]


def _check(units: Units, table: Table, analysis: Analysis) -> Finding | None:
    sample, column = units.sample, units.column
    names_individuals = column_names.names_individuals(column)
    is_certain = names_individuals and not _could_be_shared(units, table)
    rows = sample.weight.sum() if is_certain or analysis.row_count else int(np.count_nonzero(np.bincount(sample.row)))
    too_few = 2 if names_individuals else 3
    if len(sample.y) < 4 or units.count == rows or units.count <= max(sample.group_count, too_few):
        return None
    repeats = 1 - units.count / rows
    if not is_certain:
        if not (_act_as_individuals(units, repeats) if names_individuals else _act_as_clusters(units, table, rows)):
            return None
    elif sample.has_groups and sample.group_count == 2 and repeats < FEW_REPEATS:
        return Finding(code="repeated_identifier", case="few", facts={"repeats": rows - units.count, "column": column})
    if units.crossing >= 0.5:
        return finding_about(units, analysis, Finding(code="unmarked_pairs", effect="withhold"))
    facts = {"rows": rows, "units": units.count}
    effect = "withhold" if repeats >= FEW_REPEATS else "warn"
    return finding_about(units, analysis, Finding(code="repeated_identifier", effect=effect, facts=facts))


def _could_be_shared(units: Units, table: Table) -> bool:
    """People share names. Under `customer`, plain words or a few labels on hundreds of rows may be kinds."""
    if column_names.is_bare_noun(units.column):
        labels = first_labels(table, units.column).categories
        is_broad = units.count < MANY_UNITS and len(units.index) > MANY_ROWS_EACH * units.count
        return is_broad or not any(letter.isdigit() for label in labels for letter in label)
    return words_of(units.column).endswith("name")


def _act_as_individuals(units: Units, repeats: float) -> bool:
    """Chance would not keep many repeats within their groups, nor put everyone once in each group."""
    if units.sample.has_groups and repeats >= 0.4:
        is_paired = units.have_one_row_per_group and units.crossing > 0.9
        if units.lie_within_groups or is_paired:
            return True
    is_enough = min(units.count, len(units.index) - units.count) >= MANY_UNITS  # a few repeats can tie by chance
    return is_enough and p_intraclass(units.sample, units.index) < FALSE_ALARM_RATE


def _act_as_clusters(units: Units, table: Table, rows: float) -> bool:
    """Any other column counts only if it holds pairs, or clusters within the groups, that really are alike."""
    if units.have_one_row_per_group and units.count >= 5:  # itself telling, so less evidence will do
        return p_intraclass(units.sample, units.index) < 10 * FALSE_ALARM_RATE
    if not units.lie_within_groups:
        return False
    if column_names.is_identifier_name(units.column) and units.count >= 10 and rows < 10 * units.count:
        return p_intraclass(units.sample, units.index) < 10 * FALSE_ALARM_RATE
    could_be_units = _are_several(units) if units.sample.has_groups else _look_sampled(units, table)
    return could_be_units and p_intraclass(units.sample, units.index) < FALSE_ALARM_RATE


def _are_several(units: Units) -> bool:
    """Where a group has one label, the labels are its subdivisions, such as doses, not a sample of units."""
    sample = units.sample
    fewest = min(len(np.unique(units.index[sample.group == index])) for index in range(sample.group_count))
    return fewest >= 2


def _look_sampled(units: Units, table: Table) -> bool:
    """Without groups to lie within, only its name or layout tells a cluster from a trait such as species."""
    if column_names.names_units(units.column):
        return True
    if units.count < MANY_UNITS or column_names.names_categories(units.column) or is_time_column(table, units.column):
        return False
    index, x = units.index, units.sample.x
    come_in_blocks = np.count_nonzero(np.diff(index[np.argsort(units.sample.row, kind="stable")])) < units.count
    share_predictor = x is not None and number_cells(index, x).max() < units.count
    return bool(come_in_blocks or share_predictor or np.ptp(np.bincount(index)) == 0)
