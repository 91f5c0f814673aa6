"""The groups outside a contrast, whose rows help to measure what its models share: a spread, covariates, clusters.

Each has a free level, so it says nothing about the difference itself.
"""

from dataclasses import replace

import numpy as np
from scipy import special

from bayesbrief.data.codes import lies_within
from bayesbrief.data.observations import Observations
from bayesbrief.designs.compression import number_cells
from bayesbrief.designs.design import Design
from bayesbrief.designs.lack_of_fit import LackOfFit
from bayesbrief.designs.least_squares import LeastSquares
from bayesbrief.designs.link import Link
from bayesbrief.designs.pilot import MOST_ROWS, least_squares, pilot_fit

UNLIKE_P = 0.03  # over all groups. It is lenient, as leaving a group out costs only precision.


def alike_groups(sample: Observations, link: Link, shares_spread: bool) -> list[int]:
    """Those left once the groups with a spread, a shape or covariate slopes of their own are set aside, worst first."""
    few = sample.thinned(MOST_ROWS)
    alike = [int(index) for index in np.flatnonzero(few.sizes)]
    while len(alike) > 2:
        p_values = _p_values_of_likeness(few.of_groups(alike), link, shares_spread)
        if p_values.min() >= UNLIKE_P / len(alike):
            break
        del alike[p_values.argmin()]
    return alike


def can_lend(sample: Observations, index: int) -> bool:
    """Whether the group has rows to spare after its own level and slope."""
    if sample.x is None:
        return bool(sample.sizes[index] > 1)
    return bool(sample.sizes[index] > 2 and np.ptp(sample.x[sample.group == index]))


def merged_others(sample: Observations, design: Design) -> tuple[Observations, Design]:
    """The other groups as one, so that the models need no parameter for each. For an outcome without a link.

    Each group's residuals keep their sums of squares and products, and their weights lose the degrees of freedom that
    its level and slope took. For Normal models that is the same as integrating those out under flat priors.
    """
    if design.others < 2 or sample.clusters is not None:
        return sample, design
    first = sample.group_count - design.others
    is_other, weight = sample.group >= first, sample.weight.astype(float)
    given = np.column_stack([sample.y, *([] if sample.covariates is None else [sample.covariates])])
    values = given.astype(float)
    for index in range(first, sample.group_count):
        rows = sample.group == index
        own = np.ones((rows.sum(), 1))
        if sample.x is not None:
            own = np.column_stack([own, (sample.x[rows] - sample.x[rows].mean()) / sample.x[rows].std()])
        kept = 1 - own.shape[1] * (1 - 1 / design.others) / sample.sizes[index]  # the merged group has its own level
        values[rows] = (values[rows] - own @ least_squares(own, values[rows], weight[rows])) / np.sqrt(kept)
        weight[rows] *= kept
    # Levels are reported at the covariates' mean over all rows, which must therefore stay where it was.
    missing = np.average(given, axis=0, weights=sample.weight) * weight.sum() - weight @ values
    values[is_other] += missing / weight[is_other].sum()
    merged = replace(
        sample,
        labels=sample.labels[: first + 1],
        group=sample.group.clip(max=first),
        y=values[:, 0],
        weight=weight,
        covariates=None if sample.covariates is None else values[:, 1:],
    )
    return merged, replace(design, others=1)


def _p_values_of_likeness(sample: Observations, link: Link, shares_spread: bool) -> np.ndarray:
    """For each group against the rest."""
    members = np.eye(sample.group_count)[sample.group]
    predictors = sample.predictors - sample.predictors.mean(axis=0)
    predictors /= predictors.std(axis=0).clip(1e-300)
    design = np.hstack([members, predictors])
    mean = link.inverse((design @ pilot_fit(design, sample.y, sample.weight, link)).clip(max=link.highest))
    variance = _variance(sample, mean, link)
    residuals, scale = (sample.y - mean) / np.sqrt(variance), (link.derivative(mean) / np.sqrt(variance))[:, None]

    tests: list[np.ndarray] = []
    fit = LeastSquares.fit(residuals, predictors * scale, sample.weight, sample.group)
    if sample.cluster is not None:
        cluster = number_cells(sample.cluster)
        if lies_within(cluster, sample.group):
            tests.append(_p_values_between_clusters(sample, cluster, fit.residuals))
        fit = LeastSquares.fit(residuals, design * scale, sample.weight, cluster)
        residuals = fit.residuals
    if sample.covariates is not None:
        first = int(sample.x is not None)
        covariates = predictors[:, first : first + sample.covariates.shape[1]] * scale
        fits = (
            LackOfFit.test(residuals, sample.weight, design * scale, covariates * own[:, None]) for own in members.T
        )
        tests.append(np.array([each.p_value for each in fits]))
    if shares_spread:
        tests += [
            _spread_p_values(sample.group, sample.weight, fit),
            *([_shape_p_values(sample, fit)] if link.is_identity else []),
        ]
    return np.min([np.ones(sample.group_count), *tests], axis=0)


def _variance(sample: Observations, mean: np.ndarray, link: Link) -> np.ndarray:
    """For counts, the negative binomial's, by the method of moments."""
    if link.name != "log":
        return link.variance(mean).clip(1e-12)
    extra = sample.weight @ ((sample.y - mean) ** 2 - mean) / (sample.weight @ mean**2)
    return mean * (1 + max(extra, 0) * mean)


def _p_values_between_clusters(sample: Observations, cluster: np.ndarray, residuals: np.ndarray) -> np.ndarray:
    means = np.bincount(cluster, sample.weight * residuals) / np.bincount(cluster, sample.weight)
    group, once = sample.group[np.unique(cluster, return_index=True)[1]], np.ones(len(means))
    return _spread_p_values(group, once, LeastSquares.fit(means, np.empty((len(means), 0)), once, group))


def _spread_p_values(group: np.ndarray, weight: np.ndarray, fit: LeastSquares) -> np.ndarray:
    """Two-sided F tests."""
    squares = np.bincount(group, weight * fit.residuals**2)
    freedom = np.bincount(group, weight - fit.leverages).clip(0)
    rest = (freedom.sum() - freedom).clip(1e-9)
    share = (squares / (squares.sum() or 1)).clip(0, 1)
    below = special.betainc(freedom.clip(1e-9) / 2, rest / 2, share)
    above = special.betainc(rest / 2, freedom.clip(1e-9) / 2, 1 - share)
    return np.where(np.minimum(freedom, rest) >= 0.5, 2 * np.minimum(below, above), 1.0)


def _shape_p_values(sample: Observations, fit: LeastSquares) -> np.ndarray:
    """Of the gaps in skewness and kurtosis, with Jarque and Bera's variances or, if larger, those in the rest."""
    group, weight, sizes = sample.group, sample.weight, sample.sizes
    scores = fit.residuals / np.sqrt(np.bincount(group, weight * fit.residuals**2) / sizes).clip(1e-300)[group]
    normal_kurtosis = 3 * (sizes - 1) / (sizes + 1)
    rest, statistic = sizes.sum() - sizes, np.zeros(len(sizes))
    for power, expected, least in ((3, 0, 6), (4, normal_kurtosis, 24)):
        hermite = special.hermitenorm(power)
        sums = np.bincount(group, weight * scores**power) - sizes * expected
        squares = np.bincount(group, weight * hermite(scores) ** 2)
        variance = ((squares.sum() - squares) / rest).clip(least)
        statistic += (sums / sizes - (sums.sum() - sums) / rest) ** 2 / (variance * (1 / sizes + 1 / rest))
    return special.chdtrc(2, statistic)
