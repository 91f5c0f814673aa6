"""The speed goals. Each function yields rows of (work, our cost, the comparison, the goal)."""

from collections.abc import Iterator

from bayesbrief.config.strict import RawSettings
from bayesbrief.resources import SHIPPED
from benchmarks.bench import SNAKEMAKE, TWO_GROUPS, Bench
from benchmarks.inputs import simulate
from benchmarks.measure import Cost

type Row = tuple[str, Cost, str, str]

PEER_SAMPLE = 2  # of the 20 analyses


def against_peers(bench: Bench) -> Iterator[Row]:
    smart_drug = SHIPPED / "data" / "smart_drug.csv"
    bench.bambi([smart_drug], "iq")  # fills its cache of compiled code, so that it is timed warm
    ours = bench.ours([{"data": smart_drug, "outcome": "iq", "group": "group"}], bench.repeats)
    found = _speedups(ours, bench.bambi([smart_drug], "iq"), bench.jags([smart_drug], "iq"))
    yield "One analysis, 89 rows (smart drug)", ours, found, "4x Bambi, 1.5x JAGS"

    files = [bench.save(simulate(bench.rng, rows)) for rows in bench.rng.integers(50, 201, 20)]
    ours, scale = bench.ours([TWO_GROUPS | {"data": file} for file in files]), len(files) / PEER_SAMPLE
    bambi, jags = (
        seconds and seconds * scale for seconds in (bench.bambi(files[:PEER_SAMPLE]), bench.jags(files[:PEER_SAMPLE]))
    )
    found = f"{_speedups(ours, bambi, jags)}; peers timed on {PEER_SAMPLE} and scaled"
    yield "20 analyses of 50 to 200 rows", ours, found, "10x Bambi, 4x JAGS"

    file = bench.save(simulate(bench.rng, 1000))
    ours = bench.ours([TWO_GROUPS | {"data": file}], bench.repeats)
    yield (
        "One analysis, 1,000 rows",
        ours,
        _speedups(ours, bench.bambi([file]), bench.jags([file])),
        "6x Bambi, 10x JAGS",
    )

    file = bench.save(simulate(bench.rng, 10_000))
    ours = bench.ours([TWO_GROUPS | {"data": file}], bench.repeats)
    two_of_eight = bench.bambi([file], every=7)
    found = f"{_speedups(ours, two_of_eight and 4 * two_of_eight, None)}; its first and last model timed, and scaled"
    yield "One analysis, 10,000 rows", ours, found, "20x Bambi"


def scaling(bench: Bench) -> Iterator[Row]:
    def timed(rows: int, columns: tuple[str, ...] = ("group", "y"), **keys: object) -> Cost:
        return bench.ours([{"data": bench.save(simulate(bench.rng, rows, columns))} | (keys or TWO_GROUPS)])

    small, million = timed(1000), timed(1_000_000)
    yield "1,000,000 rows", million, relative(million, small, "1,000 rows"), "at most 3x; under 1 GB"
    cost = timed(10_000_000)
    yield "10,000,000 rows", cost, relative(cost, million, "1,000,000 rows"), "at most 10x; under 4 GB"
    designs: dict[str, RawSettings] = {
        "Regression": {"predictor": "x"},
        "Covariates": {"group": "group", "covariates": ["x"]},
    }
    for name, keys in designs.items():
        small, large = (timed(rows, ("group", "x", "z"), outcome="z", **keys) for rows in (1000, 100_000))
        yield f"{name}, 100,000 rows", large, relative(large, small, "1,000 rows"), "at most 8x; under 2 GB"


def cookie_cats(bench: Bench) -> Iterator[Row]:
    if not (file := bench.cookie_cats):
        return
    small = bench.ours([TWO_GROUPS | {"data": bench.save(simulate(bench.rng, 100))} for _ in range(3)])
    cost = bench.ours(
        [{"data": file, "group": "version", "outcomes": ["sum_gamerounds", "retention_1", "retention_7"]}]
    )
    yield "cookie_cats.csv, three outcomes", cost, relative(cost, small, "three small analyses"), "at most 2x"


def nothing_changed(bench: Bench) -> Iterator[Row]:
    tables = (simulate(bench.rng, 200, ("group", "success")) for _ in range(200))
    first = bench.ours([{"data": bench.save(table), "outcome": "success", "group": "group"} for table in tables])
    yield "First run, 200 analyses of rates", first, "", ""
    (bench.folder / "Empty.smk").write_text('rule all:\n    input: "Empty.smk"\n')
    empty = bench.command(*SNAKEMAKE, "--snakefile", "Empty.smk")
    cost = bench.ours([], bench.repeats, again=True)
    yield "Nothing changed, 200 analyses", cost, relative(cost, empty, "an empty workflow"), "at most 3x"


def _speedups(ours: Cost, bambi: float | None, jags: float | None) -> str:
    peers = {"Bambi": bambi, "JAGS": jags}
    return ", ".join(
        f"{seconds / ours.seconds:.1f}x {name} ({seconds:.0f} s)" for name, seconds in peers.items() if seconds
    )


def relative(cost: Cost, other: Cost, name: str) -> str:
    return f"{cost.seconds / other.seconds:.1f}x the time of {name} ({other.seconds:.1f} s)"
