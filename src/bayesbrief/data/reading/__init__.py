"""Turns data files, as people save them, into a table."""

from bayesbrief.data.reading.files import read_table, table_from_frame
from bayesbrief.data.reading.spelling import is_missing_spelling, normalise
from bayesbrief.data.reading.table import Table

__all__ = ["Table", "is_missing_spelling", "normalise", "read_table", "table_from_frame"]
