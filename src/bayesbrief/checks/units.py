"""A column of labels seen as the units that rows come from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from bayesbrief.data.column_names import names_units
from bayesbrief.data.observations import Observations
from bayesbrief.data.timeline import is_time_column
from bayesbrief.designs.compression import number_cells
from bayesbrief.sources.reading import Table


@dataclass(frozen=True, eq=False)
class Units:
    column: str
    sample: Observations  # the observations that have a label
    index: np.ndarray  # the unit of each, from 0

    @cached_property
    def count(self) -> int:
        return int(self.index.max(initial=-1)) + 1

    @cached_property
    def groups_reached(self) -> np.ndarray:
        """How many groups each unit has rows in."""
        firsts = np.unique(number_cells(self.index, self.sample.group), return_index=True)[1]
        return np.bincount(self.index[firsts])

    @property
    def crossing(self) -> float:
        """The share of units that are in several groups."""
        return float(np.mean(self.groups_reached > 1))

    @property
    def lie_within_groups(self) -> bool:
        return self.crossing < 0.05

    @property
    def have_one_row_per_group(self) -> bool:
        return self.crossing >= 0.5 and len(self.index) == self.groups_reached.sum()


def read_units(sample: Observations, table: Table, column: str) -> Units:
    hashes = table.hashes(column, "data")[sample.row]
    return Units(column, sample if hashes.all() else sample.take(hashes != 0), pd.factorize(hashes[hashes != 0])[0])


def holds_labels(table: Table, column: str) -> bool:
    """Not a measurement, since rows that tie on one are alike for other reasons."""
    return names_units(column) or not table.is_numeric(column) or _is_numbering(table, column)


def first_labels(table: Table, column: str) -> pd.Categorical:
    return table.take(np.arange(min(len(table), 5000))).labels(column, "data").remove_unused_categories()


def _is_numbering(table: Table, column: str) -> bool:
    """Whole numbers with no gaps, each used about equally often, as when cages or classes are numbered."""
    labels = first_labels(table, column)
    if not all(label.isdecimal() for label in labels.categories) or is_time_column(table, column):
        return False
    numbers, counts = [int(label) for label in labels.categories], labels.value_counts()
    return len(numbers) > 3 and max(numbers) - min(numbers) < len(numbers) and counts.max() <= 2 * counts.median()
