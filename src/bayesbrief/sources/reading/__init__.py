"""Turns data files, as people save them, into a table."""

from bayesbrief.sources.reading.files import read_table, table_from_frame
from bayesbrief.sources.reading.spelling import is_missing_spelling, normalise
from bayesbrief.sources.reading.table import Table

__all__ = ["Table", "is_missing_spelling", "normalise", "read_table", "table_from_frame"]
