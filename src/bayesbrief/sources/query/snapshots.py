"""Each query's result, saved before the run is planned, since the plan goes by the content of the data."""

import contextlib
import hashlib
import json
import re
import shutil
import threading
from collections.abc import Iterable
from concurrent.futures import Future
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path

from bayesbrief.config.analysis import Analysis
from bayesbrief.errors import InputError, private
from bayesbrief.publish.atomic import write_atomically
from bayesbrief.sources.locate import hash_files
from bayesbrief.sources.query.request import Request, key_of
from bayesbrief.sources.query.statement import varies_between_runs

SNAPSHOTS = Path("results/.queries")  # hidden, so that no glob in `data` matches it
RESULT, RECEIPT = "result.parquet", "receipt.json"
MOST_CONNECTIONS = 8

type Snapshot = tuple[list[Path], str]
"""The saved file, and the SHA-256 of its rows."""


class Snapshots:
    """Runs each distinct query at most once."""

    def __init__(self, analyses: Iterable[Analysis]) -> None:
        self.folder = SNAPSHOTS
        self.may_query = True  # not in a job on a cluster, which must see the rows that the run was planned for
        self._sharing: dict[str, list[Analysis]] = {}
        self._taken: dict[str, Future[Snapshot]] = {}
        for analysis in analyses:
            if analysis.query:
                self._sharing.setdefault(key_of(analysis), []).append(analysis)

    def of(self, analysis: Analysis) -> Snapshot:
        key = key_of(analysis)
        if not self.may_query:
            return self._recorded(key)
        if not self._taken:
            self._ask_databases()
        if key not in self._taken:
            self._taken[key] = Future()
            self._settle(key)
        return self._taken[key].result()

    def remove_unused(self) -> None:
        """Rows from a query that has left the config should not linger."""
        for folder in self.folder.glob("*"):
            if re.fullmatch("[0-9a-f]{16}", folder.name) and folder.name not in self._sharing:
                shutil.rmtree(folder, ignore_errors=True)

    def _ask_databases(self) -> None:
        """All at once, so that waits for slow ones do not add up. Daemon threads let Ctrl-C end the run."""
        connections = threading.Semaphore(MOST_CONNECTIONS)

        def ask(key: str) -> None:
            with connections:
                self._settle(key)

        for key, analyses in self._sharing.items():
            if analyses[0].database:
                self._taken[key] = Future()
                threading.Thread(target=ask, args=[key], daemon=True).start()

    def _settle(self, key: str) -> None:
        try:
            self._taken[key].set_result(self._take(key))
        except Exception as error:  # this is the main process, and the other analyses must go on
            failure = _explained(error)
            with contextlib.suppress(OSError):
                self._record(key, {"error": failure.marked})
            self._taken[key].set_exception(failure)

    def _take(self, key: str) -> Snapshot:
        request, file = Request.shared_by(self._sharing[key]), self.folder / key / RESULT
        inputs = _hash_of_inputs(request)
        with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
            receipt = self._receipt(key)
            if inputs and receipt["inputs"] == inputs and receipt["file"] == hash_files([file]):
                return [file], receipt["sha256"]
        from bayesbrief.sources.query.execute import execute  # with pandas, which a run with nothing to do is spared

        sha256 = execute(request).save(file)
        self._record(key, {"inputs": inputs, "file": hash_files([file]), "sha256": sha256})
        return [file], sha256

    def _record(self, key: str, receipt: dict[str, str]) -> None:
        write_atomically(self.folder / key / RECEIPT, json.dumps(receipt).encode())

    def _recorded(self, key: str) -> Snapshot:
        try:
            receipt = self._receipt(key)
        except OSError, ValueError:
            raise InputError(f"The query's result is missing from {self.folder}. The next run will save it.") from None
        if "error" in receipt:
            raise InputError(receipt["error"])
        return [self.folder / key / RESULT], receipt["sha256"]

    def _receipt(self, key: str) -> dict[str, str]:
        return json.loads((self.folder / key / RECEIPT).read_bytes())


def _explained(error: Exception) -> InputError:
    if isinstance(error, InputError):
        return error
    if isinstance(error, OSError) and error.strerror:
        return InputError(f"The query's files cannot be read or written: {error.strerror}.")
    return InputError(f"The query ended in {type(error).__name__}{private(f': {error}')}.")


def _hash_of_inputs(request: Request) -> str:
    """Empty if only running the query can tell whether its result has changed."""
    if request.database or varies_between_runs(request.sql):
        return ""
    tables = {name: [list(map(str, files)), hash_files(files)] for name, files in request.tables().items()}
    code = hash_files(sorted(Path(__file__).parents[1].rglob("*.py")))
    parts = [asdict(request), tables, code, version("duckdb")]
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()
