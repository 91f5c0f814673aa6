"""Many rows, many clusters and many analyses."""

from collections.abc import Iterator

from benchmarks.bench import SNAKEMAKE, TWO_GROUPS, WORKFLOW, Bench, middle
from benchmarks.goals import Row, row, under, within
from benchmarks.inputs import simulate
from benchmarks.measure import measure


def many_rows(bench: Bench) -> Iterator[Row]:
    million = bench.snakemake(bench.two_groups(1_000_000))
    yield row("1,000,000 rows", million, within(3, "plain", bench.plain, million), under(1, million))
    cost = bench.snakemake(bench.two_groups(10_000_000))
    yield row("10,000,000 rows", cost, within(10, "1,000,000 rows", million, cost), under(4, cost))

    file = bench.save(simulate(bench.rng, 1_000_000, ("group", "site", "y", "success"), sites=10_000))
    for name, outcome in (("measurements", "y"), ("yes or no", "success")):
        cost = bench.snakemake(TWO_GROUPS | {"data": file, "outcome": outcome, "cluster": "site"})
        goals = within(6, "plain", bench.plain, cost), under(2, cost)
        yield row(f"10,000 clusters, 1,000,000 rows, {name}", cost, *goals)


def cookie_cats(bench: Bench) -> Iterator[Row]:
    if not bench.cookie_cats:
        return
    small = bench.snakemake(*(bench.two_groups(100) for _ in range(3)))
    outcomes = ["sum_gamerounds", "retention_1", "retention_7"]
    cost = bench.snakemake({"data": str(bench.cookie_cats), "group": "version", "outcomes": outcomes})
    yield row("Cookie Cats, three outcomes", cost, within(2, "three small analyses", small, cost))


def many_analyses(bench: Bench) -> Iterator[Row]:
    files = [bench.save(simulate(bench.rng, 200, ("group", "success"))) for _ in range(200)]
    study = bench.study(*({"data": file, "outcome": "success", "group": "group"} for file in files))
    first = bench.run(WORKFLOW, study, 5 * bench.limit)
    yield row("200 analyses of rates", first)
    if first.problem:
        return

    (bench.folder / "Empty.smk").write_text('rule all:\n    input: "Empty.smk"\n')
    nothing = [*SNAKEMAKE, "--snakefile", "Empty.smk"]
    empty = middle(measure(nothing, bench.folder, bench.limit) for _ in range(bench.repeats))
    cost = middle(measure(WORKFLOW, study, bench.limit) for _ in range(bench.repeats))
    yield row("The same, unchanged", cost, within(3, "an empty workflow", empty, cost))
