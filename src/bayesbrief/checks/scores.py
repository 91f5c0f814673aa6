"""What each observation adds to the estimate, going by a rough fit that serves every family and design."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from bayesbrief.data.observations import Observations
from bayesbrief.designs.least_squares import LeastSquares
from bayesbrief.designs.link import Link
from bayesbrief.designs.pilot import pilot_fit

MOST_TERMS = 5  # mixtures of this many contrasts stand for those of more groups
PRIOR_GROUP_SIZE, PRIOR_EVENTS = 2, 10
UNCLIPPED = 0.95
LEAST_VARIANCE = 1e-6
ROUNDING = 1e-12


@dataclass(frozen=True, eq=False)
class Scores:
    """An observation's score is its `terms` times its residual. The estimate's error is the sum of the scores."""

    residuals: np.ndarray  # with a mean square of about 1 in each group
    terms: np.ndarray  # terms x observations: what is tested, less what the covariates explain of it
    leverages: np.ndarray
    weight: np.ndarray
    group: np.ndarray
    fitted: np.ndarray  # directions x observations: the level and any slope, orthonormal within each group

    @classmethod
    def of(
        cls, sample: Observations, link: Link, given: list[np.ndarray], strata: np.ndarray | None = None
    ) -> Self | None:
        """`given` are clusters that the models allow for; `strata` get a level each. None if the fit is perfect."""
        weight, group = sample.weight, sample.group.astype(np.intp)
        tested, adjusted = tested_terms(sample), _adjusted_terms(sample)
        slopes = adjusted if sample.x is None else np.vstack([tested, adjusted])
        residuals, precision = _pearson_residuals(sample, link, slopes)
        level = precision
        tested, adjusted = tested * precision, adjusted * precision
        for cluster in given:
            shrinkage = _shrinkage(residuals, weight, cluster)
            residuals, level, tested, adjusted = (
                _less_means(each, weight, cluster, shrinkage) for each in (residuals, level, tested, adjusted)
            )

        # Dividing by the level's column lets a weighted fit give each group a level without a column for it.
        level = np.where(np.abs(level) < 1e-9, 1e-9, level)
        pull, is_level_enough = weight * level**2, strata is None and sample.x is None
        columns = adjusted if is_level_enough else np.vstack([adjusted, tested])
        fit = LeastSquares.fit(residuals / level, (columns / level).T, pull, group if strata is None else strata)
        mean_square = pull @ fit.residuals**2 / weight.sum()
        if mean_square < 1e-12:
            return None
        directions = [level]
        if sample.x is not None or sample.has_groups:  # otherwise the level itself is what is estimated
            stratum, others = np.zeros_like(group) if sample.x is None else group, (adjusted / level).T
            fits = (LeastSquares.fit(each / level, others, pull, stratum) for each in tested)
            tested = np.array([level * each.residuals for each in fits])
        if sample.x is not None:
            directions.append(tested[0])
        residuals = level * fit.residuals / np.sqrt(mean_square)
        spread = np.sqrt(mean_squares(residuals, weight, group, PRIOR_GROUP_SIZE))[group]
        return cls(
            residuals / spread,
            _orthonormal(tested, weight) * spread,
            (fit.leverages / weight).clip(0, 1),
            weight,
            group,
            np.array([each / np.sqrt(np.bincount(group, weight * each**2).clip(1e-300))[group] for each in directions]),
        )

    def less_common_ratio(self, y: np.ndarray, link: Link, label: np.ndarray) -> Self:
        """One ratio makes a wider gap where the outcome is commoner, which is no sign that the effect varies.

        So the part of each label's gap between groups that its level predicts is taken out, as in Tukey's test.
        """
        weight, group = self.weight, self.group
        overall, means = np.average(y, weights=weight), np.bincount(group, weight * y) / np.bincount(group, weight)
        prior_size = PRIOR_EVENTS / overall
        levels = (np.bincount(label, weight * y) + PRIOR_EVENTS) / (np.bincount(label, weight) + prior_size)
        width = link.derivative(levels)[label]
        squares = np.bincount(group, weight * self.residuals**2), np.bincount(group, weight * (y - means[group]) ** 2)
        gaps = (means - overall) * np.sqrt(squares[0] / squares[1].clip(1e-300))
        return replace(self, residuals=self.residuals - gaps[group] * (width / np.average(width, weights=weight) - 1))

    def within(self, cell: np.ndarray) -> Self:
        """With each cell's mean residual taken out."""
        return replace(self, residuals=_less_means(self.residuals, self.weight, cell, np.ones(cell.max() + 1)))

    def of_the_mean(self) -> Self:
        """The design effect of a mean shows how alike the rows of a label are."""
        return replace(self, terms=np.ones((1, len(self.weight))))


