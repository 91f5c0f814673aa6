"""Settings that add work to an analysis, on a small and a large input."""

from collections.abc import Iterator
from dataclasses import dataclass

from bayesbrief.config.strict import RawSettings
from benchmarks.bench import TWO_GROUPS, Bench
from benchmarks.goals import Row
from benchmarks.inputs import simulate

HEADER = ["Feature", "Seconds, 200 rows", "Seconds, large", "Large is", "GB, at most"]
SHARED_PRIORS = {"Intercept": "Normal(50, 20)", "sigma": "HalfNormal(20)"}


def _own_models(extra_term: str = "", **extra_priors: str) -> RawSettings:
    priors = SHARED_PRIORS | extra_priors
    return {
        "models": {
            "different": {"formula": f"y ~ group{extra_term}", "priors": priors | {"group": "Normal(0, 10)"}},
            "same": {"formula": f"y ~ 1{extra_term}", "priors": priors},
        }
    }


@dataclass(frozen=True)
class Feature:
    keys: RawSettings
    columns: tuple[str, ...] = ()
    large: int = 100_000
    suffix: str = "csv"


FEATURES = {
    "Looks over time": Feature({"order_by": "date"}, ("date",)),
    "WBIC and 10-fold": Feature({"criteria": ["wbic", "kfold"]}),
    "Excel input": Feature({}, suffix="xlsx"),
    "Own models": Feature(_own_models(), large=20_000),
    "Own hierarchical models (NUTS)": Feature(
        _own_models(" + (1|site)", **{"1|site": "Normal(0, HalfNormal(5))"}), ("site",), large=1000
    ),
}


def features(bench: Bench) -> Iterator[Row]:
    for name, feature in FEATURES.items():
        costs = []
        for rows in (200, feature.large):
            file = bench.save(simulate(bench.rng, rows, ("group", "y", *feature.columns)), feature.suffix)
            costs.append(bench.snakemake(TWO_GROUPS | feature.keys | {"data": file}))
        seconds = [cost.problem or f"{cost.seconds:.1f}" for cost in costs]
        yield [name, *seconds, f"{feature.large:,} rows", f"{max(cost.gigabytes for cost in costs):.2f}"]
