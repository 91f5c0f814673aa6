"""A quick first look at a wide table, which passes over the columns that are far from being clusters."""

import numpy as np

from bayesbrief.checks.scores import Scores
from bayesbrief.sources.reading import Table
from bayesbrief.sources.reading.column import distinct

MANY_COLUMNS = 50
LEAST_Z = 1.5  # among so many columns, the full test takes more than twice this


def worth_testing(columns: list[str], table: Table, rows: np.ndarray, scores: Scores) -> list[str]:
    """Those whose cells, as they are spelt, go with the level of the outcome or with the effect."""
    values = np.vstack([scores.residuals, scores.terms * scores.residuals])
    weighted, squares = scores.weight * values, scores.weight * values**2

    def largest_z(column: str) -> float:
        """A label's squared total over its sum of squares is about chi-squared, and is 1 for a lone observation."""
        label = distinct(table.cells[column].cells)[1][rows].astype(np.intp)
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

    return [column for column in columns if largest_z(column) > LEAST_Z]
