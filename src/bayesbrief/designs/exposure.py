"""Counts with their exposure, as the cells that models take."""

import numpy as np

from bayesbrief.data.observations import Observations
from bayesbrief.data.rows import EXPOSURE
from bayesbrief.designs.clusters.cells import merge_within_clusters
from bayesbrief.designs.compression import FEW_POINTS, cell_width, merge_cells, merge_equal, number_cells
from bayesbrief.designs.link import POISSON
from bayesbrief.designs.pilot import pilot_fit
from bayesbrief.designs.points import (
    MOST_ADJUSTED_POINTS,
    Columns,
    Points,
    from_blocks,
    predictor_bands,
    refuse_collinear,
    without_effect_columns,
)

WIDER = 4  # than cells of a Student-t model, whose log-likelihood bends far more than an exponential does


def at_average_exposure(events: np.ndarray, exposure: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Counts and weights whose regression without an offset is the Poisson regression with one."""
    relative = exposure / np.average(exposure, weights=weights)
    return events / relative, weights * relative


def compared_terms(sample: Observations, terms: int) -> np.ndarray:
    """Differences x terms, where the terms are a level per group, then those of `predictors`."""
    columns = np.eye(terms)
    if sample.has_groups and sample.x is not None:
        return columns[1 - sample.group_count :]
    return columns[1 : sample.group_count] - columns[0] if sample.has_groups else columns[[int(sample.x is not None)]]


def exposure_points(sample: Observations, events: np.ndarray) -> Points:
    columns, exposure = Columns.of(sample), sample.response[EXPOSURE]
    members = [sample.group == index for index in range(sample.group_count)]
    if sample.is_adjusted:
        refuse_collinear(np.column_stack([*members, columns.values]), sample)
    rows = np.column_stack([events, np.log(exposure), columns.values])
    cell = np.arange(len(events)) if len(events) <= FEW_POINTS else _cells(sample, events, members, columns.values)
    blocks = []
    for member in members:
        if sample.clusters is None:
            values, weights = merge_equal(*merge_cells(rows[member], sample.weight[member], number_cells(cell[member])))
        else:
            values, weights = merge_within_clusters(sample, member, rows, cell)
        values[:, 0], values[:, 1] = values[:, 0].round(), np.exp(values[:, 1])
        blocks.append((values, weights))
    return from_blocks(blocks, columns, roles=(EXPOSURE,))


def _cells(sample: Observations, events: np.ndarray, members: list[np.ndarray], columns: np.ndarray) -> np.ndarray:
    """Rows share a cell if they have the same count, and much the same expected count with the effect and without."""
    exposure = sample.response[EXPOSURE]
    exact, keys = events, [np.log(exposure)]
    if sample.is_adjusted:
        scaled = at_average_exposure(events, exposure, sample.weight)
        designs = np.column_stack([*members, columns, sample.slope_terms]), without_effect_columns(sample, columns)
        fitted, without_effect = (each @ pilot_fit(each, *scaled, POISSON) for each in designs)
        keys = [keys[0] + fitted, fitted - without_effect]
        exact = (
            number_cells(np.log2(np.mean(columns**2, axis=1).clip(4)).astype(int), events) if columns.size else events
        )
        exact = number_cells(exact, predictor_bands(sample, columns))
    width = WIDER * cell_width(max(sample.weight.sum(), sample.weight @ events))
    for widening in (1, 2, 4):
        cell = number_cells(exact, *(np.floor(key / (width * widening)) for key in keys))
        if np.bincount(cell).clip(max=4 + 2 * columns.shape[1]).sum() <= MOST_ADJUSTED_POINTS:
            break
    return cell
