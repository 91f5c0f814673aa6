"""The outcome as numbers. Each family reads its own."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from bayesbrief.config.analysis import Kind
from bayesbrief.errors import InputError, private
from bayesbrief.sources.reading import Table


@dataclass(frozen=True)
class Outcome:
    columns: list[np.ndarray]  # one for each of the analysis's outcome columns; NaN where missing
    event: str | None = None
    response: Mapping[str, tuple[str, np.ndarray]] = field(default_factory=dict)
    """What else belongs to each row's outcome, such as its exposure: by role, the column's name and its numbers."""
    levels: tuple[str, ...] = ()  # what 0, 1, 2, ... stand for, if the columns hold codes
    needs_exposure: bool = False  # rows in which `per` is 0 are dropped
    can_combine: bool = True  # a subject's rows can be averaged or added up
    can_pair: bool = True  # one value can be subtracted from another
    kind: Kind | None = None  # where the family serves several, and so its name does not say


def holds_amounts(table: Table, name: str) -> bool:
    return table.is_numeric(table.find(name, "outcome")) or table.is_durations(name) or table.has_limits(name)


def whole_numbers(table: Table, name: str, key: str) -> np.ndarray:
    values = table.numbers(name, key)
    if (bad := np.flatnonzero((values < 0) | (values % 1 > 0))).size:
        value = private(f"{values[bad[0]]:g}", "another number")
        raise InputError(
            f"Column '{name}' (`{key}`) must hold counts, but {table.locate(bad[0])} holds {value}. "
            "Counts are whole numbers from 0 up."
        )
    return values
