"""Runs a query in any database that SQLAlchemy reaches: read-only, rolled back, and for a limited time."""

import contextlib
import threading
import time
from collections.abc import Sequence
from concurrent.futures import Future
from datetime import date, timedelta
from decimal import Decimal
from typing import Any

import pyarrow as pa
import sqlalchemy

from bayesbrief.errors import InputError
from bayesbrief.sources.query.address import Address
from bayesbrief.sources.query.result import Result, gather, too_slow
from bayesbrief.sources.reading.column import Column

CONNECT_SECONDS = 15
GRACE_SECONDS = 1  # for the database to stop the query itself
ROWS_PER_BATCH = 50_000
_READ_ONLY = "SET TRANSACTION READ ONLY"
# The server's own time limit ends the work there too, which giving up here would not.
_OPENING_STATEMENTS = {
    "postgresql": (_READ_ONLY, "SET LOCAL statement_timeout = {milliseconds}"),
    "mysql": (_READ_ONLY, "SET SESSION max_execution_time = {milliseconds}"),
    "mariadb": (_READ_ONLY, "SET SESSION max_statement_time = {seconds}"),
    "oracle": (_READ_ONLY,),
    "sqlite": ("PRAGMA query_only = ON", "BEGIN"),
}


def query_database(database: str, sql: str, seconds: float) -> Result:
    """In a thread that can be abandoned, since a driver may wait for ever on a server that has gone silent."""
    address, deadline = Address.parse(database), time.monotonic() + seconds
    connected = threading.Event()
    answer: Future[pa.Table] = Future()

    def work() -> None:
        try:
            with _connect(address) as connection:
                connected.set()
                answer.set_result(_select(connection, sql, seconds, deadline))
        except Exception as error:
            if not answer.done():
                answer.set_exception(error)
        finally:
            connected.set()

    threading.Thread(target=work, daemon=True).start()
    if not connected.wait(patience := min(seconds, CONNECT_SECONDS)):
        raise InputError(f"The database did not answer within {patience:g} seconds. Check that it is up.")
    try:
        return Result(answer.result(deadline + GRACE_SECONDS - time.monotonic()))
    except InputError:
        raise
    except Exception as error:  # each driver has errors of its own
        if time.monotonic() >= deadline:
            raise too_slow(seconds) from None
        raise InputError(f"The database could not run `query`: {address.quoted(error)}") from None


def _connect(address: Address) -> sqlalchemy.Connection:
    try:
        return sqlalchemy.create_engine(address.url, poolclass=sqlalchemy.NullPool).connect()
    except sqlalchemy.exc.NoSuchModuleError:
        raise InputError(
            f"`database` starts with {address.url.drivername}://, which SQLAlchemy does not know. "
            "Correct it, or install the package for that database."
        ) from None
    except ImportError as error:
        raise InputError(
            f"`database` needs the Python module {error.name}. Install it, or use a driver that is included: "
            "postgresql:// or sqlite://."
        ) from None
    except Exception as error:
        raise InputError(f"The database could not be reached, or refused the login: {address.quoted(error)}") from None


def _select(connection: sqlalchemy.Connection, sql: str, seconds: float, deadline: float) -> pa.Table:
    dialect = "mariadb" if getattr(connection.dialect, "is_mariadb", False) else connection.dialect.name
    try:
        for statement in _OPENING_STATEMENTS.get(dialect, ()):
            connection.exec_driver_sql(statement.format(seconds=seconds, milliseconds=int(1000 * seconds) + 1))
        if dialect == "sqlite":
            driver: Any = connection.connection.driver_connection
            driver.set_progress_handler(lambda: time.monotonic() > deadline, 100_000)
        # Without parameters, the driver leaves % and :name alone.
        with connection.exec_driver_sql(sql, None, {"stream_results": True, "no_parameters": True}) as cursor:
            names = list(cursor.keys())
            batches = gather(_as_arrow(rows, names, seconds, deadline) for rows in cursor.partitions(ROWS_PER_BATCH))
    finally:
        with contextlib.suppress(sqlalchemy.exc.SQLAlchemyError):  # a lost connection has rolled back already
            connection.rollback()
    columns = [_joined([batch.column(index) for batch in batches]) for index in range(len(names))]
    return pa.table(columns, names=names)


def _as_arrow(rows: Sequence[Sequence[Any]], names: list[str], seconds: float, deadline: float) -> pa.Table:
    if time.monotonic() > deadline:
        raise too_slow(seconds)
    return pa.table([_as_array(values) for values in zip(*rows, strict=True)], names=names)


def _as_array(values: Sequence[Any]) -> pa.Array | pa.ChunkedArray:
    kinds = set(map(type, values)) - {type(None)}
    if kinds == {Decimal}:  # as text, a long identifier keeps every digit
        is_long = any(value is not None and value.is_finite() and abs(value) > 2**53 for value in values)
        return pa.array([None if value is None else (str if is_long else float)(value) for value in values])
    if all(issubclass(kind, int | float | str | date | timedelta) for kind in kinds):
        with contextlib.suppress(pa.ArrowException, OverflowError):  # SQLite lets one column mix numbers and text
            return pa.array(values)
    return Column.from_values(
        [bytes(each).hex() if isinstance(each, bytes | memoryview) else each for each in values]
    ).cells


def _joined(parts: list[pa.ChunkedArray]) -> pa.ChunkedArray:
    """Each batch took its type from its own values, and the whole must not depend on which rows came together."""
    kinds = {part.type for part in parts if part.null_count < len(part)}
    if kinds == {pa.int64(), pa.float64()}:
        kinds = {pa.float64()}
    if len(kinds) != 1:
        return pa.chunked_array([chunk for part in parts for chunk in Column(part).text().chunks], pa.large_string())
    (kind,) = kinds
    return pa.chunked_array([chunk for part in parts for chunk in part.cast(kind, safe=False).chunks], kind)
