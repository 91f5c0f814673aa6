"""Which files an analysis reads, and a hash of their content. Light enough for the Snakefile."""

import glob
import hashlib
import os
import re
from collections.abc import Iterable
from datetime import date
from itertools import takewhile
from pathlib import Path
from urllib.parse import unquote

from bayesbrief.errors import InputError, private
from bayesbrief.sources.latest import latest_file

PARQUET_SUFFIXES = (".parquet", ".pq")
NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__"
OUTPUT_FOLDERS = ("reports", "results", "history", ".snakemake")
OUTPUT_SUFFIXES = ("", ".json", ".npz", ".nc", ".log", ".lock", ".pdf", ".html", ".svg", ".png", ".md", ".partial")
SUMMARY = Path("reports/summary.csv")
_PART = re.compile(r"part-(\d{5}.*|\d+\.parquet)")  # one of the files that together make one export


def natural_order(text: str) -> list[str | int]:
    """Sort key under which day2 comes before day10."""
    return [int(part) if index % 2 else part for index, part in enumerate(re.split(r"(\d+)", text.casefold()))]


def find_files(pattern: str, latest_only: bool = False) -> list[Path]:
    """The files that a name, a glob or a folder of Parquet files stands for."""
    if re.match(r"(?:postgres|sqlite|mysql|mariadb|mssql|oracle)[\w+]*://", pattern):
        raise InputError("`data` is for files. Give a database's URL as `database`, with a `query`.")
    path = Path(os.path.expanduser(pattern))  # noqa: PTH111 (Path.expanduser raises when `~name` is no user)
    shown = private(pattern, f".../{path.name}") if path.is_absolute() else pattern
    try:
        if path.is_file():
            return [path]
        exports = _exports([path] if path.is_dir() else _matches(path))
    except InputError:
        raise
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or private(str(error), "it is no valid path")
        raise InputError(f"`data` is '{shown}', which cannot be reached: {reason}.") from None
    if not exports and path.is_dir():
        raise InputError(f"`data` is '{shown}', a folder with no Parquet files. Name its files, as in `folder/*.csv`.")
    if not exports:
        raise InputError(f"`data` is '{shown}', but no such file exists. Paths start at the folder of the run.")
    if latest_only and path.is_dir() and any("=" in file.relative_to(path).parts[0] for file in exports[path]):
        exports = _exports(sorted(path.glob("*=*")))
    if latest_only:
        return exports[latest_file(list(exports))]
    return list(dict.fromkeys(file for files in exports.values() for file in files))


def _matches(pattern: Path) -> list[Path]:
    """Of the folders that match, only those named like a Parquet file or like a partition, arm=A."""
    found = map(Path, sorted(glob.glob(str(pattern), recursive=True), key=natural_order))  # noqa: PTH207
    return [
        each
        for each in found
        if (each.is_file() or each.suffix in PARQUET_SUFFIXES or "=" in each.name)
        and not _is_bookkeeping(each)
        and not _is_own_output(each)
    ]


def _exports(paths: Iterable[Path]) -> dict[Path, list[Path]]:
    """The files of each export, under the name that dates it: a file's own, or that of the folder of its parts."""
    exports: dict[Path, list[Path]] = {}
    for path in paths:
        if not path.is_dir():
            is_part = _PART.fullmatch(path.name) and path.parent.name
            exports.setdefault(path.parent if is_part else path, []).append(path)
        elif (path / "_delta_log").exists():
            raise InputError("`data` is a Delta table, whose folder keeps deleted rows too. Export it as Parquet.")
        elif parts := [each for each in _matches(Path(glob.escape(str(path)), "**", "*")) if _is_parquet(each)]:
            exports[path] = parts
    return exports


def _is_parquet(path: Path) -> bool:
    return path.suffix.lower() in PARQUET_SUFFIXES and path.is_file()


def _is_bookkeeping(path: Path) -> bool:
    """Excel's lock files, and Spark's markers, such as _SUCCESS, and unfinished parts."""
    return path.name.startswith("~$") or (path.name.startswith("_") and not path.suffix) or "_temporary" in path.parts


def _is_own_output(path: Path) -> bool:
    """By the kind of file as well as its place, since people keep data in folders with these names too."""
    within_run = Path(os.path.relpath(path.parent.resolve() / path.name))
    is_output_kind = within_run == SUMMARY or (path.suffix in OUTPUT_SUFFIXES and path.is_file())
    return is_output_kind and within_run.parts[0] in OUTPUT_FOLDERS


def partition_of(path: Path) -> dict[str, str]:
    """The columns that Hive and Spark keep in the names of folders, as in arm=A/part-0.parquet."""
    folders = takewhile(lambda folder: "=" in folder[1:], reversed(path.parent.parts))
    pairs = (folder.replace(NULL_PARTITION, "").split("=", 1) for folder in folders)
    return {unquote(name): unquote(value) for name, value in pairs}


def hash_files(paths: Iterable[Path]) -> str:
    """For one file, its SHA-256; for several, the SHA-256 of theirs. Partitions are data, and count too."""
    digests = []
    for path in paths:
        try:
            with path.open("rb") as file:
                digests.append(hashlib.file_digest(file, "sha256").hexdigest())
        except OSError as error:
            raise InputError(f"Cannot read '{private(str(path), path.name)}': {error.strerror}.") from None
        if partition := partition_of(path):
            digests.append(repr(partition))
    return digests[0] if len(digests) == 1 else hashlib.sha256("".join(digests).encode()).hexdigest()


def last_modified(files: Iterable[Path]) -> str:
    return date.fromtimestamp(max(file.stat().st_mtime for file in files)).isoformat()
