"""Data files, or a query's result, to prepared data, with a description of where they came from."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from bayesbrief.config.analysis import Analysis
from bayesbrief.errors import InputError
from bayesbrief.results.data import DataSource, Inferred
from bayesbrief.sources.locate import hash_files, last_modified
from bayesbrief.sources.reading import Table, read_table
from bayesbrief.sources.reading.files import Parsed
from bayesbrief.sources.reading.table import QUERY_RESULT
from bayesbrief.stages.prepare import Prepared, prepare


def read_files(files: list[Path], sha256: str, analysis: Analysis, parsed: Parsed | None = None) -> Table:
    """With a query, `files` holds its saved result. `parsed` is shared by analyses of the same files."""
    parsed = {} if parsed is None else parsed
    known = dict(parsed)  # shared only once the files have proved unchanged
    if analysis.query:
        from bayesbrief.sources.query.result import Result  # with Parquet, which most runs do not need

        result = Result.read(*files)
        table, found = result.table(analysis.read, analysis.columns), result.sha256
    else:
        table = read_table(files, analysis.read, analysis.columns, parsed=known)
        is_reused = all(known[file] is parsed.get(file) for file in files)
        found = sha256 if is_reused else hash_files(files)
    if found != sha256:
        raise InputError("The data changed while they were being read. The next run will pick that up.")
    parsed |= known
    return table


def load_table(
    table: Table,
    files: list[Path],
    sha256: str,
    analysis: Analysis,
    inferred: Inferred | None = None,
    last: DataSource | None = None,
) -> tuple[Prepared, DataSource]:
    """`inferred` and `last` are from the last run, if there was one."""
    prepared = prepare(table, analysis, inferred)
    # Touching or copying a file does not make its data any newer.
    is_unchanged = last and last.sha256 == sha256 and not last.has_dates
    changed_on = last.runs_to if last and is_unchanged else last_modified(files)
    names = [QUERY_RESULT] if analysis.query else [file.name for file in files]
    return prepared, describe_data(prepared, names, sha256, changed_on)


def load_shared_query(
    analyses: Sequence[Analysis], frame: pd.DataFrame | None = None
) -> list[tuple[Prepared, DataSource]]:
    """Runs the query that they share and saves nothing. `frame` stands in for the files of `data`."""
    from bayesbrief.sources.query.execute import execute
    from bayesbrief.sources.query.request import Request

    result = execute(Request.shared_by(analyses), frame)
    prepared = [prepare(result.table(analysis.read, analysis.columns), analysis) for analysis in analyses]
    return [(each, describe_data(each, [QUERY_RESULT], result.sha256, result.notes.changed_on)) for each in prepared]


def describe_data(prepared: Prepared, files: list[str], sha256: str, changed_on: str | None) -> DataSource:
    """Without a column of dates, the data are taken to run to the day that their file last changed."""
    last_date = prepared.recency.last_date
    return DataSource(
        files=files,
        sha256=sha256,
        empty_rows=prepared.table.empty_rows,
        runs_to=last_date or changed_on,
        has_dates=last_date is not None,
        days_covered=prepared.recency.days_covered,
        date_problem=prepared.recency.problem,
    )
