"""Which rows are data, which `where` keeps, and what messages about them may forward."""

from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from bayesbrief.config.analysis import Analysis
from bayesbrief.data.filters import filter_rows
from bayesbrief.errors import InputError, forwardable
from bayesbrief.sources.locate import find_files
from bayesbrief.sources.reading import read_table, table_from_frame

ROWS = "".join(f"{'ab'[index % 2]},{y:.2f}\n" for index, y in enumerate(np.random.default_rng(0).normal(9, 2, 40)))
COUNTS = "N,a,31,410 N,b,47,395 S,a,52,633 S,b,60,648 Both,a,83,1043 Both,b,107,1043 W,a,9,120 W,b,11,133"


@pytest.fixture
def kept(tmp_path):
    def read_text(text, **keys):
        (tmp_path / "data.csv").write_text(text)
        analysis = Analysis(**{"data": "data.csv", "outcome": "y", "group": "g"} | keys)
        table = read_table([tmp_path / "data.csv"], analysis.read, analysis.columns)
        table = table.take(filter_rows(table, analysis.where))
        return list(zip(table.labels("g", "group"), table.numbers("y", "outcome"), strict=True))

    return read_text


@pytest.mark.parametrize(
    "opening", ["Version,How easy?\n{id: 1},{id: 2}\n", "Response,\n", "Total,370\n", ",370,Grand total\n"]
)
def test_rows_under_the_header_are_named_with_the_setting_that_skips_them(kept, opening):
    count = opening.count("\n")
    with pytest.raises(InputError, match=f"skip_rows: {count}}}"):
        kept(f"g,y\n{opening}{ROWS}")
    assert kept(f"g,y\n{opening}{ROWS}", read={"skip_rows": count}) == kept(f"g,y\n{ROWS}")


def test_subtotals_by_a_column_that_is_not_analysed(kept):
    text = "\n".join(["region,g,y,n", *COUNTS.split()])
    with pytest.raises(InputError, match=r"subtotals.*rows: 6, 7\)"):
        kept(text, trials="n")
    assert len(kept(text, trials="n", where={"region": {"not": "Both"}})) == 6
    assert len(kept(text, trials="n", where={"region": "Both"})) == 2
    assert len(kept(text, trials="n", read={"footer_rows": 0})) == 8


def test_a_last_row_with_a_valid_group_is_data(kept):
    mean = np.mean([y for _, y in kept(f"g,y\n{ROWS}")])
    assert len(kept(f"g,y\n{ROWS}b,{mean:.6f}\n")) == 41
    with pytest.raises(InputError, match="footer_rows: 1}"):
        kept(f"g,y\n{ROWS},{mean:.6f}\n")


@pytest.mark.parametrize(
    "text",
    [
        "g,y\na,1.250\nb,930\n",
        'g,y,share\na,1.250,"7,5"\nb,2.125,"8,25"\na,3.001,"1,5"\n',
        "g\ty\na\t1.251\nb\t93\n",
        "g,y\na,1.250\nb,0\na,2.711\nb,3.048\na,1.902\nb,4.317\n",
    ],
)
def test_points_that_may_separate_thousands_are_asked_about(kept, text):
    with pytest.raises(InputError, match="decimal"):
        kept(text)
    assert kept(text, read={"decimal": ","})[0][1] > 1000


@pytest.mark.parametrize(
    "cells",
    ["1.250 2.125 0", "1.251 2 3.125", "1.250 0.930 977", "1.251 2.5 977", "5.109 4.870 30 6.002 5.431 30 3.998"],
)
def test_three_decimals_are_not_asked_about(kept, cells):
    assert [y for _, y in kept("g,y\na," + "\na,".join(cells.split()))] == list(map(float, cells.split()))


def test_spreadsheet_errors_are_no_labels(kept):
    text = "g,y,site\na,1,x\n#N/A,2,x\n#REF!,5,x\nNA,4,#N/A\n"
    assert list(pd.isna([group for group, _ in kept(text)])) == [False, True, True, False]
    assert len(kept(text, where={"site": {"not": "#N/A"}})) == 3


@pytest.mark.parametrize(
    "doses",
    [
        ["0.10", "0.30", "0.70"],
        ["0,10", "0,30", "0,70"],
        ["$.1", "$0.300", "$0.7"],
        [Decimal("0.10"), Decimal("0.30"), Decimal("0.70")],
        np.array([0.1, 0.3, 0.7], np.float32),
        [0.1, 0.1 + 0.2, 0.7],
    ],
)
@pytest.mark.parametrize(
    ("condition", "rows"), [("0.3", [1]), ({"not": "0.3"}, [0, 2]), ({"max": "0.3"}, [0, 1]), ({"min": "0.7"}, [2])]
)
def test_where_compares_numbers_not_spellings(doses, condition, rows):
    analysis = Analysis(data="d", outcome="y", group="g", where={"dose": condition})
    assert list(filter_rows(table_from_frame(pd.DataFrame({"dose": doses}), analysis.read), analysis.where)) == rows


@pytest.mark.parametrize(
    ("cells", "value"),
    [("1 01 2", "1"), ("1.1 1.9 1.10", "1.1"), ("0.30 low 0.5", "0.3"), (f"{2**60} {2**60 + 1} 5", str(2**60))],
)
def test_where_keeps_codes_versions_and_identifiers_apart(kept, cells, value):
    text = "g,y,x\n" + "".join(f"a,{index},{cell}\n" for index, cell in enumerate(cells.split()))
    assert kept(text, where={"x": value}) == [("a", 0)]


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("g,y\na,1\nb,2,Secret\na,3\n", {}),
        ("g,y\na,1\nb,Secret\na,3\n", {}),
        ("Secret,5\na,1\n", {}),
        ("g,y\na,1\nb,2\nSource: Secret,\n", {}),
        (f"g,y\nVersion,Secret\n{ROWS}", {}),
        ("g,y,name\na,1,Secret\n", {"where": {"name": "Ann"}}),
        ("g,y,name\na,1,Ann\n", {"where": {"name": "Secret"}}),
        ("g,y,name\na,1,Secret\n", {"where": {"name": {"min": "1"}}}),
        ("g,y,name\na,1,2\n", {"where": {"name": {"min": "Secret"}}}),
    ],
)
def test_text_from_a_file_reaches_the_console_but_is_not_forwarded(kept, text, keys):
    with pytest.raises(InputError, match="Secret") as caught:
        kept(text, **keys)
    assert "Secret" not in forwardable(caught.value.marked)


@pytest.mark.parametrize("pattern", ["none.csv", "*.csv", ""])
def test_absolute_paths_are_not_forwarded(pattern, tmp_path):
    for name in ("draft.csv", "final.csv"):
        (tmp_path / name).touch()
    with pytest.raises(InputError, match=str(tmp_path)) as caught:
        find_files(str(tmp_path / pattern), latest_only=True)
    assert str(tmp_path.parent) not in forwardable(caught.value.marked)


def test_one_exact_sum_early_in_a_long_table_is_a_coincidence(kept):
    values = [1.23456, 2.34567, 3.58023, *(round(5 + index**0.5 % 1, 5) for index in range(300))]
    assert len(kept("g,y\n" + "".join(f"a,{value}\n" for value in values))) == 303
    with pytest.raises(InputError, match="subtotals"):
        kept("g,y\n" + "".join(f"a,{value}\n" for value in values[:12]))
