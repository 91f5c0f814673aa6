"""Past runs. Entries are only ever added."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bayesbrief.errors import InputError, private
from bayesbrief.publish.atomic import write_atomically
from bayesbrief.results.base import FORMAT_VERSION, to_json
from bayesbrief.results.data import Inferred

if TYPE_CHECKING:
    from bayesbrief.results.analysis import Results
    from bayesbrief.results.experiment import ExperimentResults

HISTORY = Path("history")


@dataclass(frozen=True)
class Entry:
    folder: Path

    @property
    def number(self) -> int:
        return int(self.folder.name.partition("_")[0])

    @property
    def pdf(self) -> Path:
        return self.folder / "report.pdf"

    @property
    def rows(self) -> Path:
        return self.folder / "rows.npz"

    @property
    def day(self) -> str:
        return self.folder.name.partition("_")[2]

    @cached_property
    def results(self) -> Results:
        from bayesbrief.publish.stored import open_results  # a run with nothing to do needs only `choices`

        with self._reading():
            return open_results(self._stored)

    @property
    def is_decision(self) -> bool:
        """A name can pass between a single analysis and one with `outcomes`, whose entries have no rows."""
        with self._reading():
            return not self.rows.exists() and "decision" in self._stored

    @property
    def decision(self) -> ExperimentResults:
        from bayesbrief.results.experiment import ExperimentResults

        with self._reading():
            return ExperimentResults.model_validate(self._stored)

    @property
    def choices(self) -> Inferred:
        with self._reading():
            return Inferred.model_validate(self._stored["inferred"])

    @property
    def gave_verdict(self) -> bool:
        return any(each.verdict != "withheld" for each in self.results.standings.values())

    @property
    def was_cut_short(self) -> bool:
        """Later runs build on the entry before such a one."""
        with self._reading():
            return any(alarm["code"] == "rows_vanished" for alarm in self._stored["alarms"])

    def damage(self, file: Path, error: Exception) -> InputError:
        cause = private(f" ({error})")
        return InputError(f"{file} is damaged{cause}. Restore it, or move {self.folder} out of history/.")

    @cached_property
    def _stored(self) -> dict[str, Any]:
        stored = json.loads((self.folder / "results.json").read_bytes())
        if stored["format_version"] > FORMAT_VERSION:
            raise InputError(f"{self.folder} was written by a newer bayesbrief. Upgrade to go on from it.")
        return stored

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except InputError:
            raise
        except (OSError, ValueError, LookupError, TypeError) as error:
            raise self.damage(self.folder / "results.json", error) from None


def entries(name: str) -> list[Entry]:
    """Newest first."""
    folders = (HISTORY / name).glob("[0-9][0-9][0-9][0-9]*_????-??-??")
    return sorted(map(Entry, folders), key=lambda entry: -entry.number)


def analysis_entries(name: str) -> list[Entry]:
    return [entry for entry in entries(name) if not entry.is_decision]


def last_decisions(name: str, count: int) -> list[ExperimentResults]:
    return list(islice((entry.decision for entry in entries(name) if entry.is_decision), count))


def last_entry(name: str) -> Entry | None:
    return next((entry for entry in analysis_entries(name) if not entry.was_cut_short), None)


def last_choices(name: str) -> Inferred | None:
    """What the last run inferred, which the next fit holds on to."""
    last = last_entry(name)
    return last.choices if last else None


def add_entry(results: Results | ExperimentResults, pdf: bytes, rows: bytes | None = None) -> None:
    number = max((entry.number for entry in entries(results.name)), default=0) + 1
    partial = Entry(HISTORY / results.name / ".partial")
    write_atomically(partial.folder / "results.json", to_json(results))
    write_atomically(partial.pdf, pdf)
    if rows is None:
        partial.rows.unlink(missing_ok=True)  # left by a run that was killed
    else:
        write_atomically(partial.rows, rows)
    partial.folder.rename(partial.folder.with_name(f"{number:04d}_{results.produced}"))
