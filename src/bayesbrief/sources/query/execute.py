"""Hands a query to its engine, and imports that one alone."""

import pandas as pd

from bayesbrief.errors import InputError
from bayesbrief.sources.query.request import Request
from bayesbrief.sources.query.result import Result


def execute(request: Request, frame: pd.DataFrame | None = None) -> Result:
    """`frame` stands in for the files of `data`."""
    if request.database:
        from bayesbrief.sources.query.database import query_database

        result = query_database(request.database, request.sql, request.seconds)
    else:
        from bayesbrief.sources.query.over_files import query_files

        result = query_files(request, frame)
    if not result.rows.num_rows:
        raise InputError("`query` returned no rows. Check its conditions and joins.")
    return result
