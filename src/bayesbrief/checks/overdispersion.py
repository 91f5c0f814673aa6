"""Rows of events and trials whose rates differ more than chance allows, so that pooling overstates the evidence."""

import numpy as np
from scipy import special

from bayesbrief.checks.thresholds import FALSE_ALARM_RATE, MANY_UNITS, TOLERABLE_INFLATION
from bayesbrief.checks.unit_advice import OVERRULE, finding_about
from bayesbrief.checks.units import Units, holds_labels, read_units
from bayesbrief.config.analysis import Analysis
from bayesbrief.data.column_names import names_units
from bayesbrief.data.observations import Observations
from bayesbrief.data.timeline import is_time_column
from bayesbrief.designs.compression import number_cells
from bayesbrief.designs.least_squares import LeastSquares
from bayesbrief.results.finding import Finding
from bayesbrief.sources.reading import Table

NEWTON_STEPS = 8


def check_overdispersion(sample: Observations, table: Table, columns: list[str], analysis: Analysis) -> list[Finding]:
    if not analysis.trials or sample.weight.max() == 1:
        return []
    trials = np.bincount(sample.row, sample.weight)[sample.row]
    events = np.bincount(sample.row, sample.weight * sample.y)[sample.row]
    firsts = np.unique(sample.row, return_index=True)[1]
    rows = sample.take(firsts)
    every = sorted((read_units(rows, table, column) for column in columns), key=lambda units: -units.count)
    labelled = [each for each in every if holds_labels(table, each.column) or is_time_column(table, each.column)]
    candidates = [units for units in labelled if units.count > rows.group_count]
    # Measurements tie by chance; only one whose every value is in several groups, as a dose's is, sorts the rows.
    shared = [units for units in every if units.count > 1 and units.crossing >= (0.5 if units in labelled else 1)]
    stratum = _strata(rows, table, [units.column for units in shared])
    ratio, p, freedom = _dispersion(rows, events[firsts], trials[firsts], stratum)
    # A handful of rows is more often a breakdown, as by device, unless each belongs to one group alone.
    fewest = 2 if rows.has_groups and not shared else MANY_UNITS - 1
    if round(freedom) < fewest or ratio <= TOLERABLE_INFLATION or p >= FALSE_ALARM_RATE:
        return []
    return [_with_advice(candidates, analysis)]


def _strata(rows: Observations, table: Table, columns: list[str]) -> np.ndarray:
    """Ups and downs that the groups share, as on the same day, cancel out of their difference."""
    stratum = np.zeros(len(rows.y), int)
    for column in columns:
        finer = number_cells(stratum, table.hashes(column, "data")[rows.row])
        if Units(column, rows, finer).crossing >= 0.5:
            stratum = finer
    return stratum


def _dispersion(
    rows: Observations, events: np.ndarray, trials: np.ndarray, stratum: np.ndarray
) -> tuple[float, float, float]:
    """Scatter about a logistic fit over that of chance, its p value, and the degrees of freedom."""
    terms = np.column_stack([np.eye(rows.group_count)[rows.group, 1:], rows.predictors])
    rate = (events + 0.5) / (trials + 1)
    for _ in range(NEWTON_STEPS):
        working = special.logit(rate) + (events / trials - rate) / (rate * (1 - rate))
        line = LeastSquares.fit(working, terms, trials * rate * (1 - rate), stratum)
        previous, rate = rate, special.expit((working - line.residuals).clip(-20, 20))
        if np.allclose(rate, previous, rtol=1e-3):
            break
    spread, free = rate * (1 - rate), (1 - line.leverages).clip(0)
    in_stratum = np.bincount(stratum, trials)[stratum]
    variance = trials * spread * in_stratum / (in_stratum - 1).clip(1)  # fitted rates understate it in small strata
    expected = variance @ free
    if expected < 1:
        return 1.0, 1.0, 0.0
    # Satterthwaite's approximation, with the binomial's kurtosis, which matters when events are rare.
    shape = expected**2 / np.sum(2 * variance**2 * free + variance * (1 - 6 * spread).clip(0) * free**2)
    ratio = np.sum((events - trials * rate) ** 2) / expected
    return ratio, special.gammaincc(shape, shape * ratio), free.sum()


def _with_advice(candidates: list[Units], analysis: Analysis) -> Finding:
    """`candidates` have the most units first."""
    within = [units for units in candidates if units.sample.has_groups and units.lie_within_groups]
    # Groups were assigned to the largest units that lie within them, of which each group needs two.
    assigned = [units for units in reversed(within) if units.count >= 2 * units.sample.group_count]
    usable = assigned or [units for units in candidates if units.count >= MANY_UNITS]
    found = Finding(code="overdispersed", effect="withhold", case="no_column", fixes=[OVERRULE])
    if not usable:
        return found
    return finding_about(max(usable, key=lambda units: names_units(units.column)), analysis, found)
