"""What a job left beside its declared output, so that a file since deleted or replaced gets made again."""

from collections.abc import Iterable
from pathlib import Path

from bayesbrief.data.sources import hash_files
from bayesbrief.publish.atomic import write_atomically
from bayesbrief.records import read_json, to_json


def write_receipt(output: str, files: Iterable[Path]) -> None:
    write_atomically(_receipt(output), to_json({str(file): [_stamp(file), hash_files([file])] for file in files}))


def is_intact(output: str) -> bool:
    """Only files with another size or time are read, which keeps a run with nothing to do quick."""
    try:
        return all(
            _stamp(Path(file)) == stamp or hash_files([Path(file)]) == sha256
            for file, (stamp, sha256) in read_json(_receipt(output)).items()
        )
    except (OSError, ValueError):
        return False


def _receipt(output: str) -> Path:
    return Path(f"{output}.receipt")


def _stamp(file: Path) -> list[int]:
    status = file.stat()
    return [status.st_size, status.st_mtime_ns]
