from pathlib import Path

from bayesbrief.config.analysis import Analysis
from bayesbrief.workflow.fitting import load, sample_one


def main(name: str, analysis: Analysis, files: list[Path], sha256: str, model: str, output: str) -> None:
    prepared, _ = load(name, analysis, files, sha256)
    sample_one(prepared, analysis, model, Path(output))
