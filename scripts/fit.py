from pathlib import Path

from bayesbrief import progress
from bayesbrief.config.analysis import Analysis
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
) -> None:
    with progress.shown(name):
        prepared, data = load(name, analysis, files, sha256, shared)
        fit_all(prepared, data, analysis, list(map(Path, finished)), Path(*earlier) if earlier else None, Path(output))
