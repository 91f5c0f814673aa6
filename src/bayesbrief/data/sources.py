"""Which files an analysis reads, and a hash of their content. Light enough for the Snakefile."""

import glob
import hashlib
import os
import re
from collections.abc import Iterable
from datetime import date
from pathlib import Path

from bayesbrief.data.latest import latest_file
from bayesbrief.errors import InputError


def natural_order(text: str) -> list[str | int]:
    """Sort key under which day2 comes before day10."""
    return [int(part) if index % 2 else part for index, part in enumerate(re.split(r"(\d+)", text.casefold()))]


def find_files(pattern: str, latest_only: bool = False) -> list[Path]:
    path = Path(os.path.expanduser(pattern))  # noqa: PTH111 (Path.expanduser raises when `~name` is no user)
    try:
        if path.is_file():
            return [path]
        matches = map(Path, sorted(glob.glob(str(path), recursive=True), key=natural_order))  # noqa: PTH207
        files = [each for each in matches if each.is_file() and not each.name.startswith("~$")]  # Excel's lock files
    except (OSError, ValueError) as error:
        raise InputError(f"`data` is '{pattern}', which cannot be reached: {error}.") from None
    if not files:
        raise InputError(f"`data` is '{pattern}', but no such file exists. Paths start at the folder of the run.")
    return [latest_file(files)] if latest_only else files


def hash_files(paths: Iterable[Path]) -> str:
    """For one file, its SHA-256; for several, the SHA-256 of theirs."""
    digests = []
    for path in paths:
        try:
            with path.open("rb") as file:
                digests.append(hashlib.file_digest(file, "sha256").hexdigest())
        except OSError as error:
            raise InputError(f"Cannot read '{path}': {error.strerror}.") from None
    return digests[0] if len(digests) == 1 else hashlib.sha256("".join(digests).encode()).hexdigest()


def last_modified(files: Iterable[Path]) -> str:
    return date.fromtimestamp(max(file.stat().st_mtime for file in files)).isoformat()
