"""Which columns could name the units that rows come from, as opposed to measurements and a few kinds of case."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from scipy import stats

from bayesbrief.checks.scores import Scores, tested_terms
from bayesbrief.data.codes import lies_within
from bayesbrief.data.column_names import is_identifier_name
from bayesbrief.data.observations import Observations
from bayesbrief.sources.reading import Table

FEWEST_UNITS, FEWEST_LABELS, MANY_LABELS = 4, 6, 20
NEARLY_CONSTANT = 0.9
MOST_SPAN = 1.25  # of a numbering, over its count
STRONG_TREND, STEADY = 0.6, 0.9  # an autocorrelation, and a rank correlation


@dataclass(frozen=True, eq=False)
class Labels:
    column: str | None  # None for the rows themselves
    sample: Observations
    index: np.ndarray  # of each observation's label, from 0. A blank is a label of its own.
    count: int  # without the blanks, which come last

    @classmethod
    def read(cls, sample: Observations, table: Table, column: str) -> Self:
        hashes = table.hashes(column, "data")[sample.row]
        if hashes.all():
            index, distinct = pd.factorize(hashes)
        else:
            index, is_blank = np.empty(len(hashes), np.intp), hashes == 0
            index[~is_blank], distinct = pd.factorize(hashes[~is_blank])
            index[is_blank] = len(distinct) + pd.factorize(sample.row[is_blank])[0]
        return cls(column, sample, index, len(distinct))

    @cached_property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.index, self.sample.weight)[: self.count]

    @cached_property
    def rows_by_group(self) -> np.ndarray:
        """Labels x groups: rows of the file, whatever their weights."""
        sample, groups = self.sample, self.sample.group_count
        share = 1 / np.bincount(sample.row)[sample.row] if sample.splits_rows else None
        counts = np.bincount(self.index * groups + sample.group, share, (self.index.max() + 1) * groups)
        return counts.reshape(-1, groups)[: self.count].round()

    @cached_property
    def crossing(self) -> float:
        """The share of labels that are in several groups."""
        return float(np.mean(np.count_nonzero(self.rows_by_group, axis=1) > 1))

    @property
    def are_pairs(self) -> bool:
        return self.crossing >= 0.5 and self.rows_by_group.max() == 1

    @cached_property
    def are_assigned(self) -> bool:
        """Whether the rows of a label share their group or predictor, as when whole units are assigned to one."""
        sample, weight = self.sample, self.sample.weight
        if sample.has_groups == (sample.x is not None) or np.count_nonzero(self.rows_by_group, axis=0).min() < 2:
            return False
        others = np.bincount(self.index, weight)[self.index] - 1
        alike = most = 0.0
        for term in tested_terms(sample):
            centred = term - weight @ term / weight.sum()
            alike += np.sum(np.bincount(self.index, weight * centred) ** 2) - weight @ centred**2
            most += (weight * others) @ centred**2
        return bool(alike > NEARLY_CONSTANT * most)

    @cached_property
    def come_in_blocks(self) -> bool:
        """Whether the rows of each label are together in the file, at least within each group."""
        order = np.lexsort([self.sample.row, self.sample.group])
        index = self.index[order]
        runs = np.count_nonzero(np.diff(index[index < self.count])) + 1
        return bool(runs <= np.count_nonzero(self.rows_by_group))

    @cached_property
    def is_planned(self) -> bool:
        """The rows come in blocks, or are shared out more evenly than chance would."""
        rows = self.rows_by_group.sum(axis=1)
        return bool(rows.var() < rows.mean() / 4) or self.come_in_blocks

    @property
    def are_named_units(self) -> bool:
        return self.column is not None and is_identifier_name(self.column)

    @cached_property
    def fix_the_outcome(self) -> bool:
        return lies_within(self.index, self.sample.y)

    @property
    def look_sampled(self) -> bool:
        return self.are_named_units or self.are_assigned or self.is_planned

    def are_enough(self) -> bool:
        """A handful of labels are more often kinds of case, which every study mixes, than a sample of units."""
        if self.count < FEWEST_UNITS or self.sizes.max() < 2:
            return False
        if self.are_assigned or self.are_named_units:
            return True
        if self.sample.has_groups or self.sample.x is not None or self.is_planned:
            return self.count >= FEWEST_LABELS
        return self.count >= MANY_LABELS  # any trait that moves the outcome has a design effect on a plain mean

    def are_measurements(self, table: Table, scores: Scores) -> bool:
        """Codes follow a plan or run without gaps, and their neighbours are neither as common nor as alike."""
        column = str(self.column)
        if self.are_named_units or not table.is_numeric(column) or table.is_labelled(column):
            return False
        firsts = np.unique(self.index, return_index=True)[1][: self.count]
        numbers = table.numbers_at(column, self.sample.row[firsts])
        if (numbers % 1 > 0).any():
            return True
        if np.isnan(numbers).mean() > 0.5:  # words among the numbers, as in 12, 12b, 13
            return False
        if self.are_pairs or (self.is_planned and self.are_assigned):  # even if numbered in the order of their results
            return False
        is_numbering = np.nanmax(numbers) - np.nanmin(numbers) < MOST_SPAN * self.count
        is_comparable = self.count >= MANY_LABELS or self.sizes.max() <= 2 * np.median(self.sizes)
        if not (self.is_planned or (is_comparable and (is_numbering or self.are_assigned))):
            return True
        weighted = scores.weight * scores.residuals
        totals = [np.bincount(self.index, weighted * each)[: self.count] for each in (1, scores.terms[0])]
        profiles = self.sizes, *(total / self.sizes for total in totals)
        return any(_has_trend(each[np.argsort(numbers)]) for each in profiles)


def _has_trend(values: np.ndarray) -> bool:
    """By the autocorrelation of their ranks or, since a few values cannot show that, by a steady rise or fall."""
    count = len(values)
    ranks, places = (each - (count + 1) / 2 for each in (stats.rankdata(values.round(9)), np.arange(count) + 1))
    squares, error = max(ranks @ ranks, 1e-300), 1 / np.sqrt(count)
    is_smooth = ranks[1:] @ ranks[:-1] / squares + error**2 > np.clip(STRONG_TREND, 2 * error, 3 * error)
    return bool(is_smooth or abs(ranks @ places) > STEADY * np.sqrt(squares * (places @ places)))
