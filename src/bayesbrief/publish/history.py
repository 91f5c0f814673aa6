"""Past runs. Entries are only ever added."""

import shutil
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from bayesbrief.errors import InputError
from bayesbrief.publish.atomic import write_atomically
from bayesbrief.records import FORMAT_VERSION, Record, read_json, to_json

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
    def results(self) -> Record:
        try:
            results = read_json(self.folder / "results.json")
        except (OSError, ValueError) as error:
            raise InputError(f"{self.folder} is damaged ({error}). Restore it, or move it out of history/.") from None
        if results["format_version"] > FORMAT_VERSION:
            raise InputError(f"{self.folder} was written by a newer bayesbrief. Upgrade to go on from it.")
        return results


def entries(name: str) -> list[Entry]:
    """Newest first."""
    folders = (HISTORY / name).glob("[0-9][0-9][0-9][0-9]*_????-??-??")
    return sorted(map(Entry, folders), key=lambda entry: -entry.number)


def last_results(name: str) -> Record | None:
    return next((entry.results for entry in entries(name)), None)


def add_entry(results: Record, pdf: bytes, rows: bytes) -> None:
    number = max((entry.number for entry in entries(results["name"])), default=0) + 1
    partial = Entry(HISTORY / results["name"] / ".partial")
    shutil.rmtree(partial.folder, ignore_errors=True)
    for path, content in {
        partial.folder / "results.json": to_json(results),
        partial.pdf: pdf,
        partial.rows: rows,
    }.items():
        write_atomically(path, content)
    partial.folder.rename(partial.folder.with_name(f"{number:04d}_{results['produced']}"))
