"""Weighted least squares, for checks that must look past what the models would explain."""

from dataclasses import dataclass
from typing import Self

import numpy as np


@dataclass(frozen=True)
class LeastSquares:
    slopes: np.ndarray
    errors: np.ndarray
    residuals: np.ndarray
    leverages: np.ndarray

    @classmethod
    def fit(cls, y: np.ndarray, columns: np.ndarray, weight: np.ndarray, stratum: np.ndarray) -> Self:
        """`columns` is rows x terms. Each stratum, numbered from 0, has a level of its own."""
        totals = np.bincount(stratum, weight)[stratum]
        centred = np.array([each - np.bincount(stratum, weight * each)[stratum] / totals for each in (y, *columns.T)])
        y, terms = centred[0], centred[1:]
        products = (terms * weight) @ terms.T
        scales = np.sqrt(np.outer(*[np.diag(products).clip(1e-12)] * 2))  # so that no term is lost for its units
        inverse = np.linalg.pinv(products / scales, rtol=1e-10) / scales
        slopes = inverse @ (terms @ (weight * y))
        residuals = y - slopes @ terms
        leverages = weight * (1 / totals + np.sum(terms * (inverse @ terms), axis=0))
        variance = weight @ residuals**2 / max(weight.sum() - leverages.sum(), 1e-12)
        return cls(slopes, np.sqrt(variance * np.diag(inverse)), residuals, leverages)
