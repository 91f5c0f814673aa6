"""Data files parsed once for all the outcomes of an analysis, whose fits run in other processes."""

import pickle
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock

if TYPE_CHECKING:
    from bayesbrief.sources.reading.files import Parsed

PARSED = Path(".snakemake/bayesbrief-parsed")


@contextmanager
def parsed_once(key: str) -> Iterator[Parsed]:
    """The first job fills it while the others wait. They then go on side by side."""
    PARSED.mkdir(mode=0o700, parents=True, exist_ok=True)
    saved = PARSED / f"{key}.pickle"
    with FileLock(saved.with_suffix(".lock")):
        if not saved.exists():
            parsed: Parsed = {}
            yield parsed
            partial = saved.with_suffix(".partial")
            with partial.open("wb") as file:
                pickle.dump(parsed, file)
            partial.replace(saved)
            return
    with saved.open("rb") as file:
        yield pickle.load(file)


def forget_parsed() -> None:
    """They hold every cell of the data, so they last only as long as the run."""
    shutil.rmtree(PARSED, ignore_errors=True)