def tested_terms(sample: Observations) -> np.ndarray:
    """Terms x observations: contrasts between the groups, the predictor, their product, or else the mean."""
    count = sample.group_count
    frequencies = np.arange(1, min(count, MOST_TERMS + 1)) if count > 1 else np.zeros(1)
    contrasts = np.cos(np.pi * np.outer(frequencies, np.arange(count) + 0.5) / count)[:, sample.group]
    return contrasts if sample.x is None else contrasts * _standardised(sample.x[None])


def mean_squares(residuals: np.ndarray, weight: np.ndarray, label: np.ndarray, prior_size: float) -> np.ndarray:
    """For each label, drawn towards 1 by `prior_size` observations' worth."""
    return (np.bincount(label, weight * residuals**2) + prior_size) / (np.bincount(label, weight) + prior_size)


def _adjusted_terms(sample: Observations) -> np.ndarray:
    columns = sample.predictors.T[: -sample.slope_terms.shape[1] or None]  # the groups' own slopes are what is tested
    is_slope_tested = sample.x is not None and not sample.has_groups
    return _standardised(columns[1:] if is_slope_tested else columns)


def _standardised(columns: np.ndarray) -> np.ndarray:
    return (columns - columns.mean(axis=1, keepdims=True)) / columns.std(axis=1, keepdims=True).clip(1e-300)


def _pearson_residuals(sample: Observations, link: Link, columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """With the factor that puts a term on their scale. Far values are clipped, as a t model would discount them."""
    y, weight, group = sample.y, sample.weight, sample.group
    precision = np.ones(len(y))
    if link.is_identity or not sample.is_adjusted:
        residuals = LeastSquares.fit(y, columns.T, weight, group).residuals
    else:
        design = np.vstack([np.eye(sample.group_count)[:, group], columns]).T
        mean = link.inverse((design @ pilot_fit(design, y, weight, link)).clip(-link.highest, link.highest))
        spread = np.sqrt(link.variance(mean).clip(LEAST_VARIANCE))
        residuals, precision = (y - mean) / spread, link.derivative(mean) / spread
    if np.abs(residuals).max() <= ROUNDING * np.abs(y).max():
        return np.zeros(len(y)), precision
    values, counts = np.unique(y, return_counts=True)
    is_unusual = y != values[counts.argmax()]  # so that rare events, and the few who spend, are not clipped away
    if len(values) > 2 and (bound := np.quantile(np.abs(residuals[is_unusual]), UNCLIPPED)):
        residuals = residuals.clip(-bound, bound)
    return residuals / np.sqrt(np.average(residuals**2, weights=weight)), precision


def _shrinkage(residuals: np.ndarray, weight: np.ndarray, cluster: np.ndarray) -> np.ndarray:
    """The share of each cluster's mean whose removal leaves independent rows (Fuller and Battese's transform)."""
    sizes = np.bincount(cluster, weight)
    total = weight @ residuals**2
    between = np.sum(np.bincount(cluster, weight * residuals) ** 2 / sizes)
    freedom = sizes.sum() - len(sizes)
    if freedom < 1 or total == 0:
        return np.zeros(len(sizes))
    within = max(total - between, 1e-4 * total) / freedom
    shared = max(total / sizes.sum() - within, 0)
    return 1 - np.sqrt(within / (within + sizes * shared))


def _less_means(values: np.ndarray, weight: np.ndarray, cluster: np.ndarray, shrinkage: np.ndarray) -> np.ndarray:
    share = shrinkage / np.bincount(cluster, weight)
    rows = [each - (share * np.bincount(cluster, weight * each))[cluster] for each in np.atleast_2d(values)]
    return np.reshape(rows, values.shape)


def _orthonormal(terms: np.ndarray, weight: np.ndarray) -> np.ndarray:
    variances, axes = np.linalg.eigh((terms * weight) @ terms.T / weight.sum())
    is_kept = variances > 1e-12
    return (axes[:, is_kept] / np.sqrt(variances[is_kept])).T @ terms
