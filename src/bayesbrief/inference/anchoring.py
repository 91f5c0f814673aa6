"""Setting up an integrated model: where its random effects lie, and how many nodes their integral needs."""

from dataclasses import replace

import numpy as np
from scipy.special import ndtri

from bayesbrief.data.tally import Tally
from bayesbrief.inference.function import Data
from bayesbrief.inference.hierarchy import Hierarchy
from bayesbrief.inference.integrated import Anchor, IntegratedFunction, Offsets
from bayesbrief.inference.modes import find_modes
from bayesbrief.inference.target import Target

MOST_STEPS, LONGEST_STEP, SETTLED = 80, 1.0, 1e-4
NUDGE = 0.02
MOST_ROUNDS, ARRIVED = 5, 1.0
NODES, NODE_ERROR = (3, 5, 7, 11, 17, 25, 40), 0.01
OFFSETS = 12
FEW_CLUSTERS, WIDE_SCORE = 500, 1.5


def integrated(rows: Target, hierarchy: Hierarchy, is_normal: bool, is_curved: bool) -> Target:
    """`is_normal`: the log-likelihood is a parabola in the linear predictor. `is_curved`: the levels are not linear."""
    function, weights = unanchored(rows, hierarchy, 0 if is_normal else NODES[1]), hierarchy.copies
    point, covariance = function.anchor.point, np.zeros((function.dimension,) * 2)
    starts = point[None]
    if len(hierarchy.components) > 1 and len(weights) <= FEW_CLUSTERS:  # a few odd clusters can make a second peak
        starts = np.vstack([point, np.append(point[:-1], WIDE_SCORE)])
    for _ in range(1 if is_normal else MOST_ROUNDS):
        function = function if is_normal else function.anchored(_anchor_at(function, point, rows.data))
        target = Target(function, rows.data, weights, starts)
        with np.errstate(all="ignore"):
            modes = find_modes(target.log_density, target.starts, 1 / np.sqrt(1 + weights.sum()))
        if not modes:
            return replace(target, work=function.work)
        step, point, covariance = modes[0].centre - point, modes[0].centre, modes[0].covariance
        starts = np.array([mode.centre for mode in modes])
        if step @ np.linalg.lstsq(covariance, step)[0] < ARRIVED * len(step):
            break
    anchor = _anchor_at(function, point, rows.data)
    if is_normal:  # any three points give the parabola, so the widest and simplest are best
        function = function.anchored(replace(anchor, sds=np.ones(1), movement=np.empty((0, len(anchor.sds)))))
    else:
        function = _with_nodes_enough(function.anchored(anchor), covariance, rows.data)
    function = replace(function, offsets=_offsets(anchor, hierarchy) if is_curved else None)
    return Target(function, rows.data, weights, starts, work=function.work)


def unanchored(rows: Target, hierarchy: Hierarchy, nodes: int = 0) -> IntegratedFunction:
    point = np.append(rows.starts[0], np.zeros(len(hierarchy.components)))
    sites = len(hierarchy.cluster)
    return IntegratedFunction(
        rows, hierarchy, Anchor(point, np.zeros(sites), np.ones(sites), np.empty((0, sites))), nodes
    )


def _anchor_at(function: IntegratedFunction, point: np.ndarray, data: Data) -> Anchor:
    """By Newton's method, at the point and a nudge away along each of the model's own parameters."""
    points = point + NUDGE * np.eye(function.rows.function.dimension + 1, len(point), -1)
    means, sds = _settled(function, points[:1], data, function.anchor.near(points[:1]), function.anchor.sds)
    if not function.nodes:
        return Anchor(point, means[0], sds[0], np.empty((0, means.shape[1])))
    means, _ = _settled(function, points, data, means.repeat(len(points), axis=0), sds)
    return Anchor(point, means[0], sds[0], (means[1:] - means[0]) / NUDGE)


def _settled(
    function: IntegratedFunction, points: np.ndarray, data: Data, means: np.ndarray, sds: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    with np.errstate(all="ignore"):
        prior_sds = function.sds(points, data)
        for _ in range(MOST_STEPS if function.nodes else 1):
            solved = function.solve(function.parabolas(points, data, means, sds), prior_sds)
            step, earlier = np.nan_to_num(solved.means - means), sds
            means = means + (step.clip(-LONGEST_STEP, LONGEST_STEP) if function.nodes else step)
            sds = np.sqrt(np.nan_to_num(solved.variances, nan=1.0).clip(0))
            if np.abs(step).max() < SETTLED and np.allclose(sds, earlier, rtol=0.01):
                break
    return means, sds


def _with_nodes_enough(function: IntegratedFunction, covariance: np.ndarray, data: Data) -> IntegratedFunction:
    """Judged at the mode, and two posterior SDs up the effects' SDs, where the integrands are least like a Normal.

    Over many clusters tiny errors add up, but to much the same all over the posterior, so a constant mends them.
    """
    own, mode = function.rows.function.dimension, function.anchor.point
    upwards = mode + 2 * covariance / np.sqrt(np.diag(covariance))[:, None]
    are_many = len(function.hierarchy.copies) > FEW_CLUSTERS
    points = np.vstack([mode, upwards[own:], upwards[: own if are_many else 0]])
    allowed = NODE_ERROR * np.append(1, np.full(len(mode) - own, np.exp(2)))

    def totals(nodes: int) -> np.ndarray:
        rest, pointwise = replace(function, nodes=nodes).log_densities(points, data)
        return rest + pointwise @ function.hierarchy.copies

    best = totals(NODES[-1])
    for nodes in NODES[:-1]:
        errors = totals(nodes) - best
        if not (np.abs(errors[: len(allowed)]) > allowed).any():
            return replace(function, nodes=nodes)
        if are_many and (np.abs(errors - errors[0]) < NODE_ERROR).all():
            return replace(function, nodes=nodes).topped_up(NODES[-1], data)
    return replace(function, nodes=NODES[-1])


def _offsets(anchor: Anchor, hierarchy: Hierarchy) -> Offsets:
    """The means of equal slices of what the sites' effects may be, with each cluster counting once."""
    sizes = hierarchy.to_sites.sum(axis=1)
    shares = sizes * (hierarchy.copies / (hierarchy.to_clusters @ sizes))[hierarchy.cluster]
    scores = ndtri((np.arange(OFFSETS) + 0.5) / OFFSETS)
    possible = anchor.means[:, None] + anchor.sds[:, None] * scores / scores.std()
    pooled = Tally.of(possible.ravel(), shares.repeat(OFFSETS))
    fine = pooled.values[
        np.searchsorted(np.cumsum(pooled.counts), (np.arange(OFFSETS**2) + 0.5) / OFFSETS**2 * pooled.n)
    ]
    open_variance, known = (np.average(each**2, weights=shares) for each in (anchor.sds, anchor.means))
    return Offsets(fine.reshape(OFFSETS, -1).mean(axis=1), float(open_variance / (open_variance + known)))
