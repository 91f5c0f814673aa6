"""Saving inputs, and timing a whole analysis through one of the three interfaces."""

import json
import sys
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import yaml

from bayesbrief.config.strict import RawSettings
from bayesbrief.resources import SHIPPED
from benchmarks.inputs import simulate
from benchmarks.measure import Command, Cost, measure

SNAKEMAKE = [sys.executable, "-m", "snakemake", "--cores", "8"]
WORKFLOW = [*SNAKEMAKE, "--snakefile", str(SHIPPED / "Snakefile")]
TWO_GROUPS: RawSettings = {"outcome": "y", "group": "group"}
SMART_DRUG: RawSettings = {"data": str(SHIPPED / "data" / "smart_drug.csv"), "outcome": "iq", "group": "group"}
PYTHON_CALL = """
import json, pathlib, sys, bayesbrief
result = bayesbrief.compare(**json.loads(sys.argv[1]))
pathlib.Path("reports").mkdir()
result.to_pdf("reports/analysis.pdf")
pathlib.Path("reports/analysis.json").write_text(json.dumps(result.results))
"""
_file_numbers = count()


@dataclass
class Bench:
    folder: Path
    rng: np.random.Generator
    repeats: int
    limit: float  # seconds after which one of our analyses is stopped
    cookie_cats: Path | None = None

    def save(self, table: pd.DataFrame, suffix: str = "csv") -> str:
        path = self.folder / f"data{next(_file_numbers)}.{suffix}"
        if suffix == "xlsx":
            table.to_excel(path, index=False)
        else:  # several times as fast as pandas
            unquoted = pyarrow.csv.WriteOptions(quoting_style="none", quoting_header="none")
            pyarrow.csv.write_csv(pa.Table.from_pandas(table, preserve_index=False), path, unquoted)
        return str(path)

    def two_groups(self, rows: int) -> RawSettings:
        return TWO_GROUPS | {"data": self.save(simulate(self.rng, rows))}

    @cached_property
    def plain(self) -> Cost:
        """One small two-group analysis, which other work is measured by."""
        self.snakemake(SMART_DRUG)  # fills the caches of bytecode and graphs
        return self.repeated(SMART_DRUG)

    def study(self, *analyses: RawSettings) -> Path:
        """A new folder that holds only their config."""
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        named = {f"a{number}": keys for number, keys in enumerate(analyses)}
        (folder / "config.yaml").write_text(yaml.safe_dump({"analyses": named}))
        return folder

    def snakemake(self, *analyses: RawSettings) -> Cost:
        return self.run(WORKFLOW, self.study(*analyses), self.limit + 2 * (len(analyses) - 1))

    def repeated(self, analysis: RawSettings) -> Cost:
        return middle(self.snakemake(analysis) for _ in range(self.repeats))

    def run(self, command: Command, folder: Path, limit: float) -> Cost:
        cost = measure(command, folder, limit)
        if cost.exit_status:
            print(f"This failed: {command}\n{cost.output[-1000:]}", file=sys.stderr)
        published = [json.loads(path.read_bytes()) for path in folder.glob("reports/*.json")]
        errors = [model["log_ml_error"] or 0 for results in published for model in results.get("models", [])]
        return replace(cost, evidence_error=max(errors, default=None))


def interfaces(analysis: RawSettings) -> dict[str, Sequence[str]]:
    """What takes the analysis to its PDF in its study's folder, by interface: Snakemake, command and Python."""
    settings = [f"--set={key}: {json.dumps(value)}" for key, value in analysis.items() if key != "data"]
    return {
        "S": WORKFLOW,
        "C": [str(Path(sys.executable).with_name("bayesbrief")), "compare", analysis["data"], *settings],
        "P": [sys.executable, "-c", PYTHON_CALL, json.dumps(analysis)],
    }


def middle(runs: Iterable[Cost]) -> Cost:
    """The run with the median time, or the first with a problem."""
    costs = []
    for cost in runs:
        if cost.problem:
            return cost
        costs.append(cost)
    return sorted(costs, key=lambda cost: cost.seconds)[len(costs) // 2]
