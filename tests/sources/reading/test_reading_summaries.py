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
