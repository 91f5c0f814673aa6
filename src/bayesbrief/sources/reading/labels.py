"""Cells as text labels."""

from collections import Counter, defaultdict

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from bayesbrief.sources.reading.column import TEXT, Column, distinct
from bayesbrief.sources.reading.spelling import SPREADSHEET_ERRORS, tidy

HASHED_AT_ONCE = 500_000
_NO_LABEL = pa.array({"", *SPREADSHEET_ERRORS}, TEXT)


def to_labels(column: Column, missing: frozenset[str] = SPREADSHEET_ERRORS) -> pd.Categorical:
    """Only blank cells and `missing` are missing. Spellings of one label are merged under the commonest."""
    values, codes = distinct(column.text())
    spellings = [tidy(value) for value in values.to_pylist()]
    uses: Counter[str] = Counter()
    for spelling, count in zip(spellings, np.bincount(codes).tolist(), strict=True):
        uses[spelling] += count
    alike = defaultdict(list)
    for spelling in uses:
        alike[spelling.casefold()].append(spelling)
    keys = sorted(alike.keys() - {"", *missing})
    # Ties go by alphabet, so that the order of the rows cannot rename a group.
    names = [min(alike[key], key=lambda spelling: (-uses[spelling], spelling)) for key in keys]
    position = {key: index for index, key in enumerate(keys)}
    merged = np.array([position.get(spelling.casefold(), -1) for spelling in spellings], np.int32)
    return pd.Categorical.from_codes(merged[codes], pd.Index(names, dtype="str"), validate=False)


def to_hashes(column: Column) -> np.ndarray:
    if column.holds_numbers and not pa.types.is_integer(column.cells.type):
        numbers = column.stored_numbers()
        if (numbers > np.floor(numbers)).any():  # measurements: spelling out each one would be slow
            return np.where(np.isnan(numbers), 0, pd.util.hash_array(numbers + 0.5))
    text, parts = column.text(), []
    for first in range(0, len(text), HASHED_AT_ONCE):
        spellings, codes = distinct(text[first : first + HASHED_AT_ONCE])
        values = pc.utf8_lower(pc.utf8_trim_whitespace(spellings))
        hashes = pd.util.hash_array(values.to_numpy(zero_copy_only=False), categorize=False)
        parts.append(np.where(pc.is_in(values, _NO_LABEL), 0, hashes)[codes])
    return np.concatenate(parts)
