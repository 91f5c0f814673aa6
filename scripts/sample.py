from pathlib import Path

from bayesbrief import progress
from bayesbrief.config.analysis import Analysis
from bayesbrief.workflow.fitting import load, sample_some


def main(
    name: str, analysis: Analysis, files: list[Path], sha256: str, shared: str | None, model: str, output: str
) -> None:
    with progress.shown(name):
        prepared, _ = load(name, analysis, files, sha256, shared)
        sample_some(prepared, analysis, model, Path(output))
