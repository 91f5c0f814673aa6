"""Cells as text labels."""

from collections import Counter, defaultdict

import numpy as np
import pandas as pd

from bayesbrief.data.reading.column import Column, distinct
from bayesbrief.data.reading.spelling import tidy


def to_labels(column: Column) -> pd.Categorical:
    """Only blank cells are missing. Spellings of one label are merged under the commonest."""
    values, codes = distinct(column.text())
    spellings = [tidy(value) for value in values.to_pylist()]
    uses: Counter[str] = Counter()
    for spelling, count in zip(spellings, np.bincount(codes).tolist(), strict=True):
        uses[spelling] += count
    alike = defaultdict(list)
    for spelling in uses:
        alike[spelling.casefold()].append(spelling)
    keys = sorted(alike.keys() - {""})
    # Ties go by alphabet, so that the order of the rows cannot rename a group.
    names = [min(alike[key], key=lambda spelling: (-uses[spelling], spelling)) for key in keys]
    position = {key: index for index, key in enumerate(keys)}
    merged = np.array([position.get(spelling.casefold(), -1) for spelling in spellings], np.int32)
    return pd.Categorical.from_codes(merged[codes], pd.Index(names, dtype="str"), validate=False)
