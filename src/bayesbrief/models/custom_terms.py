"""The terms of the analyst's formulas. Bambi sees the columns under aliases, so that no name can clash."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, Self

import bambi as bmb
import numpy as np

from bayesbrief.config.analysis import Analysis
from bayesbrief.config.user_model import left_side, renamed_right_side

type Path = tuple[str, ...]

OUTCOME, COMPARED, TRIALS = "column0", "column1", "trials"
_ALIAS = re.compile(r"column\d+")


@dataclass(frozen=True, eq=False)
class Slot:
    """Something that needs a prior: a term of a formula, or a parameter that has no formula."""

    parameter: str
    term: Any
    path: Path  # as Bambi nests it
    key: Path  # as the analyst writes it
    quoted: Path  # the same, with every column in backticks
    has_groups: bool  # the compared column holds groups, and is no predictor

    @property
    def variable(self) -> str:
        return "_".join(self.path).replace("/", "÷")  # PyMC reads a slash as a folder

    @property
    def columns(self) -> set[str]:
        return set(_ALIAS.findall(self.path[-1]))

    @property
    def varies(self) -> bool:
        """From cluster to cluster, as 1|site does."""
        return "|" in self.path[-1]

    @property
    def compares(self) -> bool:
        return compares(self.path[-1], self.has_groups)

    @property
    def is_offset(self) -> bool:
        """Its coefficient is 1, so it takes no prior."""
        return self.term is not None and self.term.kind == "offset"

    @property
    def is_level(self) -> bool:
        """The intercept, or the thresholds that stand in for it."""
        return self.path[-1] in ("Intercept", "threshold")

    @property
    def values(self) -> np.ndarray:
        """Rows x columns: what its coefficients multiply."""
        values = self.term.predictor if self.varies else self.term.data
        return np.asarray(values, float).reshape(len(values), -1)

    @property
    def levels(self) -> list[str]:
        """Of its coefficients, or its spreads. Levels of other columns may identify people, so they are numbered."""
        labels = list(filter(None, map(_forwardable_labels, self.components)))
        return [", ".join(combination) for combination in product(*labels)] if labels else []

    def has_levels_of(self, column: str) -> bool:
        return any(column in component.var_names for component in self.components if _is_categorical(component))

    def is_called(self, path: Path) -> bool:
        written = tuple(map(self._tidy, path))
        unquoted = tuple(part.replace("`", "") for part in written)
        if written == tuple(map(self._tidy, self.quoted)):
            return True
        is_mistaken_for_column = written != unquoted and not self.columns
        return unquoted == tuple(map(self._tidy, self.key)) and not is_mistaken_for_column

    def _tidy(self, part: str) -> str:
        if self.varies:
            return part.strip("()").replace(" ", "")
        return part.replace(" ", "") if "(" in self.path[-1] else part

    @property
    def components(self) -> list[Any]:
        if self.term is None:
            return []
        expression = self.term.term.expr if self.varies else self.term.term
        return getattr(expression, "components", [])


@dataclass(frozen=True)
class Aliases:
    by_column: dict[str, str]
    has_groups: bool

    @classmethod
    def of(cls, analysis: Analysis) -> Self:
        columns = dict.fromkeys([analysis.outcome, analysis.group or analysis.predictor, *analysis.model_columns])
        return cls({column: f"column{index}" for index, column in enumerate(columns) if column}, bool(analysis.group))

    def formulas(self, written: list[str], response: str = OUTCOME) -> list[str]:
        lefts = [response, *map(left_side, written[1:])]
        return [
            f"{left} ~{renamed_right_side(each, self.by_column)}" for left, each in zip(lefts, written, strict=True)
        ]

    def undo(self, text: str, form: str = "{}") -> str:
        columns = {alias: form.format(column) for column, alias in self.by_column.items()}
        return _ALIAS.sub(lambda alias: columns.get(alias[0], alias[0]), text)

    def slots(self, model: bmb.Model) -> list[Slot]:
        """A column whose name the model also uses, such as `sigma`, goes by that name in backticks."""
        slots = []
        for parameter, component in model.parameters.items():
            prefix = () if parameter == model.family.likelihood.parent else (parameter,)
            terms = {(*prefix, name): term for name, term in getattr(component, "terms", {}).items()}
            for path, term in (terms if hasattr(component, "terms") else {(parameter,): None}).items():
                key, quoted = (tuple(self.undo(part, form) for part in path) for form in ("{}", "`{}`"))
                slots.append(Slot(parameter, term, path, key, quoted, self.has_groups))
        uses = Counter("_".join(slot.key) for slot in slots)
        uses.update({slot.key[0] for slot in slots if len(slot.key) > 1})
        return [replace(slot, key=slot.quoted) if uses["_".join(slot.key)] > 1 else slot for slot in slots]


def compares(term: str, has_groups: bool) -> bool:
    """Whether it moves the mean with the group or predictor. In arm|site, sites vary around no difference."""
    if "|" not in term:
        return COMPARED in _ALIAS.findall(term)
    return term.endswith(f"|{COMPARED}") and has_groups


def _is_categorical(component: Any) -> bool:
    return component.kind == "categoric"


def _forwardable_labels(component: Any) -> list[str]:
    if not _is_categorical(component):  # the columns of a spline or a polynomial are numbered
        shape = np.shape(component.value)
        return [str(number + 1) for number in range(shape[1])] if len(shape) > 1 else []
    labels = [str(label) for label in component.contrast_matrix.labels]
    if COMPARED in component.var_names:
        return labels
    numbers = {str(level): number for number, level in enumerate(component.levels, 1)}
    return [f"#{numbers[label]}" for label in labels]
