"""Past runs. Entries are only ever added."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from bayesbrief.errors import InputError, private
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
            is_newer = results["format_version"] > FORMAT_VERSION
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise self.damage(self.folder / "results.json", error) from None
        if is_newer:
            raise InputError(f"{self.folder} was written by a newer bayesbrief. Upgrade to go on from it.")
        return results

    @property
    def gave_verdict(self) -> bool:
        return any(each["verdict"] != "withheld" for each in self.results["comparisons"])

    @property
    def was_cut_short(self) -> bool:
        """Later runs build on the entry before such a one."""
        return any(alarm["code"] == "rows_vanished" for alarm in self.results["alarms"])

    def damage(self, file: Path, error: Exception) -> InputError:
        cause = private(f" ({error})")
        return InputError(f"{file} is damaged{cause}. Restore it, or move {self.folder} out of history/.")


def entries(name: str) -> list[Entry]:
    """Newest first."""
    folders = (HISTORY / name).glob("[0-9][0-9][0-9][0-9]*_????-??-??")
    return sorted(map(Entry, folders), key=lambda entry: -entry.number)


def last_results(name: str) -> Record | None:
    return next((entry.results for entry in entries(name) if not entry.was_cut_short), None)


def last_choices(name: str) -> Record | None:
    """What the last run inferred, which the next fit holds on to."""
    last = last_results(name)
    return last["inferred"] if last else None


def add_entry(results: Record, pdf: bytes, rows: bytes) -> None:
    number = max((entry.number for entry in entries(results["name"])), default=0) + 1
    partial = Entry(HISTORY / results["name"] / ".partial")
    for path, content in {
        partial.folder / "results.json": to_json(results),
        partial.pdf: pdf,
        partial.rows: rows,
    }.items():
        write_atomically(path, content)
    partial.folder.rename(partial.folder.with_name(f"{number:04d}_{results['produced']}"))
