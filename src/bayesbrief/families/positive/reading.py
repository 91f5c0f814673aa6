"""Amounts above zero, and which of them are only limits."""

from dataclasses import replace

import numpy as np

from bayesbrief.config.analysis import Analysis
from bayesbrief.data.observations import Observations
from bayesbrief.data.outcome import Outcome
from bayesbrief.data.rows import RESPONSE
from bayesbrief.designs.arrange import Arranged
from bayesbrief.errors import InputError
from bayesbrief.families.positive.limits import BEYOND
from bayesbrief.sources.reading import Table

OF_GROUP = f"{BEYOND} in "  # with `group_columns`, each group's column has limits of its own


def read_amounts(table: Table, analysis: Analysis) -> Outcome:
    columns, response = [], {}
    for name in analysis.outcome_columns:
        values, sides = table.numbers_or_limits(name, "outcome")
        _refuse_zeros(table, name, values)
        columns.append(values)
        if sides.any() and name == analysis.before:
            raise InputError(
                f"Column '{name}' (`before`) holds a limit in {table.locate(int(np.abs(sides).argmax()))}, and a "
                "change from an unknown value is unknown. Compare groups on the later values alone, without `before`."
            )
        if sides.any():
            response[OF_GROUP + table.find(name, "outcome") if analysis.group_columns else BEYOND] = name, sides
    return Outcome(columns, response=response)


def with_limits(arranged: Arranged) -> Observations:
    """The sample with one role for all its limits, and with none if no row that is used has one."""
    sample, frame = arranged.sample, arranged.frame
    if not frame.filter(like=RESPONSE).to_numpy().any():
        return replace(sample, response={})
    if "subject" in frame and len(sample.y) < frame["weight"].sum():
        raise InputError(
            "`subject` combines several rows, and a value beyond a detection limit cannot be averaged or subtracted. "
            "Keep one row for each subject with `where`."
        )
    if BEYOND in sample.response:
        return sample
    sides = np.zeros(len(sample.y))
    for index, label in enumerate(sample.labels):
        sides = np.where(sample.group == index, sample.response.get(OF_GROUP + label, 0), sides)
    return replace(sample, response={BEYOND: sides})


def _refuse_zeros(table: Table, name: str, values: np.ndarray) -> None:
    if not (bad := np.flatnonzero(values <= 0)).size:
        return
    is_zero = values[bad[0]] == 0
    advice = (
        "If 0 means too little to detect, write the limit, as in <0.5. If it means none, set"
        if is_zero
        else f"If that is a code for missing, set `where: {{{name}: {{min: 0}}}}`. Otherwise set"
    )
    raise InputError(
        f"`kind: positive` needs amounts above 0, but column '{name}' holds {'0' if is_zero else 'a negative number'} "
        f"in {table.locate(bad[0])}. {advice} `kind: continuous`."
    )
