"""Which groups there are, and which is the baseline."""

import re
from collections.abc import Sequence

from bayesbrief.errors import InputError, offer
from bayesbrief.sources.locate import natural_order
from bayesbrief.sources.reading import normalise

MOST_GROUPS = 30
_SURE_WORDS = r"control|ctrl|ctl|placebo|baseline|reference"
_LIKELY_WORDS = r"base|before|pre|old|current|original|standard|none|false|^no(?! ?\d)"  # "no 2" is a number
_NEGATED = re.compile(r"\b(non|not|post|after) \w+")
_USUAL_BASELINES = [  # the most telling first
    re.compile(form.format(words)) for words in (_SURE_WORDS, _LIKELY_WORDS) for form in (r"^(?:{})$", r"\b(?:{})\b")
]


def match_label(wanted: str, labels: Sequence[str], key: str) -> str:
    for label in labels:
        if normalise(label) == normalise(wanted):
            return label
    raise InputError(f"`{key}` is '{wanted}', which is not in the data. {offer(wanted, labels, are_private=False)}")


def check_group_count(count: int, column: str, key: str) -> None:
    if count > MOST_GROUPS:
        raise InputError(
            f"`{key}` is '{column}', which has {count:,} different values; the limit is {MOST_GROUPS}. Is it an "
            "identifier (set it as `subject`) or a measurement (set it as `predictor`)?"
        )


def baseline_first(labels: Sequence[str], stated: str | None, earlier: str | None) -> list[str]:
    """Unless stated, the baseline stays what it was in earlier runs, so that signs never flip."""
    ordered = sorted(labels, key=natural_order)
    if len(ordered) < 2:
        found = f"Only one group, '{ordered[0]}', has" if ordered else "No group has"
        raise InputError(f"{found} usable rows. A comparison needs two; for one sample set `target` and no `group`.")
    if stated:
        baseline = match_label(stated, ordered, "baseline")
    else:
        kept = [label for label in ordered if earlier and normalise(label) == normalise(earlier)]
        usual = [label for pattern in _USUAL_BASELINES for label in ordered if pattern.search(_words(label))]
        baseline = (kept or usual or ordered)[0]
    return [baseline, *(label for label in ordered if label != baseline)]


def _words(label: str) -> str:
    """Without punctuation, and with any word that is negated struck out."""
    return _NEGATED.sub("other", " ".join(re.findall(r"[^\W_]+", normalise(label))))
