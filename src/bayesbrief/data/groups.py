"""Which groups there are, and which is the baseline."""

import re
from collections.abc import Sequence

from bayesbrief.data.reading import normalise
from bayesbrief.data.sources import natural_order
from bayesbrief.errors import InputError, offer

MOST_GROUPS = 30
_USUAL_BASELINE = re.compile(
    r"\b(control|ctrl|ctl|placebo|baseline|base|reference|before|pre|old|current|original|standard|none|no|false)\b"
)


def match_label(wanted: str, labels: Sequence[str], key: str) -> str:
    for label in labels:
        if normalise(label) == normalise(wanted):
            return label
    raise InputError(f"`{key}` is '{wanted}', which is not in the data. {offer(wanted, labels)}")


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
        usual = [label for label in ordered if _USUAL_BASELINE.search(normalise(label).replace("_", " "))]
        baseline = (kept or usual or ordered)[0]
    return [baseline, *(label for label in ordered if label != baseline)]
