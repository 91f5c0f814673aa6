"""A sample standardised and compressed into the arrays that models take."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from bayesbrief.data.observations import Observations
from bayesbrief.data.tally import Tally, robust_sd
from bayesbrief.designs.clusters.cells import merge_within_clusters
from bayesbrief.designs.compression import FEW_POINTS, cell_width, merge_cells, merge_equal, number_cells
from bayesbrief.designs.design import Design
from bayesbrief.designs.link import Link
from bayesbrief.designs.once import once_per_sample
from bayesbrief.designs.pilot import least_squares, pilot_fit, typical_size
from bayesbrief.designs.pooled import Pooled, pool_cells
from bayesbrief.errors import InputError

MOST_ADJUSTED_POINTS = 6000
FEW_COLUMNS, FEW_DISTINCT, FEW_LENT_POINTS = 8, 3000, 40
ARM, OFFSET = "arm", "arm_offset"
BAND_WIDTH = 0.4  # in SDs of the predictor
CLUSTERED_WIDTH = 0.5  # of a cell within a cluster, on the link scale
EXACT = 1e-8  # in robust SDs

type Block = tuple[np.ndarray, np.ndarray]  # one group's points x (y, predictor, covariates), and their weights


@dataclass(frozen=True)
class Points:
    """Arrays are groups x points, so that a group's centre and spread broadcast. Padding has weight 0."""

    y: np.ndarray
    weights: np.ndarray
    x: np.ndarray  # groups x points x (1 with a predictor, else 0)
    covariates: np.ndarray  # groups x points x columns, whitened
    centre: float  # the outcome is centre + scale * y
    scale: float
    x_centre: float
    x_scale: float
    response: dict[str, np.ndarray]  # the rest of the outcome, by role; the models get each under its name
    example: np.ndarray | None = None  # with clusters: for each point, an observation from the same ones
    pooled: Pooled | None = None  # `response` then has each point's `arm` and `offset`


@dataclass(frozen=True)
class Columns:
    """The standardised predictor, then the whitened covariates, as rows x columns."""

    values: np.ndarray
    has_predictor: bool
    x_centre: float = 0.0
    x_scale: float = 1.0

    @classmethod
    def of(cls, sample: Observations) -> Self:
        covariates = np.empty((len(sample.y), 0))
        if sample.covariates is not None:
            covariates = _whiten(sample.covariates, sample.weight)
        if sample.x is None:
            return cls(covariates, has_predictor=False)
        centre = float(np.average(sample.x, weights=sample.weight))
        scale = float(np.sqrt(np.average((sample.x - centre) ** 2, weights=sample.weight)))
        return cls(np.column_stack([(sample.x - centre) / (scale or 1), covariates]), True, centre, scale)


@once_per_sample
def to_points(sample: Observations, design: Design, link: Link, compress: bool = True, pool: bool = True) -> Points:
    """An outcome that is modelled through a link stays as it is, and must be whole numbers."""
    centre, scale = _standardisation(sample, design) if link.is_identity else (0.0, 1.0)
    columns = Columns.of(sample)
    if sample.clusters is not None:
        blocks = _clustered_blocks(sample, link, (sample.y - centre) / scale, columns.values)
    elif sample.is_adjusted:
        blocks, pooled = _adjusted_blocks(sample, link, (sample.y - centre) / scale, columns.values, compress, pool)
        if pooled:
            return replace(from_blocks(blocks, columns, centre, scale, (ARM, OFFSET)), pooled=pooled)
    else:
        compress &= link.is_identity
        n = sample.weight.sum()
        most = FEW_POINTS / max(2, sample.group_count) if compress else np.inf
        if compress and design.others:  # every group is padded to the length of those that lend
            most = min(most, FEW_LENT_POINTS)
        blocks = [_plain_block(Tally((t.values - centre) / scale, t.counts), n, most) for t in sample.tallies]
    return from_blocks(blocks, columns, centre, scale)


def from_blocks(
    blocks: list[Block], columns: Columns, centre: float = 0.0, scale: float = 1.0, roles: tuple[str, ...] = ()
) -> Points:
    """A block's columns are y, the further `roles` of the response, the predictor, the covariates and any example."""
    longest = max(len(weights) for _, weights in blocks)
    values = np.stack([np.pad(block, ((0, longest - len(block)), (0, 0)), "edge") for block, _ in blocks])
    weights = np.stack([np.pad(weights, (0, longest - len(weights))) for _, weights in blocks])
    ends = np.cumsum([1, len(roles), columns.has_predictor, columns.values.shape[1] - columns.has_predictor])
    y, further, x, covariates, last = map(np.ascontiguousarray, np.split(values, ends, axis=2))
    response = {role: np.ascontiguousarray(further[..., index]) for index, role in enumerate(roles)}
    example = last[..., 0].astype(int) if last.size else None
    return Points(
        y[..., 0], weights, x, covariates, centre, scale, columns.x_centre, columns.x_scale, response, example
    )


