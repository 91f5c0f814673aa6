"""Columns that show rows to be repeated measurements, which would overstate or hide the evidence."""

import re

import numpy as np
import pandas as pd
from scipy import special

from bayesbrief.data.alarm import Alarm
from bayesbrief.data.compression import number_cells
from bayesbrief.data.reading import Table
from bayesbrief.data.sample import Sample
from bayesbrief.data.timeline import is_time_column, words_of

_UNITS = (
    "subject|subj|participant|patient|person|user|customer|client|student|player|visitor|respondent|employee|animal"
)
_UNIT_NAME = re.compile(rf"(({_UNITS}|mouse|pair|member|account) ?(id|no|nr|num|number|code|name)?|[pus]?id|uuid|name)")
_ID_NAME = re.compile(r".* (id|uuid|key)|id .*")
FEW_REPEATS = 0.02
FALSE_ALARM_RATE = 0.001


def check_clusters(sample: Sample, table: Table, columns: list[str]) -> list[Alarm]:
    alarms = [alarm for column in columns if (alarm := _check(sample, table, column))]
    return sorted(alarms, key=lambda alarm: alarm.level != "withhold")[:1]


def is_identifier_name(column: str) -> bool:
    return any(pattern.fullmatch(words_of(column)) for pattern in (_UNIT_NAME, _ID_NAME))


def _check(sample: Sample, table: Table, column: str) -> Alarm | None:
    names_unit, names_id = bool(_UNIT_NAME.fullmatch(words_of(column))), is_identifier_name(column)
    if not names_id and table.is_numeric(column) and not _is_numbering(table, column):
        return None  # a measurement: rows that tie on it are alike for other reasons
    hashes = table.hashes(column, "data")[sample.row]
    sample = sample if hashes.all() else sample.take(hashes != 0)
    if len(sample.y) < 4:
        return None
    unit = pd.factorize(hashes[hashes != 0])[0]
    units = unit.max() + 1
    rows = sample.weight.sum() if names_unit else np.count_nonzero(np.bincount(sample.row))
    if units == rows or units <= max(sample.group_count, 2 if names_unit else 3):
        return None
    cell = number_cells(unit, sample.group)
    crossing = np.mean(np.bincount(unit[np.unique(cell, return_index=True)[1]]) > 1)
    repeats = 1 - units / rows
    is_nested = crossing < 0.5
    if not names_unit:
        # Another column counts only if it holds pairs, or clusters within the groups, that really are alike.
        holds_pairs = not is_nested and len(sample.y) == cell.max() + 1 and units >= 5
        lies_within = crossing < 0.05 and (names_id or sample.design == "groups")
        is_plainly_a_unit = names_id and lies_within and units >= 10 and rows < 10 * units
        level = FALSE_ALARM_RATE * (10 if holds_pairs else 1)  # one row in each group is itself telling
        if not is_plainly_a_unit and not ((holds_pairs or lies_within) and _p_alike(sample, unit) < level):
            return None
    elif sample.design == "groups" and sample.group_count == 2 and repeats < FEW_REPEATS:
        message = f"{rows - units:,.0f} rows repeat an earlier '{column}'. That is too few to sway the answer."
        return Alarm("repeated_identifier", message)
    fix = f"Set `subject: {column}`, or `independent_rows: true` if the rows really are unrelated."
    if is_nested:
        found = f"{rows:,.0f} rows come from only {units:,} values of '{column}', so they are not independent."
        return Alarm("repeated_identifier", f"{found} {fix}", "withhold" if repeats >= FEW_REPEATS else "warning")
    return Alarm("unmarked_pairs", f"The same '{column}' appears in more than one group. {fix}", "withhold")


def _is_numbering(table: Table, column: str) -> bool:
    """Whole numbers with no gaps, each used about equally often, as when cages or classes are numbered."""
    head = table.take(np.arange(min(len(table), 5000)))
    labels = head.labels(column, "data").remove_unused_categories()
    if not all(label.isdecimal() for label in labels.categories) or is_time_column(table, column):
        return False
    numbers, counts = [int(label) for label in labels.categories], labels.value_counts()
    return len(numbers) > 3 and max(numbers) - min(numbers) < len(numbers) and counts.max() <= 2 * counts.median()


def _p_alike(sample: Sample, unit: np.ndarray) -> float:
    """The p value of a one-way analysis of variance by unit, on ranks within groups; 1 if they are barely alike."""
    ranks = pd.Series(sample.y).groupby(sample.group).rank(pct=True).to_numpy()
    ranks = ranks - (np.bincount(sample.group, ranks) / np.bincount(sample.group).clip(1))[sample.group]
    sizes = np.bincount(unit)
    between = np.sum(np.bincount(unit, ranks) ** 2 / sizes)
    freedom = len(sizes) - 1, len(unit) - len(sizes)
    if freedom[1] < 2 or not between:
        return 1.0
    ratio = between / freedom[0] / max((ranks @ ranks - between) / freedom[1], 1e-12)
    return special.fdtrc(*freedom, ratio) if ratio > 1.5 else 1.0
