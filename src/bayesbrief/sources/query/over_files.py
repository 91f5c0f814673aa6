"""Runs a query in a DuckDB that can open nothing but the files in `data`."""

import atexit
import gc
import threading
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa

from bayesbrief.errors import InputError, private
from bayesbrief.sources.locate import last_modified
from bayesbrief.sources.query.request import DEFAULT_TABLE, Request
from bayesbrief.sources.query.result import Notes, Result, gather, row_hashes, too_slow
from bayesbrief.sources.query.views import View, identifier, pattern_for, view_of_files, view_of_tables
from bayesbrief.sources.reading.files import table_from_frame

MEMORY = "1GB"  # beyond it, DuckDB spills to the temporary folder
ROWS_PER_BATCH = 250_000

# DuckDB cleans up when its module is collected. If that was frozen, it does so after Python has gone, and aborts.
atexit.register(gc.unfreeze)


def query_files(request: Request, frame: pd.DataFrame | None = None) -> Result:
    with TemporaryDirectory(prefix="bayesbrief-") as spare:
        views, changed_on = _views(request, frame, spare)
        with _confined(views, spare) as connection:
            try:
                rows = _select(connection, request, {name: view.select for name, view in views.items()})
                suspects = _suspects_in(rows, connection, request, views)
            except duckdb.Error as error:
                raise _explained(error, views) from None
    notes = Notes(
        point_is_usual=all(view.point_is_usual for view in views.values()),
        empty_rows=sum(view.empty_rows for view in views.values()),
        suspects=suspects,
        changed_on=changed_on,
    )
    pa.default_memory_pool().release_unused()  # this process lives on beside the workers
    return Result(rows, notes)


def _views(request: Request, frame: pd.DataFrame | None, spare: str) -> tuple[dict[str, View], str | None]:
    """With the day that the files last changed."""
    if frame is not None:
        table = table_from_frame(frame, request.options)
        return {DEFAULT_TABLE: view_of_tables([table], request, Path(spare))}, None
    tables = request.tables()
    views = {name: view_of_files(files, request, Path(mkdtemp(dir=spare))) for name, files in tables.items()}
    return views, last_modified(file for files in tables.values() for file in files)


def _confined(views: Mapping[str, View], spare: str) -> duckdb.DuckDBPyConnection:
    connection = duckdb.connect(
        config={
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "python_enable_replacements": False,
            "memory_limit": MEMORY,
            "temp_directory": str(Path(spare, "spill")),
        }
    )
    files = [file for view in views.values() for file in view.files]
    connection.execute("set allowed_paths = ?", [[*(str(file.resolve()) for file in files), *map(pattern_for, files)]])
    connection.execute("set TimeZone = 'UTC'; set enable_progress_bar = false; set enable_external_file_cache = false")
    connection.execute("set enable_external_access = false; set lock_configuration = true")
    return connection


def _select(connection: duckdb.DuckDBPyConnection, request: Request, selects: Mapping[str, str]) -> pa.Table:
    if [statement.type for statement in connection.extract_statements(request.sql)][-1:] != [
        duckdb.StatementType.SELECT
    ]:
        raise InputError("`query` must be one SELECT, which only reads.")
    for name, select in selects.items():
        connection.execute(f"create or replace view {identifier(name)} as {select}")
    is_late = threading.Event()

    def interrupt() -> None:
        is_late.set()
        connection.interrupt()

    timer = threading.Timer(request.seconds, interrupt)
    connection.execute("begin transaction read only")
    timer.start()
    try:
        reader = connection.execute(request.sql).to_arrow_reader(ROWS_PER_BATCH)
        batches = gather(pa.Table.from_batches([batch]) for batch in reader)
    except (duckdb.Error, OSError) as error:  # once rows flow, Arrow reports DuckDB's errors as OSError
        if is_late.is_set():
            raise too_slow(request.seconds) from None
        raise error if isinstance(error, duckdb.Error) else duckdb.Error(str(error)) from None
    finally:
        timer.cancel()
    connection.rollback()  # after a failure, closing the connection does it
    return pa.concat_tables(batches) if batches else pa.table({})


def _suspects_in(
    rows: pa.Table, connection: duckdb.DuckDBPyConnection, request: Request, views: Mapping[str, View]
) -> list[tuple[list[int], str]]:
    """Where the files' totals and notes ended up, found by running the query without them.

    As rows of the result, `where` can still leave them out. Inside a sum nothing can, so that is refused.
    """
    found = []
    selects = {name: view.select for name, view in views.items()}
    for name, view in views.items():
        for suspect in view.suspects:
            without = _numbered(_select(connection, request, selects | {name: view.without(suspect)}))
            with_them = _numbered(rows)
            if not without.isin(with_them).all():
                raise InputError(suspect.message)
            if added := np.flatnonzero(~with_them.isin(without)).tolist():
                found.append((added, suspect.message))
    return found


def _numbered(rows: pa.Table) -> pd.MultiIndex:
    """Each row's hash, and how many equal rows come before it."""
    hashes = pd.Series(row_hashes(rows))
    return pd.MultiIndex.from_arrays([hashes, hashes.groupby(hashes).cumcount()])


def _explained(error: duckdb.Error, views: Mapping[str, View]) -> InputError:
    tables = private(f" Its tables: {', '.join(views)}.")
    if isinstance(error, duckdb.PermissionException):
        return InputError(f"`query` sees only the files in `data`, as tables. Add any other file there.{tables}")
    said = private(" ".join(str(error).partition("\nLINE ")[0].split()), "`bayesbrief check` shows its message.")
    leads = [lead for view in views.values() for lead in (*(each.message for each in view.suspects), *view.doubts)]
    return InputError(" ".join(["DuckDB could not run `query`:", said, *leads]))
