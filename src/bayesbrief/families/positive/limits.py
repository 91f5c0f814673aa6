"""Values known only to lie beyond a detection limit. Everything here works on logarithms."""

from dataclasses import replace

import numpy as np
from scipy import special, stats

from bayesbrief.data.observations import Observations
from bayesbrief.designs.clusters.cells import merge_within_clusters
from bayesbrief.designs.compression import FEW_POINTS, cell_width, merge_cells, merge_equal, number_cells
from bayesbrief.designs.design import Design
from bayesbrief.designs.pilot import MOST_ROWS, least_squares
from bayesbrief.designs.points import Block, Columns, Points, from_blocks, refuse_collinear
from bayesbrief.errors import InputError

BEYOND = "beyond"  # the role that holds -1 for a value below its limit, 1 for one above, else 0
FEWEST_MEASURED = 2
EM_STEPS = 40
PREDICTION_BANDS, FEW_LIMITS = 6, 30
GOLDEN_RATIO = (1 + np.sqrt(5)) / 2


def is_censored(sample: Observations) -> bool:
    return BEYOND in sample.response and bool(sample.response[BEYOND].any())


def measured(sample: Observations) -> Observations:
    return sample.take(sample.response[BEYOND] == 0) if is_censored(sample) else sample


def refuse_unmeasured_group(sample: Observations) -> None:
    """Limits alone bound a level on one side only."""
    exact = measured(sample)
    for index in range(sample.group_count):
        if len(np.unique(exact.y[exact.group == index])) < FEWEST_MEASURED:
            where = f"Group '{sample.labels[index]}' has" if sample.has_groups else "There are"
            raise InputError(
                f"{where} fewer than {FEWEST_MEASURED} different values within the limits of detection, so the level "
                "cannot be measured. Add a column that says whether each value was detected, and make it the `outcome`."
            )


def mean_score(limit_score: np.ndarray, side: np.ndarray) -> np.ndarray:
    """Of a standard Normal value beyond a limit (the inverse Mills ratio), or of a measured one."""
    beyond = side * np.exp(stats.norm.logpdf(limit_score) - special.log_ndtr(-side * limit_score))
    return np.where(side == 0, limit_score, beyond)


def tobit_fit(logs: Observations) -> tuple[np.ndarray, float]:
    """Each row's centre, and the SD, by expectation-maximisation."""
    few, centre = logs.thinned(MOST_ROWS), logs.predictors.mean(axis=0)
    spread = logs.predictors.std(axis=0).clip(1e-300)

    def columns(sample: Observations) -> np.ndarray:
        return np.hstack([np.eye(sample.group_count)[sample.group], (sample.predictors - centre) / spread])

    design, side = columns(few), few.response[BEYOND]
    expected, variance = few.y, np.zeros(len(side))
    for _ in range(EM_STEPS):
        coefficients = least_squares(design, expected, few.weight)
        fitted = design @ coefficients
        sd = max(float(np.sqrt(np.average((expected - fitted) ** 2 + variance, weights=few.weight))), 1e-9)
        limit = (few.y - fitted) / sd
        score = mean_score(limit, side)
        expected, variance = fitted + sd * score, np.where(side == 0, 0, sd**2 * (1 + limit * score - score**2))
    return columns(logs) @ coefficients, sd


def filled_in(logs: Observations) -> Observations:
    """With plausible values in place of the limits, for summaries and checks of the data. No model sees them."""
    if not is_censored(logs):
        return logs
    (fitted, sd), side, y = tobit_fit(logs), logs.response[BEYOND], logs.y.copy()
    kinds = number_cells(logs.group, side)
    for kind in np.unique(kinds[side != 0]):
        rows = np.flatnonzero(kinds == kind)
        rows = rows[np.argsort(rows * GOLDEN_RATIO % 1)]  # so that depth does not follow the file's order
        weights = logs.weight[rows]
        log_depth = np.log((np.cumsum(weights) - weights / 2) / weights.sum())
        log_tail = special.log_ndtr(side[rows] * (fitted[rows] - y[rows]) / sd)
        y[rows] = fitted[rows] - side[rows] * sd * special.ndtri_exp(log_tail + log_depth)
    return replace(logs, y=y, response={})


def censored_points(logs: Observations, design: Design) -> Points:
    """Each group's limits come first, padded to one length, as `models.censored` needs."""
    refuse_unmeasured_group(logs)
    columns, side = Columns.of(logs), logs.response[BEYOND]
    members = [logs.group == index for index in range(logs.group_count)]
    refuse_collinear(np.column_stack([*members, columns.values]), logs)
    fitted, scale = tobit_fit(logs)
    centre = float(np.average(fitted, weights=logs.weight)) if design.has_free_level else design.reference
    values = np.column_stack([(logs.y - centre) / scale, columns.values])
    # The probability beyond a limit is costly to evaluate, but so smooth that wide cells do.
    width = cell_width(logs.weight.sum()) * np.where(side == 0, 2, 4)
    residual_band = np.round(np.arcsinh((logs.y - fitted) / scale) / width)
    prediction_band = np.floor(PREDICTION_BANDS * (fitted - fitted.min()) / (np.ptp(fitted) or 1))

    def merged(rows: np.ndarray, direction: int) -> Block:
        if logs.clusters is not None:
            bands = number_cells(residual_band, prediction_band) if direction else side
            points, weights = merge_within_clusters(logs, rows, values, bands)
            return np.insert(points, 1, direction, axis=1), weights
        block = values[rows], logs.weight[rows]
        if rows.sum() > (FEW_LIMITS if direction else FEW_POINTS / 2):
            block = merge_cells(*block, number_cells(residual_band[rows], prediction_band[rows]))
        points, weights = merge_equal(*block)
        return np.insert(points, 1, direction, axis=1), weights

    limits = [_joined(*(merged(member & (side == each), each) for each in (-1, 1))) for member in members]
    longest, blocks = max(len(weights) for _, weights in limits), []
    for member, own in zip(members, limits, strict=True):
        exact, missing = merged(member & (side == 0), 0), longest - len(own[1])
        padding = np.repeat(exact[0][-1:], missing, axis=0)
        padding[:, 1] = -1  # below the highest value, which no model finds impossible
        blocks.append(_joined(own, (padding, np.zeros(missing)), exact))
    return from_blocks(blocks, columns, centre, scale, roles=(BEYOND,))


def _joined(*blocks: Block) -> Block:
    return np.vstack([points for points, _ in blocks]), np.concatenate([weights for _, weights in blocks])
