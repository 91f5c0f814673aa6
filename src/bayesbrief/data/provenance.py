"""Which rows an analysis used."""

import contextlib

import numpy as np
import pandas as pd

from bayesbrief.data.column_names import is_identifier_name
from bayesbrief.data.fingerprint import Fingerprint
from bayesbrief.data.rows import CLUSTER
from bayesbrief.data.tally import Tally
from bayesbrief.data.timeline import holds_dates, is_time_column, read_order
from bayesbrief.errors import InputError
from bayesbrief.sources.reading import Table, normalise

MOST_IDENTIFIERS = 20  # more columns tell no more rows apart


def take_fingerprint(frame: pd.DataFrame, table: Table, is_kept: np.ndarray, is_cumulative: bool) -> Fingerprint:
    """From values as read, not as spelt, so that saving a file another way changes nothing."""
    rows, weights = frame["row"].to_numpy(), frame["weight"].to_numpy()
    compared = frame.drop(
        columns=["row", "weight", "order", "segment", "subject", *frame.filter(like=CLUSTER)], errors="ignore"
    )
    spelt = {name: _comparable(column) for name, column in compared.items()}
    values = hash_rows({str(name): column for name, column in spelt.items() if column is not None})
    # A total holds the earlier cases under a later date.
    identifiers = {} if is_cumulative else _identifiers(table, rows)
    identified = Tally(values[:0], weights[:0])
    if identifiers:
        identified = Tally.of(hash_rows({"": values} | dict(sorted(identifiers.items()))), weights)
    is_used = np.zeros(len(is_kept), dtype=bool)
    is_used[np.flatnonzero(is_kept)[rows]] = True
    return Fingerprint(Tally.of(values, weights), identified, tuple(sorted(identifiers)), is_used)


def _identifiers(table: Table, rows: np.ndarray) -> dict[str, np.ndarray]:
    """A column of one value, such as the date of the export, would make the same people strangers the next day."""
    varying: dict[str, np.ndarray] = {}
    constant: dict[str, np.ndarray] = {}
    for column in table.columns:
        is_time = is_time_column(table, column)
        if not (is_time or is_identifier_name(column)):
            continue
        with contextlib.suppress(InputError):  # an untidy column that the analysis does not use
            is_dates = is_time and holds_dates(table, column)
            values = (read_order(table, column, "data") if is_dates else table.hashes(column, "data"))[rows]
            (varying if (values != values[0]).any() else constant)[normalise(column)] = values
        if len(varying) == MOST_IDENTIFIERS:
            break
    return varying or constant


def hash_rows(columns: dict[str, np.ndarray | pd.Categorical]) -> np.ndarray:
    return pd.util.hash_pandas_object(pd.DataFrame(columns, copy=False), index=False, categorize=False).to_numpy()


def _comparable(column: pd.Series) -> np.ndarray | None:
    if column.dtype != "category":
        return column.to_numpy()
    if column.cat.categories.dtype.kind == "f":
        return None  # periods, whose bounds move as data arrive
    return pd.util.hash_array(np.array([normalise(label) for label in column.cat.categories], object))[column.cat.codes]