def _standardisation(sample: Observations, design: Design) -> tuple[float, float]:
    if not sample.robust_sd:
        what = "change from before to after" if sample.before is not None else "outcome"
        raise InputError(f"The {what} never varies within a group, so there is no spread to judge a difference by.")
    if not design.has_free_level:
        return design.reference, sample.robust_sd
    return float(np.median([tally.median for tally in sample.tallies])), sample.robust_sd


def _whiten(covariates: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Uncorrelated columns of unit variance, on which a spherical prior is Zellner's g prior."""
    varying = covariates[:, np.ptp(covariates, axis=0) > 0]
    centred = varying - np.average(varying, axis=0, weights=weights)
    centred /= np.sqrt(np.average(centred**2, axis=0, weights=weights))
    variances, directions = np.linalg.eigh((centred.T * weights) @ centred / weights.sum())
    kept = variances > 1e-9
    return centred @ (directions[:, kept] / np.sqrt(variances[kept]))


def _plain_block(tally: Tally, n: float, most: float) -> Block:
    if len(tally.values) <= most:
        return tally.values[:, None], tally.counts
    key = _cell_key(tally.values - tally.median, robust_sd([tally]), cell_width(n))
    return merge_cells(tally.values[:, None], tally.counts, number_cells(key))


def _adjusted_blocks(
    sample: Observations, link: Link, y: np.ndarray, columns: np.ndarray, compress: bool, pool: bool
) -> tuple[list[Block], Pooled | None]:
    members, design = _checked_design(sample, link, y, columns)
    is_wide = columns.shape[1] > FEW_COLUMNS
    if not compress or len(y) <= FEW_POINTS:
        rows = np.column_stack([y, columns])
        return [merge_equal(rows[member], sample.weight[member]) for member in members], None
    if is_wide:  # equal rows have equal sums, and sums sort far faster than rows
        sums = np.einsum("ij,j->i", columns, np.sqrt(np.arange(2, columns.shape[1] + 2) + np.pi)).round(9)
        distinct = number_cells(sample.group, y, sums)
        if distinct.max() < FEW_DISTINCT:
            first, weights = np.unique(distinct, return_index=True)[1], np.bincount(distinct, sample.weight)
            rows = np.column_stack([y[first], columns[first]])
            return [(rows[member[first]], weights[member[first]]) for member in members], None

    # Cells must be narrow in what the likelihood sees, both with the effect and without it.
    slopes = pilot_fit(design, y, sample.weight, link)
    fitted, (_, slopes, own_slopes) = design @ slopes, np.split(slopes, np.cumsum([len(members), columns.shape[1]]))
    slopes = np.tile(slopes, (len(members), 1))
    slopes[1 : 1 + len(own_slopes), :1] += own_slopes[:, None]
    design = without_effect_columns(sample, columns)
    without_effect = design @ pilot_fit(design, y, sample.weight, link)
    del design
    width = cell_width(sample.weight.sum())
    leverage = np.log2(np.mean(columns**2, axis=1).clip(4)).astype(int) if columns.size else np.zeros(len(y))
    if link.is_identity:
        spread = typical_size(y - fitted)
        first = number_cells(leverage, _cell_key(y - fitted, 1.5 * spread, width))
    else:
        spread = 1.0
        first = number_cells(leverage, y, np.floor(fitted / (2 * width)), predictor_bands(sample, columns))
    is_pooled = pool and is_wide
    per_cell = 6 if is_pooled else 2 + 2 * columns.shape[1]
    # Where the effect is large that takes too many cells; then the model without it has lost anyway.
    for widening in 2.0 ** np.arange(12):
        cell = number_cells(first, _cell_key(fitted - without_effect, 1.5 * spread, width * widening))
        if np.bincount(cell).clip(max=per_cell).sum() <= (FEW_DISTINCT / 2 if is_pooled else MOST_ADJUSTED_POINTS):
            break
    if is_pooled:
        return _pooled_blocks(sample, link, y, columns, slopes, fitted, cell)

    blocks = []
    for member, own in zip(members, slopes * link.is_identity, strict=True):
        # With the residual as the first column, the other columns' points leave it unchanged.
        rows = np.column_stack([y[member] - columns[member] @ own, columns[member]])
        values, weights = merge_cells(rows, sample.weight[member], number_cells(cell[member]))
        values[:, 0] += values[:, 1:] @ own
        if not link.is_identity:
            values[:, 0] = values[:, 0].round()
        blocks.append(merge_equal(values, weights))
    return blocks, None


def _pooled_blocks(
    sample: Observations,
    link: Link,
    y: np.ndarray,
    columns: np.ndarray,
    slopes: np.ndarray,
    fitted: np.ndarray,
    cell: np.ndarray,
) -> tuple[list[Block], Pooled]:
    """`slopes` is groups x columns and `fitted` the linear predictor, both from the pilot."""
    first = int(sample.x is not None)
    mean = link.inverse(fitted.clip(-12, 12))
    information = link.derivative(mean) ** 2 / link.variance(mean)
    blocks, roots = [], []
    for index, own in enumerate(slopes * link.is_identity):
        member = sample.group == index
        x, covariates = np.split(columns[member], [first], axis=1)
        explained = covariates @ own[first:]
        leading = np.column_stack([y[member] - explained - x @ own[:first], x])
        values, weights, root = pool_cells(
            leading, covariates, sample.weight[member], information[member], number_cells(cell[member])
        )
        outcome, kept, arm = values[:, 0], values[:, 1:-1], values[:, -1]
        # Outcome and predictor alike get a real row's share of the covariates, so that predictions spread as data do.
        spread_evenly = np.arange(len(weights)) * (np.sqrt(5) - 1) / 2 % 1
        offset = np.quantile(explained, spread_evenly, weights=sample.weight[member], method="inverted_cdf")
        offset -= kept[:, first:] @ own[first:]
        offset -= np.average(offset, weights=weights)
        outcome = outcome + kept @ own + offset if link.is_identity else outcome.round()
        blocks.append(merge_equal(np.column_stack([outcome, arm, offset, kept]), weights))
        roots.append(root)
    return blocks, Pooled(np.array(roots), slopes[0, first:])


def _clustered_blocks(sample: Observations, link: Link, y: np.ndarray, columns: np.ndarray) -> list[Block]:
    """On the identity link the models are Normal, for which merging is exact; it only must not hide a bend."""
    members, design = _checked_design(sample, link, y, columns)
    keys = [np.zeros(len(y)) if link.is_identity else y]
    if sample.x is not None and not (link.is_identity and len(y) > MOST_ADJUSTED_POINTS):
        keys.append(predictor_bands(sample, columns))
    if columns.size and not link.is_identity:
        keys.append(np.floor(design @ pilot_fit(design, y, sample.weight, link) / CLUSTERED_WIDTH))
    values, alike = np.column_stack([y, columns]), number_cells(*keys)
    return [merge_within_clusters(sample, member, values, alike) for member in members]


def _checked_design(
    sample: Observations, link: Link, y: np.ndarray, columns: np.ndarray
) -> tuple[list[np.ndarray], np.ndarray]:
    """Each group's rows, and a column for each group followed by `columns` and any slopes of the groups' own."""
    members = [sample.group == index for index in range(sample.group_count)]
    design = np.column_stack([*members, columns, sample.slope_terms])
    refuse_collinear(design, sample)
    if link.is_identity and np.abs(y - design @ least_squares(design, y, sample.weight)).max() < EXACT:
        raise InputError("The outcome follows exactly from the other columns, so there is no uncertainty to weigh.")
    return members, design


def predictor_bands(sample: Observations, columns: np.ndarray) -> np.ndarray:
    """A flat line's likelihood needs no such cells, but the check for a bend and the residual plot do."""
    return np.zeros(len(columns)) if sample.x is None else np.floor(columns[:, 0] / BAND_WIDTH)


def without_effect_columns(sample: Observations, columns: np.ndarray) -> np.ndarray:
    """The design of the model with no effect, given the values of `Columns`."""
    if sample.x is not None and sample.has_groups:
        return np.column_stack([np.eye(sample.group_count)[sample.group], columns])
    return np.column_stack([np.ones(len(columns)), columns[:, sample.x is not None :]])


def refuse_collinear(design: np.ndarray, sample: Observations) -> None:
    """`design` has a column per group, then those of `Columns`."""
    if np.linalg.matrix_rank(design.T @ design, hermitian=True, rtol=1e-11) < design.shape[1]:
        compared = "groups" if sample.x is None else "groups and the predictor" if sample.has_groups else "predictor"
        raise InputError(f"The {compared} never vary apart from the covariates, so their effects cannot be told apart.")


def _cell_key(offsets: np.ndarray, scale: float, width: float) -> np.ndarray:
    return np.round(np.arcsinh(offsets / scale) / width).astype(np.int64)
