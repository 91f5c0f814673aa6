"""Every other feature, on a small and a large input."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass, field

from bayesbrief.config.strict import RawSettings
from benchmarks.bench import TWO_GROUPS, Bench
from benchmarks.inputs import simulate
from benchmarks.measure import Cost
from benchmarks.targets import Row, relative

SHARED_PRIORS = {"Intercept": "Normal(50, 20)", "sigma": "HalfNormal(20)"}


def _own_models(extra_term: str = "", **extra_priors: str) -> RawSettings:
    priors = SHARED_PRIORS | extra_priors
    return TWO_GROUPS | {
        "models": {
            "different": {"formula": f"y ~ group{extra_term}", "priors": priors | {"group": "Normal(0, 10)"}},
            "same": {"formula": f"y ~ 1{extra_term}", "priors": priors},
        }
    }


@dataclass(frozen=True)
class Feature:
    columns: tuple[str, ...] = ("group", "y")
    keys: RawSettings = field(default_factory=lambda: TWO_GROUPS)
    sizes: tuple[int, ...] = (120, 100_000)
    groups: int = 2
    suffix: str = "csv"


FEATURES = {
    "Two groups": Feature(),
    "Ratings": Feature(("group", "rating"), {"outcome": "rating", "group": "group"}),
    "Rates": Feature(("group", "success"), {"outcome": "success", "group": "group"}),
    "Rates with a covariate": Feature(
        ("group", "success", "x"), {"outcome": "success", "group": "group", "covariates": "x"}
    ),
    "Counts": Feature(("group", "count"), {"outcome": "count", "group": "group", "kind": "count"}),
    "Pairs": Feature(("y", "z"), {"outcome": "z", "before": "y"}),
    "One sample": Feature(("y",), {"outcome": "y", "target": 50}),
    "Twelve groups": Feature(groups=12),
    "Time and segments": Feature(("group", "y", "date", "site"), TWO_GROUPS | {"order_by": "date", "by": "site"}),
    "WBIC and 10-fold": Feature(keys=TWO_GROUPS | {"criteria": ["wbic", "kfold"]}),
    "Excel input": Feature(suffix="xlsx"),
    "Own models": Feature(keys=_own_models(), sizes=(120, 20_000)),
    "Hierarchical models (NUTS)": Feature(
        ("group", "y", "site"), _own_models(" + (1|site)", **{"1|site": "Normal(0, HalfNormal(5))"}), (120, 1000)
    ),
    "`engine: nuts`": Feature(keys=TWO_GROUPS | {"engine": "nuts"}),
}


def features(bench: Bench) -> Iterator[Row]:
    for name, feature in FEATURES.items():
        for rows in feature.sizes:
            file = bench.save(simulate(bench.rng, rows, feature.columns, feature.groups), feature.suffix)
            yield f"{name}, {rows:,} rows", bench.ours([feature.keys | {"data": file}]), "", ""


OUTCOMES: dict[str, tuple[tuple[str, ...], RawSettings]] = {  # the outcome's column comes first
    "Ordered answers": (("rating",), {"kind": "ordinal"}),
    "Skewed amounts": (("amount",), {"kind": "positive"}),
    "Times to an event": (("days", "ended"), {"status": "ended", "event": "1"}),
    "Counts per exposure": (("failures", "hours"), {"kind": "count", "per": "hours"}),
    "Ratios of totals": (("amount", "hours"), {"per": "hours"}),
    "Percentiles": (("amount",), {"focus": "p75"}),
    "Means and SDs": (("y", "sd", "size"), {"sd": "sd", "row_count": "size"}),
}


def outcomes(bench: Bench) -> Iterator[Row]:
    def timed(rows: int, columns: tuple[str, ...], keys: RawSettings) -> Cost:
        file = bench.save(simulate(bench.rng, rows, ("group", *columns)))
        return bench.ours([{"data": file, "outcome": columns[0], "group": "group"} | keys], bench.repeats)

    for rows, goal in ((200, "at most 1.5x"), (1_000_000, "at most 2.5x")):
        plain = timed(rows, ("y",), {})
        for name, (columns, keys) in OUTCOMES.items():
            cost = timed(rows, columns, keys)
            yield f"{name}, {rows:,} rows", cost, relative(cost, plain, "two plain groups"), goal


def interfaces(bench: Bench) -> Iterator[Row]:
    for rows in (120, 100_000):
        file = bench.save(simulate(bench.rng, rows))
        command = "from bayesbrief.cli import main; raise SystemExit(main())"
        cost = bench.command(sys.executable, "-c", command, "compare", file, "--outcome", "y", "--group", "group")
        yield f"`bayesbrief compare`, {rows:,} rows", cost, "", ""
        call = (
            f"import bayesbrief, pandas; bayesbrief.compare(pandas.read_csv({str(file)!r}), outcome='y', group='group')"
        )
        yield (
            f"Python call without the PDF, imports included, {rows:,} rows",
            bench.command(sys.executable, "-c", call),
            "",
            "",
        )
