"""What a job left beside its declared output, so that a file since deleted or damaged gets made again."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from bayesbrief.config.analysis import Analysis
from bayesbrief.config.strict import RawSettings
from bayesbrief.errors import InputError
from bayesbrief.publish.atomic import write_atomically
from bayesbrief.results.base import to_json
from bayesbrief.results.data import Inferred
from bayesbrief.sources.locate import hash_files

if TYPE_CHECKING:
    from bayesbrief.results.fit import FitRecord


def write_receipt(
    output: str,
    files: Iterable[Path],
    choices: Sequence[Inferred | None] = (None,),
    standards: RawSettings | None = None,
) -> None:
    """`choices` lists the last run's inferred choices under which the output holds.

    They cannot be in the output's name: the first run makes them, so the second would refit for nothing.
    `standards` are those by which a fit picked one of several comparisons to test further.
    """
    stamps = {str(file): [_stamp(file), hash_files([file])] for file in (Path(output), *files)}
    write_atomically(_receipt(output), to_json({"files": stamps, "choices": choices, "standards": standards}))


def is_intact(output: str, choices: Inferred | None = None) -> bool:
    """Only files with another size or time are read, which keeps a run with nothing to do quick."""
    try:
        receipt = json.loads(_receipt(output).read_bytes())
        holds = (choices and choices.model_dump()) in receipt["choices"]
        return holds and all(
            _stamp(Path(file)) == stamp or hash_files([Path(file)]) == sha256
            for file, (stamp, sha256) in receipt["files"].items()
        )
    except OSError, ValueError, KeyError, TypeError:
        return False


def standards_of(analysis: Analysis) -> RawSettings:
    """The settings outside a fit's key that can change which comparison is featured."""
    return analysis.model_dump(mode="json", include={"rope", "better", "hdi_prob", "goal", "role", "odds_needed"})


def tests_the_featured(output: str, analysis: Analysis) -> bool:
    """Of an intact fit. It is judged again only when the standards have changed, since that takes NumPy."""
    receipt, standards = json.loads(_receipt(output).read_bytes()), standards_of(analysis)
    if receipt["standards"] in (None, standards):
        return True
    from bayesbrief.decision.featured import featured

    fit = _read_fit(output)
    try:
        is_same = featured(fit.contrasts, fit.layout.scale, analysis) == fit.robustness.contrast
    except InputError:  # the report's job will say what is wrong with `rope`
        return True
    if is_same:
        write_atomically(_receipt(output), to_json(receipt | {"standards": standards}))
    return is_same


def _read_fit(output: str) -> FitRecord:
    from bayesbrief.results.fit import FitRecord  # which a run with nothing to do need not import

    return FitRecord.model_validate_json(Path(output).read_bytes())


def _receipt(output: str) -> Path:
    return Path(f"{output}.receipt")


def _stamp(file: Path) -> list[int]:
    status = file.stat()
    return [status.st_size, status.st_mtime_ns]
