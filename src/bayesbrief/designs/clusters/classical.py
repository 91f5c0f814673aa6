"""The classical test with clusters: least squares in which each cluster counts once, with jackknife errors.

In a balanced design it is the t test of the clusters' own differences or slopes. MacKinnon, Nielsen and Webb (2023).
"""

import numpy as np
from scipy import stats

from bayesbrief.data.codes import lies_within
from bayesbrief.data.observations import Observations
from bayesbrief.designs.clusters.cells import values_if_constant
from bayesbrief.designs.compression import number_cells
from bayesbrief.designs.design import Design
from bayesbrief.designs.points import Columns
from bayesbrief.designs.t_test import t_test
from bayesbrief.results.models import Classical

NAME = "Cluster jackknife"
MOST_FOLDS = 500  # more clusters than this are left out a few at a time


def cluster_jackknife(sample: Observations, design: Design) -> Classical:
    assert sample.clusters is not None
    factors = [number_cells(codes) for codes in sample.clusters.T]
    weights = sample.weight / np.bincount(factors[0], sample.weight)[factors[0]]
    tested, others, x_scale = _columns(sample, design)
    columns = np.column_stack([tested, others, sample.y - design.reference])
    if np.isnan(values_if_constant(tested[:, 0], factors[0])).mean() > 0.5:  # each cluster is its own control
        columns -= np.column_stack([np.bincount(factors[0], weights * each) for each in columns.T])[factors[0]]
    outermost = [factors[0], *(codes for codes in factors if not lies_within(codes, factors[0]))]
    found = [_jackknife(columns, weights, codes, tested.shape[1]) for codes in outermost]
    estimate, covariance = found[0][0] / x_scale, np.sum([each for _, each in found], axis=0) / x_scale**2
    freedom = min(codes.max() for codes in outermost) - lies_within(factors[0], tested[:, 0]) * design.has_free_level
    if freedom < len(estimate) or not np.linalg.det(covariance) > 0:
        return Classical()
    if len(estimate) > 1:  # Hotelling's
        left = freedom - len(estimate) + 1
        ratio = estimate @ np.linalg.solve(covariance, estimate) * left / (len(estimate) * freedom)
        return Classical(
            test=f"{NAME} F test", statistic=ratio, df=left, p_value=stats.f.sf(ratio, len(estimate), left)
        )
    return t_test(f"{NAME} t test", estimate[0], np.sqrt(covariance[0, 0]), freedom)


def _columns(sample: Observations, design: Design) -> tuple[np.ndarray, np.ndarray, float]:
    """Those of the effect, the others, and the predictor's unit."""
    columns = Columns.of(sample)
    shown = design.shown(sample, lambda x: (x - columns.x_centre) / columns.x_scale)
    x, covariates = np.split(columns.values, [int(columns.has_predictor)], axis=1)
    by_group = np.broadcast_to(x, (sample.group_count, *x.shape))
    tested, free = (
        np.broadcast_to(each, (*by_group.shape[:2], each.shape[2]))[sample.group, np.arange(len(x))]
        for each in (design.effect_columns(shown, by_group), design.free_columns(by_group))
    )
    return tested, np.column_stack([np.ones((len(x), int(design.has_free_level))), free, covariates]), columns.x_scale


def _jackknife(
    columns: np.ndarray, weights: np.ndarray, codes: np.ndarray, tested: int
) -> tuple[np.ndarray, np.ndarray]:
    """The first coefficients of the last column on the others, and their covariance."""
    fold = codes % MOST_FOLDS
    order = np.argsort(fold, kind="stable")
    parts = np.split((columns * np.sqrt(weights)[:, None])[order], np.cumsum(np.bincount(fold))[:-1])
    products = np.array([part.T @ part for part in parts])
    left = products.sum(axis=0) - np.concatenate([0 * products[:1], products])
    whole, *without = (np.linalg.pinv(left[:, :-1, :-1], rtol=1e-10, hermitian=True) @ left[:, :-1, -1:])[:, :tested, 0]
    deviations = np.array(without) - whole
    return whole, deviations.T @ deviations * (len(parts) - 1) / len(parts)
