"""Files are combined by column name and never counted twice."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from bayesbrief.config.read_options import ReadOptions
from bayesbrief.data.filters import filter_rows
from bayesbrief.errors import InputError
from bayesbrief.sources.reading import read_table

MAIZE = pd.read_csv(Path(__file__).parents[3] / "data" / "darwin_maize.csv").set_axis(["g", "y"], axis=1)


def visits(seed, rows=400, rate=0.3):
    converted = np.random.default_rng(seed).binomial(1, rate, rows)
    return pd.DataFrame({"g": np.resize(["a", "b"], rows), "y": converted})


def counts(*successes, trials=200):
    return pd.DataFrame({"g": ["a", "b"], "y": successes, "trials": trials})


@pytest.fixture
def read(tmp_path):
    def read_days(frames, **options):
        paths = [tmp_path / f"day{number}.csv" for number in range(1, len(frames) + 1)]
        for frame, path in zip(frames, paths, strict=True):
            frame.to_csv(path, index=False)
        return read_table(paths, ReadOptions(**options), ["g", "y"])

    return read_days


def test_formats_and_column_orders_combine(tmp_path):
    (tmp_path / "1.csv").write_text("g,y\na,1.234\n\n")
    (tmp_path / "2.csv").write_text("Title\nY;note;G\n2,5;late;b\n")
    (tmp_path / "3.csv").write_text("g,y\n")
    pd.DataFrame({"g": ["a"], "y": [3.456]}).to_parquet(tmp_path / "4.parquet")
    table = read_table(sorted(tmp_path.iterdir()), ReadOptions(), ["g", "y"])
    assert (table.columns, table.empty_rows, table.locate(1)) == (["g", "y", "note"], 1, "row 3 of 2.csv")
    assert list(table.labels("g", "group")) == ["a", "b", "a"]
    assert list(table.numbers("y", "outcome")) == [1.234, 2.5, 3.456]
    assert list(table.labels("note", "").isna()) == [True, False, True]


def test_a_file_without_rows_in_another_locale(tmp_path):
    (tmp_path / "1.csv").write_text("g;y\na;1,5\n")
    (tmp_path / "2.csv").write_text("g,y\n")
    table = read_table(sorted(tmp_path.iterdir()), ReadOptions(decimal=","), ["g", "y"])
    assert list(table.numbers("y", "outcome")) == [1.5]


def test_errors_name_the_file(read):
    with pytest.raises(InputError, match=r"day2\.csv has no column 'y'"):
        read([MAIZE, MAIZE[["g"]]])
    with pytest.raises(InputError, match=r"row 3 of day2\.csv: 'x'"):
        read([counts(1, 2), counts(3, "x")]).numbers("y", "outcome")


REPEATS = {
    "copy": [MAIZE, MAIZE],
    "copy of 0/1 rows": [visits(0), visits(0)],
    "copy of large counts": [counts(1043, 1102, trials=[20311, 20298])] * 2,
    "cumulative": [MAIZE[:8], MAIZE],
    "cumulative 0/1": [visits(0)[:200], visits(0)],
    "cumulative, newest first": [visits(0)[200:], visits(0)],
    "cumulative, sorted by group": [frame.sort_values("g", kind="stable") for frame in (visits(0)[:200], visits(0))],
    "cumulative with an export time": [MAIZE[:8].assign(exported="Monday"), MAIZE.assign(exported="Tuesday")],
    "cumulative with a new column": [MAIZE[:8], MAIZE.assign(note=range(5, 35))],
    "cumulative, shuffled and corrected": [
        visits(0).assign(user=range(1000, 1400))[:200],
        visits(0).assign(user=range(1000, 1400), y=lambda frame: frame.y.mask(frame.index < 9, 1))[::-1],
    ],
    "whole before its part": [MAIZE, MAIZE[5:20]],
    "rolling window": [MAIZE[:20], MAIZE[10:]],
}
HONEST = {
    "halves": [MAIZE[::2], MAIZE[1::2]],
    "0/1 rows": [visits(seed, rows=10 * seed) for seed in range(1, 20)],
    "no events": [visits(0, rate=0), visits(0, rate=0), visits(0, 800, rate=0)],
    "rare events with row numbers": [visits(seed, 100 + seed, 0.005).reset_index() for seed in range(9)],
    "equal count tables": [counts(10, 14)] * 3,
    "equal count tables on other days": [counts(10, 14).assign(day=f"2024-11-{day}") for day in (21, 22)],
    "ratings": [visits(0, n).assign(y=np.random.default_rng(n).integers(1, 6, n)) for n in (12, 500, 40)],
}


@pytest.mark.parametrize("case", REPEATS)
def test_repeated_rows_are_refused(read, case):
    with pytest.raises(InputError, match=r"day2\.csv .* day1\.csv.*`files: latest`"):
        read(REPEATS[case])
    assert len(read(REPEATS[case], allow_overlap=True)) == sum(map(len, REPEATS[case]))


def test_copy_need_not_be_a_neighbour(read):
    with pytest.raises(InputError, match=r"day3\.csv is a copy of day1\.csv"):
        read([visits(0), visits(1), visits(0)])


@pytest.mark.parametrize("case", HONEST)
def test_chance_agreement_is_accepted(read, case):
    assert len(read(HONEST[case])) == sum(map(len, HONEST[case]))


def shares(seed, factor, groups="ab"):
    values = np.random.default_rng(seed).normal(0.3, 0.05, 20) * factor
    return pd.DataFrame({"g": np.resize(list(groups), 20), "y": values.round(3)})


def rows_kept(folder, frames, **options):
    for number, frame in enumerate(frames):
        frame.to_csv(folder / f"{number}.csv", index=False)
    return len(filter_rows(read_table(sorted(folder.iterdir()), ReadOptions(**options), ["g", "y"]), {}))


@pytest.mark.parametrize(
    "frames",
    [[shares(1, 100), shares(2, 1)], [shares(1, 100, "a"), shares(2, 1, "b")], [shares(1, 9000), shares(2, 9)]],
)
def test_files_on_different_scales_are_asked_about(tmp_path, frames):
    with pytest.raises(InputError, match=r"times as large in 0\.csv as in 1\.csv"):
        rows_kept(tmp_path, frames)
    assert rows_kept(tmp_path, frames, decimal=".") == 40


@pytest.mark.parametrize(
    "frames",
    [
        [shares(1, 1), shares(2, 10)],
        [shares(1, 1), shares(2, 100), shares(3, 10)],
        [shares(1, 10, "a"), shares(2, 5000, "b")],
    ],
    ids=["tenfold", "steady growth", "a file for each group"],
)
def test_large_real_differences_between_files_pass(tmp_path, frames):
    assert rows_kept(tmp_path, frames) == 20 * len(frames)
