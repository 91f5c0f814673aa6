"""Which of a column's two values is the event."""

import re

import numpy as np
import pandas as pd

from bayesbrief.config.analysis import Analysis
from bayesbrief.data.outcome import Outcome, holds_amounts
from bayesbrief.errors import InputError, offer, private
from bayesbrief.families.level_advice import levels_needed
from bayesbrief.results.data import Inferred
from bayesbrief.sources.reading import Table, is_missing_spelling, normalise

SLIPS = 0.1  # of the rows
_YES = {"1", "true", "t", "yes", "y", "success", "converted", "pass", "passed", "won", "positive", "ja", "oui", "si"}
_NO = re.compile(r"0|false|f|n|no|nein|fail(ed|ure)?|lost|negative|(no|not|non|un|did ?n).*")


def read_events(table: Table, analysis: Analysis, earlier: Inferred | None) -> Outcome:
    """1 for the event and 0 for the other value."""
    names = analysis.outcome_columns
    if any(holds_amounts(table, name) for name in names):
        numbers = [pd.Categorical(table.numbers(name, "outcome")) for name in names]
        columns = [each.rename_categories(lambda value: f"{value:.15g}") for each in numbers]
    else:
        labelled = [table.labels(name, "outcome") for name in names]
        columns = [each.remove_categories(_missing(list(each.categories))) for each in labelled]
    return _coded(table, names, columns, analysis, earlier)


def _missing(labels: list[str]) -> list[str]:
    """Beside answers such as "some", "none" is an answer too. Beside yes and no, it is how Python spells a blank."""
    missing = list(filter(is_missing_spelling, labels))
    answers = [normalise(label) for label in labels if label not in missing]
    is_yes_and_no = len(answers) == 2 and any(a in _YES and _NO.fullmatch(b) for a, b in (answers, answers[::-1]))
    return [label for label in missing if is_yes_and_no or not answers or normalise(label) != "none"]


def _coded(
    table: Table, names: list[str], columns: list[pd.Categorical], analysis: Analysis, earlier: Inferred | None
) -> Outcome:
    counts = pd.concat([column.value_counts() for column in columns]).groupby(level=0).sum()
    spellings = {normalise(label): label for label in counts[counts > 0].sort_values(ascending=False).index}
    if len(spellings) > 2:
        first, second, *_, odd = spellings.values()
        if _could_be_a_scale(table, analysis, earlier, counts[counts > 0]):
            raise levels_needed(names[0], counts[counts > 0])
        name, column = next((n, c) for n, c in zip(names, columns, strict=True) if odd in c.categories)
        was = "was yes-or-no in the last run" if earlier and earlier.kind == "binary" else "is read as yes-or-no"
        row = table.locate(int(np.argmax(column == odd)))
        usual, third = private(f"'{first}' and '{second}'", "two values"), private(f"'{odd}'", "a third")
        raise InputError(
            f"Column '{name}' {was}, but besides {usual}, {row} holds {third}. Correct it, leave it out with "
            "`where`, or set `levels` for ordered answers or `kind: continuous` for numbers."
        )
    kept = earlier.event if earlier and _could_be(earlier.event, spellings) else None
    event = analysis.event or kept or _likely_event(spellings)
    if not _could_be(event, spellings):
        choices = offer(event, spellings.values(), are_private=False)
        raise InputError(f"`event` is '{event}', which '{names[0]}' never holds. {choices}")
    flags = [np.append([normalise(c) == normalise(event) for c in column.categories], np.nan) for column in columns]
    coded = [flag[column.codes] for flag, column in zip(flags, columns, strict=True)]
    return Outcome(coded, spellings.get(normalise(event), event))


def _could_be_a_scale(table: Table, analysis: Analysis, earlier: Inferred | None, counts: pd.Series) -> bool:
    """Not where the outcome is known to be yes-or-no, or where all but two values look like slips of the pen."""
    is_known = analysis.kind or analysis.event or (earlier and earlier.kind == "binary")
    others = counts.sort_values().iloc[:-2]
    are_slips = others.max() == 1 and others.sum() <= SLIPS * counts.sum()
    return not (is_known or are_slips or any(holds_amounts(table, name) for name in analysis.outcome_columns))


def _could_be(event: str | None, spellings: dict[str, str]) -> bool:
    """An event need not have happened yet."""
    return event is not None and (normalise(event) in spellings or (len(spellings) < 2 and not _YES & set(spellings)))


def _likely_event(spellings: dict[str, str]) -> str:
    candidates = [key for key in spellings if key in _YES and not ({"1"} < set(spellings) and "0" not in spellings)]
    candidates = candidates or [key for key in spellings if not _NO.fullmatch(key)]
    if not candidates:
        return {"0": "1", "false": "TRUE"}.get(next(iter(spellings), ""), "yes")
    numeric = pd.to_numeric(pd.Series(candidates), errors="coerce")
    return spellings[candidates[int(numeric.argmax())] if numeric.notna().all() else max(candidates)]
