"""What a job left beside its declared output, so that a file since deleted or damaged gets made again."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from bayesbrief.publish.atomic import write_atomically
from bayesbrief.results.base import to_json
from bayesbrief.results.data import Inferred
from bayesbrief.sources.locate import hash_files

if TYPE_CHECKING:
    from bayesbrief.results.fit import FitRecord


def write_receipt(output: str, files: Iterable[Path], choices: Sequence[Inferred | None] = (None,)) -> None:
    """`choices` lists the last run's inferred choices under which the output holds.

    They cannot be in the output's name: the first run makes them, so the second would refit for nothing.
    """
    stamps = {str(file): [_stamp(file), hash_files([file])] for file in (Path(output), *files)}
    write_atomically(_receipt(output), to_json({"files": stamps, "choices": choices}))


def is_intact(output: str, choices: Inferred | None = None) -> bool:
    """Only files with another size or time are read, which keeps a run with nothing to do quick."""
    try:
        receipt = json.loads(_receipt(output).read_bytes())
        holds = (choices and choices.model_dump()) in receipt["choices"]
        return holds and all(
            _stamp(Path(file)) == stamp or hash_files([Path(file)]) == sha256
            for file, (stamp, sha256) in receipt["files"].items()
        )
    except (OSError, ValueError, KeyError, TypeError):
        return False


def read_fit(output: str) -> "FitRecord":
    from bayesbrief.results.fit import FitRecord  # which a run with nothing to do need not import

    return FitRecord.model_validate_json(Path(output).read_bytes())


def _receipt(output: str) -> Path:
    return Path(f"{output}.receipt")


def _stamp(file: Path) -> list[int]:
    status = file.stat()
    return [status.st_size, status.st_mtime_ns]
