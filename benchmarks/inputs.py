"""Simulated tables, with columns for every design and every kind of outcome."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import expit


def simulate(
    rng: np.random.Generator,
    rows: int,
    columns: Sequence[str] = ("group", "y"),
    groups: int = 2,
    sites: int | None = None,
) -> pd.DataFrame:
    """The outcome depends on `x`, `site` or `person` only where that column is asked for."""
    source = Columns(rng, rows, groups, sites or max(20, rows // 100), columns)
    return pd.DataFrame({name: getattr(source, name) for name in columns})


def labelled(prefix: str, codes: np.ndarray) -> pd.Categorical:
    return pd.Categorical.from_codes(codes, [f"{prefix}{code}" for code in range(codes.max() + 1)])


class Columns:
    """Heavy-tailed outcomes with a small shift and unequal spreads, to four decimals so that few values tie."""

    def __init__(self, rng: np.random.Generator, rows: int, groups: int, sites: int, wanted: Sequence[str]) -> None:
        self._rng, self._rows = rng, rows
        in_turn = np.arange(rows) % groups
        group = in_turn if "person" in wanted else rng.permutation(in_turn)
        site, person = rng.integers(sites, size=rows), np.arange(rows) // groups
        self.group, self.site, self.person = labelled("g", group), labelled("s", site), person
        self.x = rng.normal(size=rows).round(4)

        self._shift = np.zeros(rows)
        if "group" in wanted:
            self._shift += rng.uniform(0, 0.5) * group / (groups - 1)
        if "x" in wanted:
            self._shift += 0.3 * self.x
        if "site" in wanted:
            self._shift += rng.normal(0, 0.5, sites)[site]
        if "person" in wanted:
            self._shift += rng.normal(0, 0.5, rows)[person]
        self._noise = rng.standard_t(rng.uniform(3, 15), rows)
        if "group" in wanted:
            self._noise *= rng.uniform(1, 1.5) ** (group % 2)

    @property
    def y(self) -> np.ndarray:
        return (50 + 10 * (self._shift + self._noise)).round(4)

    @property
    def success(self) -> np.ndarray:
        return self._rng.binomial(1, expit(self._shift - 1))

    @property
    def count(self) -> np.ndarray:
        return self._negative_binomial(3 * np.exp(self._shift / 2), shape=2)

    @property
    def rating(self) -> np.ndarray:
        return np.round(3 + self._shift + self._rng.logistic(0, 0.6, self._rows)).clip(1, 5).astype(int)

    @property
    def amount(self) -> np.ndarray:
        return np.exp(3 + 0.5 * (self._shift + self._noise.clip(-6, 6))).round(4)

    @property
    def days(self) -> np.ndarray:
        return np.ceil(self._rng.exponential(100 * np.exp(self._shift)))

    @property
    def ended(self) -> np.ndarray:
        return self._rng.binomial(1, 0.7, self._rows)

    @cached_property
    def hours(self) -> np.ndarray:
        return self._rng.lognormal(4, 0.5, self._rows).round(2)

    @property
    def failures(self) -> np.ndarray:
        return self._negative_binomial(self.hours / 20 * np.exp(self._shift), shape=4)

    @cached_property
    def size(self) -> np.ndarray:
        return self._rng.integers(5, 30, self._rows)

    @property
    def mean(self) -> np.ndarray:
        return self._rng.normal(50 + 10 * self._shift, 10 / np.sqrt(self.size)).round(4)

    @property
    def sd(self) -> np.ndarray:
        return (10 * np.sqrt(self._rng.chisquare(self.size - 1) / (self.size - 1))).round(4)

    @property
    def region(self) -> pd.Categorical:
        return labelled("r", self._rng.integers(4, size=self._rows))

    @property
    def date(self) -> np.ndarray:
        return (np.datetime64("2026-01-01") + np.sort(self._rng.integers(60, size=self._rows))).astype(str)

    def _negative_binomial(self, mean: np.ndarray, shape: float) -> np.ndarray:
        return self._rng.negative_binomial(shape, shape / (shape + mean))
