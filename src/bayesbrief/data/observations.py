"""Checked observations, arranged so that every design looks alike to the models."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np

from bayesbrief.data.tally import Tally, robust_sd
from bayesbrief.results.data import CovariateForm

if TYPE_CHECKING:
    import pandas as pd  # which the process that renders reports need not load


@dataclass(frozen=True)
class Covariate:
    name: str
    form: CovariateForm
    columns: int = 1


@dataclass(frozen=True, eq=False)
class Observations:
    """Every array has one entry per observation. Nothing here is a choice of model."""

    labels: tuple[str, ...]  # the groups or the two visits, baseline first; otherwise the outcome's name
    y: np.ndarray  # for pairs, after minus before
    weight: np.ndarray
    group: np.ndarray  # index into `labels` for groups; otherwise 0
    row: np.ndarray  # position in the table
    x: np.ndarray | None = None
    covariates: np.ndarray | None = None
    before: np.ndarray | None = None
    order: np.ndarray | None = None
    segment: np.ndarray | None = None
    clusters: np.ndarray | None = None  # observations x `clustered_by`, as codes; the first column is the outermost
    arm: np.ndarray | None = None  # with clusters: the group as it was read, whichever groups are being compared
    clustered_by: tuple[str, ...] = ()
    frame: pd.DataFrame | None = None  # the columns that the user's formulas name
    adjusted: tuple[Covariate, ...] = ()  # what the columns of `covariates` are, in order
    response: Mapping[str, np.ndarray] = field(default_factory=dict)  # the rest of the outcome, by role
    levels: tuple[str, ...] = ()  # what `y` stands for, if it holds codes
    has_groups: bool = False
    splits_rows: bool = False  # a row of events out of trials is two observations: the events, and the rest

    @property
    def group_count(self) -> int:
        return len(self.labels) if self.has_groups else 1

    @property
    def cluster(self) -> np.ndarray | None:
        return None if self.clusters is None else self.clusters[:, 0]

    @property
    def has_further_columns(self) -> bool:
        """Whether the analyst's formulas use more than what is compared."""
        return self.frame is not None and self.frame.size > 0

    @property
    def is_adjusted(self) -> bool:
        return self.x is not None or self.covariates is not None

    @property
    def predictors(self) -> np.ndarray:
        """The predictor, the covariates and the `slope_terms`, as columns."""
        given = [values for values in (self.x, self.covariates) if values is not None]
        return np.column_stack([*given, self.slope_terms])

    @property
    def slope_terms(self) -> np.ndarray:
        """With both groups and a predictor, a column for each group after the first, which gives it its own slope."""
        if self.x is None or self.group_count == 1:
            return np.empty((len(self.y), 0))
        centred = self.x - np.average(self.x, weights=self.weight)
        standard = centred / (np.sqrt(np.average(centred**2, weights=self.weight)) or 1)
        return standard[:, None] * (self.group[:, None] == np.arange(1, self.group_count))

    def covariate_block(self, index: int) -> np.ndarray:
        assert self.covariates is not None
        first = sum(each.columns for each in self.adjusted[:index])
        return self.covariates[:, first : first + self.adjusted[index].columns]

    @cached_property
    def tallies(self) -> list[Tally]:
        members = (self.group == index for index in range(self.group_count))
        return [Tally.of(self.y[member], self.weight[member]) for member in members]

    @cached_property
    def observed(self) -> list[Tally]:
        """The outcome as measured, for each of `labels`."""
        if self.before is None:
            return self.tallies
        return [Tally.of(self.before, self.weight), Tally.of(self.before + self.y, self.weight)]

    @cached_property
    def robust_sd(self) -> float:
        return robust_sd(self.tallies)

    @property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.group, self.weight, self.group_count)

    def take(self, chosen: np.ndarray) -> Self:
        arrays = {each.name: getattr(self, each.name) for each in fields(self)}
        taken = {name: array[chosen] for name, array in arrays.items() if isinstance(array, np.ndarray)}
        response = {role: values[chosen] for role, values in self.response.items()}
        return replace(self, frame=None if self.frame is None else self.frame.iloc[chosen], response=response, **taken)

    def with_log_of_before(self, log: Callable[[np.ndarray], np.ndarray]) -> Self:
        """Where the earlier value is adjusted for, it is the last covariate."""
        assert self.covariates is not None
        covariates = np.column_stack([self.covariates[:, :-1], log(self.covariates[:, -1])])
        *others, earlier = self.adjusted
        return replace(self, covariates=covariates, adjusted=(*others, replace(earlier, form="log")))

    def thinned(self, most: int) -> Self:
        """Evenly spaced rows, for checks that need no more."""
        return self if len(self.y) <= most else self.take(np.linspace(0, len(self.y) - 1, most).astype(int))

    def one_row_each(self, most: int) -> Self:
        """A frequency table written out, or evenly spaced observations of it."""
        count = int(min(self.weight.sum(), most))
        spaced = np.searchsorted(np.cumsum(self.weight), (np.arange(count) + 0.5) / count * self.weight.sum())
        return replace(self.take(spaced), weight=np.ones(count))

    def without_one_each(self, positions: list[int]) -> Self:
        """Less one observation at each position, which for a table of counts is not a whole row."""
        weight = self.weight.copy()
        np.subtract.at(weight, positions, 1)
        return replace(self, weight=weight).take(weight > 0)

    def against_baseline(self, index: int) -> Self:
        return self if self.group_count <= 2 else self.of_groups([0, index])

    def of_groups(self, indices: list[int]) -> Self:
        """Those groups alone, in that order."""
        position = np.full(self.group_count, -1)
        position[indices] = range(len(indices))
        kept = self.take(position[self.group] >= 0)
        return replace(kept, labels=tuple(self.labels[index] for index in indices), group=position[kept.group])
