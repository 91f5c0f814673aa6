"""The rows that the analyst's models are fitted to."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from bayesbrief.config.analysis import Analysis
from bayesbrief.data.observations import Observations
from bayesbrief.errors import InputError
from bayesbrief.models.custom_terms import COMPARED, OUTCOME, TRIALS, Aliases

MOST_ROWS = 200_000


@dataclass(frozen=True)
class Rows:
    """The distinct rows, with their columns under aliases."""

    frame: pd.DataFrame
    weights: np.ndarray
    aliases: Aliases

    @property
    def y(self) -> np.ndarray:
        return self.frame[OUTCOME].to_numpy(float)

    @property
    def has_totals(self) -> bool:
        """Whether each row's outcome is its events out of `trials`."""
        return TRIALS in self.frame

    @property
    def trials(self) -> np.ndarray:
        return self.frame[TRIALS].to_numpy(float) if self.has_totals else np.ones(len(self.frame))

    @property
    def answers(self) -> np.ndarray:
        """The values that occur, which an ordinal model numbers from 0."""
        return np.unique(self.y)


def distinct_rows(sample: Observations, analysis: Analysis, as_totals: bool) -> Rows:
    """`as_totals` joins each row's events and other trials again."""
    rows, weights = aliased_columns(sample, analysis), sample.weight
    if as_totals:
        _, firsts, row = np.unique(sample.row, return_index=True, return_inverse=True)
        totals = {OUTCOME: np.bincount(row, weights * sample.y), TRIALS: np.bincount(row, weights)}
        rows = rows.iloc[firsts].assign(**totals).astype(dict.fromkeys(totals, int))
        weights = np.ones(len(firsts))
    counts = pd.Series(weights, rows.index).groupby([rows[name] for name in rows], observed=True).sum()
    if len(counts) > MOST_ROWS:
        raise InputError(f"Your own `models` take up to {MOST_ROWS:,} distinct rows, and there are {len(counts):,}.")
    return Rows(counts.index.to_frame(index=False), counts.to_numpy(), Aliases.of(analysis))


def aliased_columns(sample: Observations, analysis: Analysis) -> pd.DataFrame:
    assert sample.frame is not None
    rows = sample.frame.rename(columns=Aliases.of(analysis).by_column)
    if analysis.group or analysis.predictor:
        rows[COMPARED] = pd.Categorical.from_codes(sample.group, sample.labels) if analysis.group else sample.x
    rows[OUTCOME] = sample.y
    for name in rows.select_dtypes("category"):
        rows[name] = rows[name].cat.remove_unused_categories().cat.as_ordered()  # keeps the baseline first
    return rows
