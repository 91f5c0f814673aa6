"""A quick first look at a wide table, which passes over the columns that are far from being clusters."""

import numpy as np

from bayesbrief.checks.scores import Scores
from bayesbrief.data.column_names import names_individuals
from bayesbrief.data.observations import Observations
from bayesbrief.designs.link import Link
from bayesbrief.sources.reading import Table
from bayesbrief.sources.reading.column import distinct

MANY_COLUMNS = 50
LEAST_Z = 1.5  # among so many columns, the full test takes more than twice this


def worth_testing(
    columns: list[str], table: Table, sample: Observations, link: Link, given: list[np.ndarray]
) -> list[str]:
    """Identifiers of individuals, and columns whose cells, as spelt, go with the outcome's level or with the effect."""
    if len(columns) <= MANY_COLUMNS or (scores := Scores.of(sample, link, given)) is None:
        return columns
    values = np.vstack([scores.residuals, scores.terms * scores.residuals])
    weighted, squares = scores.weight * values, scores.weight * values**2

    def largest_z(column: str) -> float:
        """A label's squared total over its sum of squares is about chi-squared, and is 1 for a lone observation."""
        label = distinct(table.cells[column].cells)[1][sample.row].astype(np.intp)
        sizes = np.bincount(label, scores.weight)
        is_shared = sizes > 1
        if not is_shared.any():
            return 0.0
        ratios = (
            np.bincount(label, each) ** 2 / (np.bincount(label, square) + 1e-300)
            for each, square in zip(weighted, squares, strict=True)
        )
        excess = max(np.sum(each[is_shared] - 1) for each in ratios)
        return excess / np.sqrt(2 * np.sum(1 - 1 / sizes[is_shared]))

    return [column for column in columns if names_individuals(column) or largest_z(column) > LEAST_Z]
