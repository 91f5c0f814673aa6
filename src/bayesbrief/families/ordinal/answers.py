"""Answers as numbers in their order: positions in `levels` for words, and numbers as they stand."""

import numpy as np
import pandas as pd

from bayesbrief.config.analysis import Analysis
from bayesbrief.data.observations import Observations
from bayesbrief.data.outcome import Outcome, holds_amounts
from bayesbrief.errors import InputError, offer, private
from bayesbrief.families.level_advice import are_quotable, as_setting, is_non_answer, levels_needed
from bayesbrief.sources.reading import Table, is_missing_spelling, normalise

MOST_ANSWERS = 101  # a scale from 0 to 100


def read_answers(table: Table, analysis: Analysis) -> Outcome:
    names = analysis.outcome_columns
    if analysis.levels:
        return _listed(table, names, analysis.levels)
    if all(table.is_labelled(name) for name in names):
        return _listed(table, names, _value_labels(table, names))
    if not all(holds_amounts(table, name) for name in names):
        raise levels_needed(names[0], _counts([table.labels(name, "outcome") for name in names]))
    columns = [table.numbers(name, "outcome") for name in names]
    if (count := pd.Series(np.concatenate(columns)).nunique()) > MOST_ANSWERS:
        raise InputError(
            f"Column '{names[0]}' has {count:,} different values, too many for a scale of answers. "
            "Set `kind: continuous`."
        )
    return Outcome(columns)


def name_of(answer: float, sample: Observations) -> str:
    return sample.levels[int(answer)] if sample.levels else f"{answer:.15g}"


def answer_named(name: str, sample: Observations) -> float | None:
    if not sample.levels:
        return _number(name)
    keys = list(map(_key, sample.levels))
    return float(keys.index(_key(name))) if _key(name) in keys else None


def scale_of(sample: Observations) -> np.ndarray:
    """Every answer that is listed or, with no list, given."""
    return np.arange(float(len(sample.levels))) if sample.levels else np.unique(sample.y)


def stated_answer(name: str, sample: Observations) -> float:
    answer, scale = answer_named(name, sample), scale_of(sample)
    if answer is None or (not sample.levels and answer > scale[-1] + 1) or answer <= scale[0]:
        choices = offer(name, [name_of(each, sample) for each in scale[1:]], are_private=False)
        raise InputError(f"`at_least` is '{name}', but it must be one of the answers above the lowest. {choices}")
    return answer


def _listed(table: Table, names: list[str], levels: list[str]) -> Outcome:
    positions = {_key(level): float(position) for position, level in enumerate(levels)}
    if len(positions) < len(levels):
        raise InputError("`levels` names an answer twice. List each once, lowest first.")
    return Outcome([_positions(table, name, positions) for name in names], levels=tuple(levels))


def _positions(table: Table, name: str, positions: dict[str | float, float]) -> np.ndarray:
    if holds_amounts(table, name) and table.is_labelled(name) and all(isinstance(key, float) for key in positions):
        answers = pd.Categorical(table.numbers(name, "outcome")).rename_categories(lambda code: f"{code:.15g}")
    else:
        answers = table.labels(name, "outcome")
    counts = _counts([answers])
    if unlisted := [label for label in counts.index if _key(label) not in positions]:
        row, fix = table.locate(int(np.argmax(answers == unlisted[0]))), as_setting("where", {name: {"not": unlisted}})
        answer = f"'{unlisted[0]}'"
        if not are_quotable(counts):
            answer, fix = (
                private(answer, "an answer"),
                private(fix if len(unlisted) <= len(positions) else "`where`", "`where`"),
            )
        raise InputError(
            f"Column '{name}', {row}, holds {answer}, which is not in `levels`. Add it in its place, or leave it out "
            f"with {fix}."
        )
    return np.array([*(positions.get(_key(label), np.nan) for label in answers.categories), np.nan])[answers.codes]


def _value_labels(table: Table, names: list[str]) -> list[str]:
    """Those of an SPSS or Stata file, in the order of their codes."""
    coded = [pd.Series(table.numbers(name, "outcome"), table.labels(name, "outcome").astype(object)) for name in names]
    labels = list(pd.concat(coded).dropna().groupby(level=0).min().sort_values().index)
    if off_scale := list(filter(is_non_answer, labels)):
        raise InputError(
            f"Column '{names[0]}' has a code for '{off_scale[0]}', which is neither high nor low. Leave it out with "
            f"{as_setting('where', {names[0]: {'not': off_scale}})}, or give its place in `levels`."
        )
    return [label for label in labels if not _is_blank(label)]


def _counts(columns: list[pd.Categorical]) -> pd.Series:
    counts = pd.concat([column.value_counts() for column in columns]).groupby(level=0).sum()
    return counts[[count > 0 and not _is_blank(str(label)) for label, count in counts.items()]]


def _is_blank(label: str) -> bool:
    """On a scale, "none" is an answer."""
    return is_missing_spelling(label) and normalise(label) != "none"


def _key(label: str) -> str | float:
    """2 and 2.0 are one answer."""
    number = _number(label)
    return normalise(label) if number is None else number


def _number(text: str) -> float | None:
    try:
        number = float(text)
    except ValueError:
        return None
    return number if np.isfinite(number) else None
