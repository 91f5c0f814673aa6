"""The same questions put to Bambi, JAGS and brms, by the scripts in peers/."""

import shutil
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

from benchmarks.bench import SMART_DRUG, TWO_GROUPS, WORKFLOW, Bench
from benchmarks.goals import Row, faster_than, row
from benchmarks.inputs import simulate
from benchmarks.measure import CORES, Command, measure

SCRIPTS = Path(__file__).parent / "peers"
SECONDS_ALLOWED = 360  # for one process of a peer, or our NUTS
ANALYSES = 20


def two_groups(bench: Bench) -> Iterator[Row]:
    file = SMART_DRUG["data"]
    _bambi(bench, file, "iq")  # fills its cache of compiled code, so that it is timed warm
    ours = bench.plain
    bambi, jags = _bambi(bench, file, "iq"), _jags(bench, file, "iq")
    yield row("One analysis, 89 rows", ours, faster_than("Bambi", bambi, ours, 6), faster_than("JAGS", jags, ours, 2))

    by_nuts = SMART_DRUG | {"engine": "nuts"}
    bench.run(WORKFLOW, bench.study(by_nuts), SECONDS_ALLOWED)  # warm, like Bambi
    ours = bench.run(WORKFLOW, bench.study(by_nuts), SECONDS_ALLOWED)
    yield row("`engine: nuts`, 89 rows", ours, faster_than("Bambi", bambi, ours, 1))

    analyses = [bench.two_groups(90) for _ in range(ANALYSES)]
    ours = bench.snakemake(*analyses)
    file = analyses[0]["data"]  # a peer starts afresh for each, so one is timed
    bambi, jags = _bambi(bench, file, scale=ANALYSES), _jags(bench, file, scale=ANALYSES)
    goals = faster_than("Bambi", bambi, ours, 30), faster_than("JAGS", jags, ours, 10)
    yield row(f"{ANALYSES} analyses of 90 rows", ours, *goals)


def clusters(bench: Bench) -> Iterator[Row]:
    file = bench.save(simulate(bench.rng, 4000, ("group", "site", "y", "success"), sites=100))
    for name, outcome, family in (("measurements", "y", "gaussian"), ("yes or no", "success", "bernoulli")):
        ours = bench.repeated(TWO_GROUPS | {"data": file, "outcome": outcome, "cluster": "site"})
        alternative = [sys.executable, str(SCRIPTS / "bambi_clusters.py"), file, outcome, family]
        both = [alternative, [*alternative, "--null"]]
        _seconds(bench, both)  # fills Bambi's cache
        goals = [faster_than("Bambi", _seconds(bench, both), ours, 3)]
        if family == "bernoulli":  # brms takes minutes, much of it to compile, so it is timed on one outcome
            command = ["Rscript", str(SCRIPTS / "brms_clusters.R"), file, outcome, family]
            goals.append(faster_than("brms", _missing_from_r("brms") or _seconds(bench, [command]), ours, 25))
        yield row(f"100 clusters, 4,000 rows, {name}", ours, *goals)


def _bambi(bench: Bench, file: str, outcome: str = "y", scale: float = 1) -> float | str:
    script = [sys.executable, str(SCRIPTS / "bambi_two_groups.py")]
    models = product(("t", "gaussian"), ([], ["mu"], ["sigma"], ["mu", "sigma"]))
    commands = [[*script, file, outcome, "--family", family, "--differ", *differ] for family, differ in models]
    return _seconds(bench, commands, scale)


def _jags(bench: Bench, file: str, outcome: str = "y", scale: float = 1) -> float | str:
    command = ["Rscript", str(SCRIPTS / "jags_two_groups.R"), file, outcome]
    return _missing_from_r("rjags", "loo", "bridgesampling") or _seconds(bench, [command], scale)


def _seconds(bench: Bench, commands: Sequence[Command], scale: float = 1) -> float | str:
    """Or why there is no time to give."""
    started = time.perf_counter()
    with ThreadPoolExecutor(CORES) as pool:
        costs = list(pool.map(lambda command: measure(command, bench.folder, SECONDS_ALLOWED), commands))
    for cost in costs:
        if cost.problem:
            print(cost.output[-1000:], file=sys.stderr)
            return cost.problem
    return scale * (time.perf_counter() - started)


def _missing_from_r(*packages: str) -> str | None:
    if not shutil.which("Rscript"):
        return "R is not installed"
    for package in packages:
        if subprocess.run(["Rscript", "-e", f"find.package('{package}')"], capture_output=True).returncode:
            return f"R lacks the package {package}"
    return None
