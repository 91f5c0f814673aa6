from pathlib import Path

from bayesbrief.config.analysis import Analysis
from bayesbrief.workflow.fitting import load, sample_one


def main(
    name: str, analysis: Analysis, files: list[Path], sha256: str, shared: str | None, model: str, output: str
) -> None:
    prepared, _ = load(name, analysis, files, sha256, shared)
    sample_one(prepared, analysis, model, Path(output))
