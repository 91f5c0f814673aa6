from pathlib import Path

import pytest

from bayesbrief import InputError
from bayesbrief.sources.latest import latest_file
from bayesbrief.sources.locate import find_files


def test_globs_sort_by_number_and_pass_over_hidden_files(tmp_path):
    for name in ("day2.csv", "day10.csv", "~$day11.csv", ".day12.csv", "a[1].txt"):
        (tmp_path / name).touch()
    assert [path.name for path in find_files(f"{tmp_path}/*.csv")] == ["day2.csv", "day10.csv"]
    assert [path.name for path in find_files(f"{tmp_path}/*.csv", latest_only=True)] == ["day10.csv"]
    assert find_files(f"{tmp_path}/a[1].txt") == [tmp_path / "a[1].txt"]


def test_globs_pass_over_our_own_outputs_but_not_over_data_beside_them(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    data = ["in/a.csv", "results/b.csv"]
    ours = ["reports/summary.csv", "reports/a.pdf", "results/a/fit-1.json", "history/a/1/results.json", ".snakemake/x"]
    for name in map(Path, data + ours):
        name.parent.mkdir(parents=True, exist_ok=True)
        name.touch()
    for pattern in ("**/*.csv", "**", f"{tmp_path}/*/*"):
        assert [path.resolve() for path in find_files(pattern)] == [tmp_path / name for name in data]
    assert find_files("results/*.csv") == [Path("results/b.csv")]


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("run_0999", "run_1000"),
        ("x_2025-12-31_f3a9", "x_2026-1-1_07bc"),
        ("z_20260131", "a_20260201"),
        ("2026-01-31T09-59-59", "2026-01-31T10-00-00"),
        ("20260131235959", "20260201000000"),
        ("2026-01-31_v9", "2026-01-31_v10"),
        ("2026/01/31/x", "2026/02/01/x"),
        ("2025-W52", "2026-W01"),
        ("202512", "202601"),
        ("1801010000", "1801020000"),
    ],
)
def test_the_latest_file_is_the_one_that_its_name_proves(earlier, later):
    files = [Path(f"{name}.csv") for name in (earlier, later)]
    assert latest_file(files) == latest_file(files[::-1]) == files[1]


@pytest.mark.parametrize(
    "names",
    [
        ("export", "export (1)"),
        ("export (1)", "export (2)"),
        ("2026-01-31", "2026-01-31 (1)"),
        ("export", "export_2026-01-31"),
        ("draft", "final"),
        ("day1", "day01"),
        ("2026-Mar-01", "2026-Apr-01"),
        ("31Jan2026", "01Feb2026"),
        ("31-01-26", "01-02-26"),
        ("31-01-2026", "01-02-2026"),
        ("31012026", "01022026"),
        ("20012026", "19022026"),
        ("310126", "010226"),
        ("3101", "0102"),
        ("week52_2025", "week1_2026"),
        ("week52", "week1"),
        ("week50", "week51", "week2"),
        ("m11", "m12", "m01"),
        ("day30", "day31", "day1"),
        ("31-01-2026/x", "01-02-2026/x"),
        ("2026/05-01-26", "2026/01-02-26"),
        ("2026-01-31 11.00 AM", "2026-01-31 01.00 PM"),
    ],
)
def test_names_that_prove_no_order_are_refused(names):
    with pytest.raises(InputError, match="year first"):
        latest_file([Path(f"{name}.csv") for name in names])
