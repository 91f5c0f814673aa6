"""Which value of `status` means that the event happened. Taking the wrong one reverses the answer."""

import re
from collections.abc import Collection

import numpy as np
import pandas as pd

from bayesbrief.data.timeline import words_of
from bayesbrief.errors import InputError, offer
from bayesbrief.sources.reading import Table, is_missing_spelling, normalise

MOST_STATUSES = 10
MOST_OFFERED = 4
FEWEST_AT_END = 5

_YES_AND_NO = {"1": "0", "true": "false", "t": "f", "yes": "no", "y": "n"}
_HAPPENED = re.compile(
    r"dead|died|death|deceased|event|failed|failure|relapsed?|recurred|recurrence|progressed|churned|cancell?ed"
    r"|uncensored|not censored|observed"
)
_CENSORED = re.compile(r"(right.?)?censor(ed)?")
_STILL_WAITING = re.compile(
    rf"{_CENSORED.pattern}|(still )?(alive|living|active|running|working|ongoing)|survived|no event|event.free"
    r"|lost to follow.?up"
)
_NAMES_ABSENCE = re.compile(
    r"cens|cnsr|\b(alive|living|lived?|surviv(ed|or|es|ing)|(in)?active|retained|ongoing|running|working|open|current"
    r"|stay\w*|remain\w*|still|free|lost|suspen\w+|no|not|non|without)\b|^(is )?surv(ival)?$"
)


def read_status(table: Table, name: str, stated: str | None, times: np.ndarray) -> tuple[np.ndarray, list[str]]:
    """1 for the event, 0 for any other value and NaN for none; and the values, with the event first."""
    column = status_labels(table, name, "status")
    values = list(column.categories)
    if not 0 < len(values) <= MOST_STATUSES:
        raise InputError(
            f"Column '{name}' (`status`) has {len(values):,} different values. It must say whether each row's time "
            "ended with the event, as 1 and 0 or 'dead' and 'alive' do."
        )
    if len(values) == 1 and (column.isna() & ~np.isnan(times)).any():
        raise InputError(
            f"Column '{name}' (`status`) holds only '{values[0]}' and blanks. Rows with a blank would be left out, "
            "which biases the answer. Fill them in with a second value."
        )
    event = _find_stated(stated, name, values) if stated else _infer(column, name, times)
    seen = np.where(column.isna(), np.nan, column == event)
    return seen, [event, *(value for value in values if value != event)]


def status_labels(table: Table, name: str, key: str) -> pd.Categorical:
    """Here "none" says that nothing happened, and is no missing value. 1.0 is spelt 1."""
    labels = table.labels(name, key).remove_unused_categories()
    if len(labels.categories) > 3 * MOST_STATUSES:
        return labels
    missing = [each for each in labels.categories if is_missing_spelling(each) and normalise(each) != "none"]
    spellings = [None if each in missing else _without_zeros(each) for each in labels.categories]
    return pd.Categorical([*spellings, None])[labels.codes]


def says_censored(values: Collection[str]) -> bool:
    return any(_CENSORED.fullmatch(normalise(value)) for value in values)


def event_in_words(values: Collection[str]) -> str | None:
    """The one value that is left, where the others say that the wait goes on."""
    others = [value for value in values if not _STILL_WAITING.fullmatch(normalise(value))]
    if len(others) != 1:
        return None
    is_word = normalise(others[0]) not in (*_YES_AND_NO.values(), "none")
    return others[0] if _HAPPENED.fullmatch(normalise(others[0])) or (says_censored(values) and is_word) else None


def yes_among(values: Collection[str]) -> str | None:
    spellings = {normalise(value): value for value in values}
    return next((spellings[yes] for yes, no in _YES_AND_NO.items() if spellings.keys() == {yes, no}), None)


def _infer(column: pd.Categorical, name: str, times: np.ndarray) -> str:
    values = list(column.categories)
    if event := event_in_words(values):
        return event
    if not (yes := yes_among(values)):
        doubt = "its values do not say which is the event"
    elif _NAMES_ABSENCE.search(words_of(name)):
        doubt = f"with that name, '{yes}' could mean that the event happened or that it did not"
    elif _all_stop_together(column == yes, times):
        doubt = f"every row with the longest time has '{yes}', as if that meant that the study ended first"
    else:
        return yes
    # Events cut times short, so the value with the shortest times is the likeliest.
    likeliest = pd.Series(times).groupby(np.asarray(column)).mean().sort_values(kind="stable").index
    settings = " or ".join(f"`event: {value}`" for value in likeliest[:MOST_OFFERED])
    raise InputError(
        f"Column '{name}' is the `status`, but {doubt}. Set `event` to the value which means that the event "
        f"happened, as with {settings}; all others count as still waiting."
    )


def _all_stop_together(is_yes: np.ndarray, times: np.ndarray) -> bool:
    at_end = is_yes[times == np.fmax.reduce(times)]
    return len(at_end) >= FEWEST_AT_END and bool(at_end.all())


def _find_stated(stated: str, name: str, values: list[str]) -> str:
    for value in values:
        if normalise(value) == normalise(_without_zeros(stated)):
            return value
    raise InputError(f"`event` is '{stated}', which '{name}' never holds. {offer(stated, values, are_private=False)}")


def _without_zeros(label: str) -> str:
    return re.sub(r"^(-?\d+)[.,]0+$", r"\1", label)
