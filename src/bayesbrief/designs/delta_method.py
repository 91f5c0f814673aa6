"""Values, one for each unit, whose mean is a ratio of totals and whose spread gives that ratio's standard error.

For groups they are R + (amount - R x exposure) / mean exposure (Deng, Knoblich and Lu 2018), with each residual
enlarged for the unit's own pull on R, as the jackknife does. With a predictor or covariates, R is linear in them.
"""

from dataclasses import replace

import numpy as np

from bayesbrief.data.observations import Observations
from bayesbrief.data.rows import EXPOSURE
from bayesbrief.data.totals import AMOUNT, totals, unpaired
from bayesbrief.designs.exposure import compared_terms
from bayesbrief.designs.pilot import least_squares
from bayesbrief.designs.points import Columns
from bayesbrief.errors import InputError

LEAST_LEFT = 0.05  # of a residual, after the unit's own pull; it keeps the enlargement finite
NOISE = 1e-10


def linearised(sample: Observations) -> Observations:
    _check_exposed(unpaired(sample))
    if sample.before is not None:
        earlier, later = _plain_values(unpaired(sample)).reshape(2, -1)
        return replace(sample, y=later - earlier, before=earlier)
    values = _adjusted_values(sample) if sample.is_adjusted else _plain_values(sample)
    return sample if np.array_equal(values, sample.y) else replace(sample, y=values)


def _check_exposed(sample: Observations) -> None:
    for label, total in zip(sample.labels, totals(sample, EXPOSURE), strict=True):
        if not total:
            where = f" of group '{label}'" if sample.has_groups else ""
            raise InputError(f"The column in `per` is 0 in every row{where}, so there is no ratio.")


def _plain_values(sample: Observations) -> np.ndarray:
    group, exposure, total = sample.group, sample.response[EXPOSURE], totals(sample, EXPOSURE)
    ratios = (totals(sample, AMOUNT) / total)[group]
    left = (1 - exposure / total[group]).clip(LEAST_LEFT)
    deviations = _residuals(sample, ratios) / left * ((sample.sizes - 1) / total)[group]
    return ratios + deviations - (np.bincount(group, sample.weight * deviations) / sample.sizes)[group]


def _adjusted_values(sample: Observations) -> np.ndarray:
    """The fitted ratios, plus residuals of a size that gives Normal models the sandwich variance of the difference."""
    weight, group, exposure = sample.weight, sample.group, sample.response[EXPOSURE]
    design = np.hstack([np.eye(sample.group_count)[group], Columns.of(sample).values, sample.slope_terms])
    differences = compared_terms(sample, design.shape[1])
    influence = design @ np.linalg.pinv((design.T * weight * exposure) @ design, hermitian=True)
    coefficients = (weight * sample.response[AMOUNT]) @ influence
    ratios = design @ coefficients
    left = (1 - exposure * np.sum(influence * design, axis=1)).clip(LEAST_LEFT)
    residuals = _residuals(sample, ratios) / left

    deviations = residuals * (sample.sizes / totals(sample, EXPOSURE))[group]
    deviations -= design @ least_squares(design, deviations, weight)
    plain_influence = design @ np.linalg.pinv((design.T * weight) @ design, hermitian=True)
    plain_left = (1 - np.sum(plain_influence * design, axis=1)).clip(LEAST_LEFT)
    variances = np.bincount(group, weight * deviations**2) / np.bincount(group, weight * plain_left)
    implied = (weight * variances[group]) @ np.sum((plain_influence @ differences.T) ** 2, axis=1)
    sandwich = (weight * plain_left * residuals**2) @ np.sum((influence @ differences.T) ** 2, axis=1)

    # Levels are reported at the covariates' plain average, but a ratio of totals counts each unit by its exposure.
    covariates = slice(sample.group_count + (sample.x is not None), design.shape[1] - sample.slope_terms.shape[1])
    shift = np.average(design[:, covariates] @ coefficients[covariates], weights=weight * exposure)
    return ratios + shift + deviations * np.sqrt(sandwich / (implied or 1))


def _residuals(sample: Observations, ratios: np.ndarray) -> np.ndarray:
    amounts = sample.response[AMOUNT]
    residuals = amounts - ratios * sample.response[EXPOSURE]
    return np.where(np.abs(residuals) > NOISE * np.abs(amounts), residuals, 0.0)
