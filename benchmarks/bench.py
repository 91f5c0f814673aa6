"""Setting up a folder and timing one command in it."""

import json
import shutil
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd
import yaml

from bayesbrief.config.strict import RawSettings
from bayesbrief.resources import SHIPPED
from benchmarks.measure import CORES, Cost, measure

SNAKEMAKE = [sys.executable, "-m", "snakemake", "--cores", "8"]
TWO_GROUPS = {"outcome": "y", "group": "group"}


@dataclass
class Bench:
    folder: Path
    rng: np.random.Generator
    peers: Path | None
    cookie_cats: Path | None
    repeats: int
    largest_error: float = 0.0
    _files: int = field(default=0, init=False)

    def save(self, table: pd.DataFrame, suffix: str = "csv") -> Path:
        self._files += 1
        path = self.folder / f"data{self._files}.{suffix}"
        {"csv": table.to_csv, "xlsx": table.to_excel, "parquet": table.to_parquet}[suffix](path, index=False)
        return path

    def ours(self, analyses: Sequence[RawSettings], repeats: int = 1, again: bool = False) -> Cost:
        """From `snakemake` to the last PDF, in an empty folder; or with `again`, a second run there."""
        run, costs = self.folder / "run", []
        for _ in range(repeats):
            if not again:
                shutil.rmtree(run, ignore_errors=True)
                run.mkdir()
                named = {f"a{number}": keys | {"data": str(keys["data"])} for number, keys in enumerate(analyses)}
                (run / "config.yaml").write_text(yaml.safe_dump({"analyses": named}))
            costs.append(measure([[*SNAKEMAKE, "--snakefile", SHIPPED / "Snakefile"]], run))
        published = [json.loads(path.read_bytes()) for path in run.glob("reports/*.json")]
        errors = [model["log_ml_error"] for results in published for model in results["models"]]
        self.largest_error = max(errors)
        return _middle(costs)

    def bambi(self, files: Sequence[Path], outcome: str = "y", every: int = 1) -> float | None:
        """One process per model, two at a time."""
        if not self.peers:
            return None
        script = [sys.executable, str(self.peers / "bambi_model.py")]
        variants = list(product(("gaussian", "t"), "12", "12"))[::every]
        return measure(
            [[*script, str(file), outcome, "group", *variant] for file in files for variant in variants], self.folder
        ).seconds

    def jags(self, files: Sequence[Path], outcome: str = "y") -> float | None:
        if not self.peers or not shutil.which("Rscript"):
            return None
        commands = [
            ["Rscript", str(self.peers / "jags_ladder.R"), str(file), outcome, "group", str(CORES)] for file in files
        ]
        return sum(measure([command], self.folder).seconds for command in commands)

    def command(self, *command: str | Path) -> Cost:
        return _middle([measure([command], self.folder) for _ in range(self.repeats)])


def _middle(costs: list[Cost]) -> Cost:
    return Cost(median(cost.seconds for cost in costs), max(cost.gigabytes for cost in costs))
