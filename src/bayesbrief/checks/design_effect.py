"""The design effect of a set of labels: the estimate's variance if they are clusters, over that if they are not.

The first is the sum of the squared totals of the scores within each label, which is the cluster-robust variance.
It grows whether the labels differ in their levels or in their effects. The test takes the ratio for a scaled beta
variable with its mean and variance among independent observations, which for equal clusters is the F test.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import special

from bayesbrief.checks.scores import Scores, mean_squares

PRIOR_SIZE = 20  # observations' worth of belief that a label's spread is the common one
LEAST_LEFT = 0.02  # of the totals' variance, once the fit has taken its share


@dataclass(frozen=True)
class DesignEffect:
    size: float = 1.0
    z: float = 0.0  # standard deviations from what independent observations give
    p_value: float = 1.0


NO_EFFECT = DesignEffect()


@dataclass(frozen=True)
class _Totals:
    """For each label. The last three are what independent residuals of variance 1 would give."""

    squares: np.ndarray  # of its total score
    expected: np.ndarray
    before_fit: np.ndarray  # the same, had no level or slope been fitted
    variance: np.ndarray  # of `squares`, before the fit

    @classmethod
    def by_label(cls, scores: Scores, label: np.ndarray) -> Self:
        weighted = scores.terms * scores.weight
        squares = sum(np.bincount(label, each * scores.residuals) ** 2 for each in weighted)
        products = np.array([[np.bincount(label, each * other) for other in scores.terms] for each in weighted])
        groups = scores.group.max() + 1
        cell, shape = label * groups + scores.group, (label.max() + 1, groups)
        lost = np.zeros(shape[0])
        for each in weighted:
            for direction in scores.fitted:
                lost += np.sum(np.bincount(cell, each * direction, np.prod(shape)).reshape(shape) ** 2, axis=1)
        before_fit = np.trace(products)
        return cls(np.asarray(squares), (before_fit - lost).clip(0), before_fit, 2 * np.sum(products**2, axis=(0, 1)))

    @classmethod
    def by_observation(cls, scores: Scores) -> Self:
        length, weight = np.sum(scores.terms**2, axis=0), scores.weight
        share = weight * length
        return cls(share * scores.residuals**2, share * (1 - scores.leverages), share, 2 * share * length)

    def summed(self, label: np.ndarray) -> Self:
        return type(self)(*(np.bincount(label, each) for each in vars(self).values()))


def design_effect(scores: Scores, label: np.ndarray, given: np.ndarray | None = None) -> DesignEffect:
    """Beyond that of the clusters `given`. Labels and clusters are numbered from 0, with no gaps."""
    sizes = np.bincount(label, scores.weight)
    if given is None:
        apart, parts = _Totals.by_observation(scores).summed(label), sizes
    else:
        _, firsts, cell = np.unique(label * (given.max() + 1) + given, return_index=True, return_inverse=True)
        apart = _Totals.by_label(scores, cell).summed(label[firsts])
        parts = np.bincount(label[firsts]).astype(float)
    together = _Totals.by_label(scores, label)
    is_shared = parts > 1
    if together.expected @ is_shared <= LEAST_LEFT * together.before_fit @ is_shared or not apart.squares @ is_shared:
        return NO_EFFECT

    as_clusters, as_independent = (each.squares.sum() / each.expected.sum() for each in (together, apart))
    modelled = as_independent
    if given is not None:
        clusters = _Totals.by_label(scores, given)
        modelled = max(modelled, clusters.squares.sum() / clusters.expected.sum().clip(1e-300))
    size = 1 + (as_clusters - as_independent) / modelled

    # Neither the largest labels nor the most scattered may decide the test alone.
    spread = mean_squares(scores.residuals, scores.weight, label, PRIOR_SIZE)
    return replace(_test(together, apart, is_shared / np.sqrt(sizes), spread, parts.max()), size=size)


def _test(together: _Totals, apart: _Totals, say: np.ndarray, spread: np.ndarray, highest: float) -> DesignEffect:
    """The ratio of the two sums of squares cannot pass `highest`, the most parts that a label has."""
    ratio = (say / spread) @ together.squares / ((say / spread) @ apart.squares)
    expected = say @ apart.expected
    mean = say @ together.expected / expected
    left = say @ together.expected / (say @ together.before_fit)
    variance = left * say**2 @ (together.variance - apart.variance) / expected**2
    if variance <= 0 or mean >= highest:
        return NO_EFFECT
    concentration = max(mean * (highest - mean) / variance - 1, 1)
    a, b = concentration * mean / highest, concentration * (1 - mean / highest)
    share = min(ratio / highest, 1)
    z = (ratio - mean) / np.sqrt(variance)
    return DesignEffect(z=z, p_value=special.betaincc(a, b, share))
