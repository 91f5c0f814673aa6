"""Distinct values with their frequencies: the one place for weighted summaries."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

SD_PER_MEDIAN_DEVIATION, SD_PER_MEAN_DEVIATION = 1.4826, 1.2533  # for Normal data


@dataclass(frozen=True)
class Tally:
    values: np.ndarray  # ascending
    counts: np.ndarray

    @classmethod
    def of(cls, values: np.ndarray, weights: np.ndarray | None = None) -> Self:
        if weights is None or (weights == 1).all():
            distinct, counts = np.unique(values, return_counts=True)
            return cls(distinct, counts.astype(float))
        order = np.argsort(values, kind="stable")  # quick on the presorted runs that tallies produce
        ordered = values[order]
        firsts = np.flatnonzero(np.append(True, ordered[1:] != ordered[:-1]))
        return cls(ordered[firsts], np.add.reduceat(weights[order], firsts))

    @cached_property
    def n(self) -> float:
        return float(self.counts.sum())

    @cached_property
    def mean(self) -> float:
        return float(self.values @ self.counts / self.n)

    @cached_property
    def sd(self) -> float:
        return float(np.sqrt((self.values - self.mean) ** 2 @ self.counts / (self.n - 1))) if self.n > 1 else np.nan

    @cached_property
    def median(self) -> float:
        return float(self.quantile(0.5))

    @property
    def mode(self) -> float:
        return float(self.values[self.counts.argmax()])

    def quantile(self, probability: float | np.ndarray) -> np.ndarray:
        """Halfway between two values where the probability falls exactly between them."""
        cumulative, position = np.cumsum(self.counts), np.asarray(probability) * self.n
        low = np.searchsorted(cumulative, position * (1 - 1e-12))
        high = np.searchsorted(cumulative, position * (1 + 1e-12), side="right")
        return (self.values.take(low, mode="clip") + self.values.take(high, mode="clip")) / 2

    def share_at(self, value: float) -> float:
        return float(self.counts[self.values == value].sum() / self.n)


def robust_sd(tallies: list[Tally]) -> float:
    """From the median distance to each group's own median; from the mean distance where ties make that 0."""
    distances = Tally.of(
        np.concatenate([np.abs(tally.values - tally.median) for tally in tallies]),
        np.concatenate([tally.counts for tally in tallies]),
    )
    return distances.median * SD_PER_MEDIAN_DEVIATION or distances.mean * SD_PER_MEAN_DEVIATION
