"""Summary rows are refused, and data that resemble them by chance are not."""

import numpy as np
import pandas as pd
import pytest

from bayesbrief.config.read_options import ReadOptions
from bayesbrief.data.filters import filter_rows
from bayesbrief.errors import InputError
from bayesbrief.sources.reading import read_table
from bayesbrief.sources.reading.summaries import TELLING_CHANCE, closing_summary

WIDE = pd.DataFrame(np.random.default_rng(1).normal(50, 9, (30, 2)).round(2), columns=["A", "B"])
RATINGS = pd.DataFrame(np.random.default_rng(2).integers(1, 6, (30, 2)), columns=["A", "B"])


@pytest.fixture
def read(tmp_path):
    def read_text(text, wanted, **options):
        (tmp_path / "data.csv").write_text(text)
        return filter_rows(read_table([tmp_path / "data.csv"], ReadOptions(**options), wanted), {})

    return read_text


def summary(frame, statistics, decimals=2, labelled=False):
    return frame.agg(statistics).round(decimals).to_csv(header=False, index=labelled)


@pytest.mark.parametrize(
    ("data", "footer", "wanted"),
    [
        (WIDE, ",\n" + summary(WIDE, ["mean", "std"]), "AB"),
        (WIDE, summary(WIDE, ["mean"]), "AB"),
        (WIDE, summary(WIDE, ["mean", "std"]), "A"),
        (WIDE, summary(WIDE, ["std"], decimals=9), "A"),
        (WIDE, summary(WIDE, ["count", "mean", "std", "max"]), "AB"),
        (RATINGS, summary(RATINGS, ["mean", "std"]), "A"),
        (RATINGS, summary(RATINGS, ["sum"]), "A"),
    ],
)
def test_unlabelled_closing_statistics(read, data, footer, wanted):
    text, rows = data.to_csv(index=False) + footer, len(footer.lstrip(",").split())
    with pytest.raises(InputError, match=f"footer_rows: {rows}}}"):
        read(text, list(wanted))
    assert len(read(text, list(wanted), footer_rows=rows)) == 30


@pytest.mark.parametrize(
    "footer", ["Std Dev,9,8\nCount,30,30\nMax,71,72\n", "N,30,30\n", WIDE.describe().round().to_csv(header=False)]
)
def test_labelled_closing_statistics(read, footer):
    with pytest.raises(InputError, match=f"Row 32 .*footer_rows: {len(footer.splitlines())}}}"):
        read(WIDE.to_csv() + footer, ["A", "B"])


@pytest.mark.parametrize(
    ("layout", "options", "rows"),
    [
        ("{a}{sum_a}{b}{sum_b}", {}, "32, 63"),
        ("{sum_a}{a}{sum_b}{b}", {}, "2, 33"),
        ("{a}{b}{sum_a}{sum_b}", {}, "62, 63"),
        ("{a}{sum_a}{b}{sum_b}Total,3000\n", {"footer_rows": 1}, "32, 63"),
    ],
)
def test_subtotals_under_the_name_of_their_group(read, layout, options, rows):
    parts = {name: "".join(f"{name},{y}\n" for y in WIDE[name.upper()]) for name in "ab"}
    sums = {f"sum_{name}": f"{name},{WIDE[name.upper()].sum():.2f}\n" for name in "ab"}
    text = "g,y\n" + layout.format(**parts, **sums)
    with pytest.raises(InputError, match=rf"subtotals.*rows: {rows}\)"):
        read(text, ["g", "y"], **options)
    assert len(read(text, ["g", "y"], footer_rows=0)) == text.count("\n") - 1


@pytest.mark.parametrize(
    "rows",
    [
        "a,1 a,1 a,1 a,1 a,1 a,5",
        "a,1 a,2 a,3 a,6 b,2 b,0 b,2 b,4",
        "a,2 a,4 a,1 a,5 a,3 b,1 b,5 b,2 b,4 b,3",
        "a,10000 a,30000 a,50000 a,70000 a,40000",
        "a,1.5 a,2.3333333 a,2.25 a,3.25 a,2.3333333",
        "Ann,1 Bob,4 Cy,2 Di,7 Min,9 Eve,3 Max,8",
        "1,1 1,4 2,2 2,7 max,9 max,3",
        "min,1 max,4 min,2 max,7 min,9 max,3",
    ],
)
def test_data_that_resemble_a_summary(read, rows):
    assert len(read("\n".join(["g,y", *rows.split()]), ["g", "y"])) == len(rows.split())


def test_short_columns_of_ratings_are_not_refused():
    tables = np.random.default_rng(3).integers(1, 6, (500, 2, 12)).astype(float)
    assert min(closing_summary(list(columns))[0] for columns in tables) > TELLING_CHANCE


ROLLUP = pd.DataFrame(
    {
        "device": ["phone", "phone", "desk", "desk", "All", "All"],
        "g": ["a", "b"] * 3,
        "n": [4211, 4187, 1930, 2004, 6141, 6191],
        "y": [402, 455, 211, 236, 613, 691],
    }
)
LONG = pd.DataFrame({"g": ["a", "b"] * 15 + ["Total"], "n": None, "y": [*WIDE["A"], WIDE["A"].sum()]})
WRITERS = {
    "parquet": pd.DataFrame.to_parquet,
    "feather": pd.DataFrame.to_feather,
    "jsonl": lambda frame, path: frame.to_json(path, orient="records", lines=True),
}


@pytest.mark.parametrize("suffix", WRITERS)
@pytest.mark.parametrize(
    ("frame", "where", "rows"), [(ROLLUP, {"device": ["phone", "desk"]}, 4), (LONG, {"g": ["a"]}, 15)]
)
def test_totals_in_typed_files(tmp_path, suffix, frame, where, rows):
    WRITERS[suffix](frame, path := tmp_path / f"data.{suffix}")
    table = read_table([path], ReadOptions(), ["g", "n", "y"])
    with pytest.raises(InputError, match=r"`where`.*footer_rows: 0"):
        filter_rows(table, {})
    assert len(filter_rows(table, where)) == rows
    assert len(filter_rows(read_table([path], ReadOptions(footer_rows=0), ["g", "n", "y"]), {})) == len(frame)


@pytest.mark.parametrize(
    ("rows", "setting"),
    [
        ("a,2000,300 b,2000,400 Yhteensä,4000,700", "footer_rows"),
        ("a,50,5 b,50,5 All,100,10", "footer_rows"),
        ("(all),50,5 a,20,2 b,30,3", "skip_rows"),
    ],
)
def test_a_group_that_sums_the_others_in_round_numbers(read, rows, setting):
    text = "\n".join(["g,n,y", *rows.split()])
    with pytest.raises(InputError, match=f"{setting}: 1}}"):
        read(text, ["g", "n", "y"])
    assert len(read(text, ["g", "n", "y"], **{setting: 1})) == 2


@pytest.mark.parametrize("last", ["c,100,10", "All,100,11"])
def test_a_group_twice_as_large_is_data(read, last):
    assert len(read(f"g,n,y\na,50,5\nb,50,5\n{last}", ["g", "n", "y"])) == 3
