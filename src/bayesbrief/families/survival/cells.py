"""Subjects as weighted points on the clock. A point stands for whole subjects, so LOO leaves out subjects."""

from dataclasses import dataclass

import numpy as np

from bayesbrief.data.observations import Observations
from bayesbrief.designs.clusters.cells import merge_within_clusters
from bayesbrief.designs.compression import FEW_POINTS, merge_cells, merge_equal, number_cells
from bayesbrief.designs.link import POISSON
from bayesbrief.designs.once import once_per_sample
from bayesbrief.designs.pilot import pilot_fit
from bayesbrief.designs.points import Columns, Points, from_blocks, refuse_collinear
from bayesbrief.families.survival.clock import Clock
from bayesbrief.families.survival.kaplan_meier import SEEN

SMALL_STEP = 0.02  # below it, an event's log-likelihood is all but linear in the step's logarithm
RISK_WIDTH, MOST_POINTS, MOST_CASES = 0.5, 2500, 24


@dataclass(frozen=True)
class Cells:
    clock: Clock
    points: Points  # `y` is the time in the user's units
    cases: np.ndarray  # covariates that stand for all rows: cases x columns
    shares: np.ndarray

    @property
    def seen(self) -> np.ndarray:
        return self.points.response["ending"].round() % 2

    @property
    def piece(self) -> np.ndarray:
        return self.points.response["ending"].round().astype(int) // 2


@once_per_sample
def to_cells(sample: Observations, end: float) -> Cells:
    """Whoever is followed to `end` is censored there."""
    clock, columns = Clock.of(sample, end), Columns.of(sample)
    seen = (sample.response[SEEN] == 1) & (sample.y < end)
    last_step = np.searchsorted(clock.times, sample.y, side="right") - 1
    reading = clock.readings[last_step + 1 - seen]  # as far as the subject is known to have lasted
    step = np.where(seen, clock.steps[last_step], 1.0)
    ending = 2 * clock.piece[last_step.clip(0)] + seen

    members = [sample.group == index for index in range(sample.group_count)]
    risks = np.empty((len(seen), 0))
    if sample.is_adjusted:
        exposure = (reading + seen * step.clip(max=1) / 2).clip(1e-9)
        risks = _rough_log_risks(sample, np.column_stack([*members, columns.values]), seen, exposure)
    rows = np.column_stack([sample.y, ending, reading, np.log(step), columns.values])
    alike = number_cells(sample.group, ending, np.floor(2 * np.log2(step.clip(SMALL_STEP))))
    if sample.clusters is not None:
        cell = number_cells(alike, *np.round(risks / RISK_WIDTH).T)
        blocks = [merge_within_clusters(sample, member, rows, cell) for member in members]
    elif sample.weight.sum() <= FEW_POINTS:
        blocks = [merge_equal(rows[member], sample.weight[member]) for member in members]
    else:
        cell = _split_by_risk(alike, risks, points_per_cell=2 * rows.shape[1])
        blocks = [merge_cells(rows[member], sample.weight[member], number_cells(cell[member])) for member in members]
    points = from_blocks(blocks, columns, roles=("ending", "reading", "log_step"))
    covariates = columns.values[:, columns.has_predictor :]
    if not covariates.size:
        return Cells(clock, points, np.empty((1, 0)), np.ones(1))
    return Cells(clock, points, *_cases(covariates, risks[:, -1], sample.weight))


def _rough_log_risks(sample: Observations, design: np.ndarray, seen: np.ndarray, exposure: np.ndarray) -> np.ndarray:
    """Rows x the parts that are due to the predictor and to the covariates, for those that there are."""
    refuse_collinear(design, sample)
    slopes = pilot_fit(design, seen / exposure, sample.weight * exposure, POISSON)
    first = sample.group_count + (sample.x is not None)
    parts = [design[:, first:] @ slopes[first:]] if design.shape[1] > first else []
    if sample.x is not None:  # its effect may change over time, even where it is 0 on the whole
        parts.insert(0, design[:, first - 1] * max(abs(slopes[first - 1]), RISK_WIDTH))
    return np.column_stack([np.empty((len(seen), 0)), *parts])


def _split_by_risk(alike: np.ndarray, risks: np.ndarray, points_per_cell: int) -> np.ndarray:
    for width in RISK_WIDTH * 1.5 ** np.arange(8):
        cell = number_cells(alike, *np.round(risks / width).T) if risks.size else alike
        if np.bincount(cell).clip(max=points_per_cell).sum() <= MOST_POINTS:
            break
    return cell


def _cases(covariates: np.ndarray, risk: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Rows with nearly the same risk become one case."""
    cell = number_cells(np.floor(MOST_CASES * (risk - risk.min()) / (np.ptp(risk) or 1)))
    totals = np.bincount(cell, weights)
    sums = np.column_stack([np.bincount(cell, weights * column) for column in covariates.T])
    return sums / totals[:, None], totals / totals.sum()
