"""What one of the analyst's models predicts for each group, averaged over all rows (g-computation)."""

from dataclasses import dataclass, replace
from typing import Any, Self

import bambi as bmb
import numpy as np
import pandas as pd
from scipy import sparse

from bayesbrief.inference.target import CELLS_PER_CALL
from bayesbrief.models.candidate import Quantities
from bayesbrief.models.custom_terms import COMPARED, Slot

type Design = dict[str, Any]  # by variable: cases x coefficients, sparse for a term such as 1|site


@dataclass(frozen=True, eq=False)
class Predictions:
    """Every row is put in each group in turn. It keeps its other columns and its cluster's own effects.

    So a difference that varies between clusters is reported at its mean over the population of clusters.
    """

    kept: Design
    changed: list[Design]  # one for each group, or value of the predictor
    shares: np.ndarray
    link: bmb.Link
    contrast: dict[str, np.ndarray] | None = None  # the weights of coefficients that give the difference instead
    offset: np.ndarray | float = 0.0  # of each case

    @classmethod
    def of(cls, slots: list[Slot], link: bmb.Link, frame: pd.DataFrame, weights: np.ndarray, shown: list) -> Self:
        changing, keeping = [slot for slot in slots if slot.compares], [slot for slot in slots if not slot.compares]
        columns = set().union(*(slot.columns - {COMPARED} for slot in changing), *(slot.columns for slot in keeping))
        case = (
            frame.groupby(sorted(columns), observed=True).ngroup().to_numpy() if columns else np.zeros(len(frame), int)
        )
        firsts, shares = np.unique(case, return_index=True)[1], np.bincount(case, weights) / weights.sum()

        def reduced(matrix: Any) -> Any:
            return (shares @ matrix)[None] if link.name == "identity" else matrix

        kept = {slot.variable: reduced(_as_matrix(slot.term.data)[firsts]) for slot in keeping}
        offset = sum(kept.pop(slot.variable) for slot in keeping if slot.is_offset)
        changed = [
            {slot.variable: reduced(design_at(slot, frame.iloc[firsts], value)) for slot in changing} for value in shown
        ]
        return cls(kept, changed, np.ones(1) if link.name == "identity" else shares, link, offset=offset)

    def above(self, threshold: int, count: int) -> Self:
        """For ordered answers: the chance of passing one of the `count` thresholds."""
        return replace(self, kept=self.kept | {"threshold": -np.eye(count)[[threshold]]})

    @property
    def variables(self) -> list[str]:
        return [*self.kept, *self.changed[0]]

    def __call__(self, quantities: Quantities) -> Quantities:
        draws = len(quantities[self.variables[0]])
        coefficients = {variable: quantities[variable].reshape(draws, -1).T for variable in self.variables}
        size = max(4, CELLS_PER_CALL // len(self.shares))
        with np.errstate(all="ignore"):
            levels = [
                self._levels({variable: values[:, first : first + size] for variable, values in coefficients.items()})
                for first in range(0, draws, size)
            ]
        derived = {"level": np.vstack(levels)}
        if self.contrast is not None:
            derived["difference"] = np.zeros(draws) + _linear(self.contrast, coefficients)
        return quantities | derived

    def _levels(self, coefficients: Quantities) -> np.ndarray:
        kept = self.offset + _linear(self.kept, coefficients)
        return np.column_stack(
            [self.shares @ self.link.linkinv(kept + _linear(design, coefficients)) for design in self.changed]
        )


def design_at(slot: Slot, cases: pd.DataFrame, value: str | float) -> Any:
    """The term's columns if every case were in that group, or had that value of the predictor."""
    # `C()` refuses data that lack a level, so a row for each group comes along and is dropped again.
    groups = list(cases[COMPARED].cat.categories) if slot.has_groups else []
    moved = cases.iloc[[*range(len(cases)), *[0] * len(groups)]].assign(**{COMPARED: [value] * len(cases) + groups})
    return _as_matrix(slot.term.term.eval_new_data(moved.astype(cases.dtypes).reset_index(drop=True)))[: len(cases)]


def _as_matrix(columns: Any) -> Any:
    return (
        sparse.csr_array(columns) if sparse.issparse(columns) else np.asarray(columns, float).reshape(len(columns), -1)
    )


def _linear(design: Design, coefficients: Quantities) -> Any:
    return sum(matrix @ coefficients[variable] for variable, matrix in design.items())
