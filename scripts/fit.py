from pathlib import Path

from bayesbrief import progress
from bayesbrief.config.analysis import Analysis
from bayesbrief.results.data import Inferred
from bayesbrief.workflow.fitting import fit_all, load


def main(
    name: str,
    analysis: Analysis,
    files: list[Path],
    sha256: str,
    shared: str | None,
    finished: list[str],
    earlier: list[str],
    output: str,
) -> tuple[Inferred, int]:
    """For the receipt: the choices inferred from the data, and the number of contrasts."""
    with progress.shown(name):
        prepared, data = load(name, analysis, files, sha256, shared)
        earlier_fit = Path(*earlier) if earlier else None
        record = fit_all(prepared, data, analysis, list(map(Path, finished)), earlier_fit, Path(output))
    return record.inferred, len(record.contrasts)
