"""Data files to prepared data, with a description of where they came from."""

from pathlib import Path

from bayesbrief.config.analysis import Analysis
from bayesbrief.errors import InputError
from bayesbrief.results.data import DataSource, Inferred
from bayesbrief.sources.locate import hash_files, last_modified
from bayesbrief.sources.reading import read_table
from bayesbrief.stages.prepare import Prepared, prepare


def load_files(
    files: list[Path], sha256: str, analysis: Analysis, inferred: Inferred | None = None, last: DataSource | None = None
) -> tuple[Prepared, DataSource]:
    """`inferred` and `last` are from the last run, if there was one."""
    table = read_table(files, analysis.read, analysis.columns)
    if hash_files(files) != sha256:
        raise InputError("The data changed while they were being read. The next run will pick that up.")
    prepared = prepare(table, analysis, inferred)
    # Touching or copying a file does not make its data any newer.
    is_unchanged = last and last.sha256 == sha256 and not last.has_dates
    changed_on = last.runs_to if last and is_unchanged else last_modified(files)
    return prepared, describe_data(prepared, [file.name for file in files], sha256, changed_on)


def describe_data(prepared: Prepared, files: list[str], sha256: str, changed_on: str | None) -> DataSource:
    """Without a column of dates, the data are taken to run to the day that their file last changed."""
    last_date = prepared.recency.last_date
    return DataSource(
        files=files,
        sha256=sha256,
        empty_rows=prepared.table.empty_rows,
        runs_to=last_date or changed_on,
        has_dates=last_date is not None,
        date_problem=prepared.recency.problem,
    )
