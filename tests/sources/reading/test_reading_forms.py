"""The example files, saved in other forms, must read as the originals do."""

import csv
import io
from datetime import datetime, time, timedelta
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from pydantic import ValidationError
from support import prepared

from bayesbrief.cli.init import _guess_roles
from bayesbrief.config.read_options import ReadOptions
from bayesbrief.data.filters import filter_rows
from bayesbrief.errors import InputError
from bayesbrief.sources.reading import limits, read_table

DATA = Path(__file__).parents[3] / "data"
SAMPLES = {"smart_drug": ("group", "iq"), "darwin_maize": ("fertilisation", "height"), "sleep": ("group", "extra")}


def written(rows, separator=",", **dialect):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n", **dialect).writerows(rows)
    return text.getvalue()


def each_cell(rows, change):
    return [[change(cell) for cell in row] for row in rows]


FORMS = {
    "as it is": written,
    "byte-order mark and CRLF": lambda rows: "\ufeff" + written(rows).replace("\n", "\r\n"),
    "CR": lambda rows: written(rows).replace("\n", "\r"),
    "no final line end": lambda rows: written(rows).rstrip(),
    "tabs": lambda rows: written(rows, "\t"),
    "pipes": lambda rows: written(rows, "|"),
    "semicolons and decimal commas": lambda rows: "sep=;\n" + written(rows, ";").replace(".", ","),
    "quoted decimal commas": lambda rows: written(each_cell(rows, lambda cell: cell.replace(".", ","))),
    "padded quotes": lambda rows: written(rows, quoting=csv.QUOTE_ALL).replace(",", " , "),
    "stray spaces": lambda rows: written(each_cell(rows, lambda cell: f" {cell}\u00a0")),
    "capital headers": lambda rows: written([[name.upper() for name in rows[0]], *rows[1:]]),
    "title rows": lambda rows: written([["Trial; final, v2"], ["Exported", "today"], [], *rows]),
    "title of two lines": lambda rows: written([["Trial\nfinal", *[""] * (len(rows[0]) - 1)], *rows]),
    "empty rows": lambda rows: written([*rows[:3], [], ["  "], [""] * len(rows[0]), *rows[3:], []]),
    "separator after every row": lambda rows: written([[*row, ""] for row in rows]),
    "separator after data rows": lambda rows: written([rows[0], *([*row, ""] for row in rows[1:])]),
    "separator after the header": lambda rows: written([[*rows[0], ""], *rows[1:]]),
    "notes of two lines": lambda rows: written([[*rows[0], "note"], *([*row, "a\nb"] for row in rows[1:])]),
    "concatenated": lambda rows: written(rows[:9]) + "\ufeff" + written([rows[0], *rows[9:]], quoting=csv.QUOTE_ALL),
}


@pytest.fixture(params=SAMPLES)
def sample(request):
    """A sample's rows, and a check that a file holds the same groups and values."""
    group, outcome = SAMPLES[request.param]
    rows = list(csv.reader((DATA / f"{request.param}.csv").read_text().splitlines()))

    def check(path, **options):
        table = read_table([path], ReadOptions(**options), [group, outcome])
        filter_rows(table, {})
        assert list(table.labels(group, "group")) == [row[rows[0].index(group)] for row in rows[1:]]
        assert list(table.numbers(outcome, "outcome")) == [float(row[rows[0].index(outcome)]) for row in rows[1:]]

    return rows, check


@pytest.fixture
def read(tmp_path):
    def read_text(text, wanted=("g", "y"), **options):
        (tmp_path / "data.csv").write_text(text, "utf-8")
        table = read_table([tmp_path / "data.csv"], ReadOptions(**options), wanted)
        filter_rows(table, {})
        return table

    return read_text


def workbook(path, merge=None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        if merge:
            sheet.merge_cells(merge)
    book.save(path)
    return path


@pytest.mark.parametrize("form", FORMS)
def test_text_forms(sample, form, tmp_path):
    rows, check = sample
    (tmp_path / "data.csv").write_bytes(FORMS[form](rows).encode())
    check(tmp_path / "data.csv")


def test_workbook_and_parquet(sample, tmp_path):
    rows, check = sample
    typed = each_cell(rows, lambda cell: cell if cell[0].isalpha() else float(cell))
    check(workbook(tmp_path / "data.XLSX", about=[["Read me"]], unused=[], data=[[], ["Title"], *typed]))
    pd.DataFrame(typed[1:], columns=typed[0]).to_parquet(tmp_path / "data.parquet")
    check(tmp_path / "data.parquet")


@pytest.mark.parametrize("encoding", ["cp1252", "latin-1", "cp850", "utf-16-le"])
def test_other_encodings_need_the_setting(sample, encoding, tmp_path):
    rows, check = sample
    (tmp_path / "data.csv").write_text(written([["Größe"], *rows]), encoding)
    with pytest.raises(InputError, match=r"data\.csv.*`read\.encoding`"):
        check(tmp_path / "data.csv")
    check(tmp_path / "data.csv", encoding=encoding)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("setting", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_byte_order_mark_decides_the_encoding(encoding, setting, tmp_path):
    (tmp_path / "data.csv").write_bytes("\ufeffg,y\r\nGröße,1\r\n".encode(encoding))
    table = read_table([tmp_path / "data.csv"], ReadOptions(encoding=setting), ["g", "y"])
    assert list(table.labels("g", "group")) == ["Größe"]


@pytest.mark.parametrize("label", ["Total", "Grand Total", "Mean (all):", ""])
def test_total_row_is_refused_until_left_out(sample, label, tmp_path):
    rows, check = sample
    total = [label if cell[0].isalpha() else sum(float(row[i]) for row in rows[1:]) for i, cell in enumerate(rows[1])]
    (tmp_path / "data.csv").write_text(written([*rows, [], total]))
    with pytest.raises(InputError, match=rf"Row {len(rows) + 2} of data\.csv.*footer_rows: 1}}"):
        check(tmp_path / "data.csv")
    check(tmp_path / "data.csv", footer_rows=1)


@pytest.mark.parametrize("note", ["Source: the lab,", "* estimated", "Figures for May are provisional,"])
def test_footnote(read, note):
    text = f"g,y\na,1\nb,2\n{note}\n"
    with pytest.raises(InputError, match=r"Row 4 .*footer_rows"):
        read(text)
    assert len(read(text, footer_rows=1)) == 2


def test_last_rows_that_are_data(read):
    assert len(read("g,y\npartial,1\npartial,2\ntotal,3\ntotal,4\n")) == 4
    assert len(read("g,y\nnone,1\npartial,2\ntotal,3\n", footer_rows=0)) == 3
    assert len(read("g,y\na,1\nb,2\nc,\n")) == 3


def test_data_may_spell_the_header(read):
    assert len(read("drug,cured\ndrug,cured\n" + "drug,no\nplacebo,no\n" * 5, ["drug", "cured"])) == 11
    assert len(read("cured\ncured\n" + "no\n" * 9, ["cured"])) == 10
    assert len(read("1,2\n3,4\n1,2\n" + "5,5\n" * 9, ["1", "2"])) == 11
    assert len(read("g,y\na,yes\nb,no\ng,y\na,no\nb,no\n")) == 4


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("g,y\na,1,5\nb,2,5\n", "Row 2 of data.csv has 3 fields but the header has 2: 'a,1,5'"),
        ("g,y,note\na,1,5,\nb,2,\n", "Row 2 of data.csv has 4 fields"),
        ("g,y\na,1\n\n2\nb,3\n", "Row 4 of data.csv has 1 field but"),
        ("g,y\na,1\n,,3\n", "Row 3 of data.csv has 3 fields"),
        ('y,g\n1,a\n2,"b\n3,a\n4,b\n', "Row 3 of data.csv has a quotation mark"),
        ('y,g\n1,"a\n2,b\n3,"a\n4,b\n', "Row 2 of data.csv has a quotation mark"),
        ("Title\ng;yy\na;1\n", "data.csv has no column 'y'. Did you mean 'yy'. Choose from: 'g', 'yy'"),
        ("Title\n\narm;score\na;1,5\nb;2\n", "Choose from: 'arm', 'score'"),
        ("g,y,y\na,1,2\n", "more than one column named 'y'"),
        ("g,y\n", "data.csv has no rows of data"),
        ("g,y", "data.csv has no rows of data"),
        ("", "data.csv is empty"),
    ],
)
def test_broken_files(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize("name", ["data.xlsx", "data.ods", "data.parquet"])
def test_unreadable_files_are_named_without_their_folder(name, tmp_path):
    with pytest.raises(InputError, match=f"^{name} cannot be read"):
        read_table([tmp_path / name], ReadOptions(), [])
    (tmp_path / name).write_bytes(b"PK\x03\x04 cut short")
    with pytest.raises(InputError, match=f"^{name} "):
        read_table([tmp_path / name], ReadOptions(), [])


def test_rows_are_numbered_as_in_a_spreadsheet(read):
    for note in ("one line", '"two\nlines"'):
        table = read(f"Title\n\ng,y,note\na,1,{note}\n\n,,\nb,2,\n")
        assert (len(table), table.empty_rows, table.locate(0), table.locate(1)) == (2, 2, "row 4", "row 7")


def test_layouts(read):
    assert read("g;weight, kg\na;1,5\n", ["g"]).columns == ["g", "weight, kg"]
    assert list(read("y\n1,5\n2\n", ["y"]).numbers("y", "outcome")) == [1.5, 2]
    assert read(",g,y,x,x,\n0,a,1,2,3,\n").columns == ["(column 1)", "g", "y", "x (column 4)", "x (column 5)"]
    assert list(read("g:y\nold:0\ng:y\na:1\n", separator=":", header_row=3).labels("g", "group")) == ["a"]
    with pytest.raises(InputError, match=r"`read\.header_row` is 9"):
        read("g,y\na,1\n", header_row=9)


def test_columns_can_be_named_by_position(read):
    assert list(read(",y\na,1\n", ["(column 1)", "y"]).labels("(column 1)", "group")) == ["a"]
    assert list(read("Trial,May\ny,y\n1,2\n", ["y (column 2)"]).numbers("y (column 2)", "outcome")) == [2]
    with pytest.raises(InputError, match=r"'y \(column 2\)', 'y \(column 3\)'"):
        read("g,y,y\na,1,2\n")


def test_init_passes_over_notes_beside_the_data(read):
    guess = _guess_roles(read("g,y,,\na,1,mean,2.5\nb,2,,\na,3,,\nb,5,,\n", []))
    assert (guess["group"], guess["outcome"]) == ("g", "y")


def test_semicolons_do_not_settle_three_decimals(read):
    assert list(read("g,y\na,1.234\n").numbers("y", "outcome")) == [1.234]
    with pytest.raises(InputError, match=r"row 2: '1\.234'.*decimal"):
        read("g;y\na;1.234\n").numbers("y", "outcome")
    assert list(read("g;y\na;1.234\n", decimal=",").numbers("y", "outcome")) == [1234]
    assert list(read("g;y\na;1.234\nb;0,900\n").numbers("y", "outcome")) == [1234, 0.9]
    assert list(read("g;y\na;1.234\nb;0.900\n").numbers("y", "outcome")) == [1.234, 0.9]


def test_workbook_cells_keep_their_types(tmp_path):
    day = datetime(2024, 2, 1)
    rows = [[None, "g", "y", "day"], [None, 1, 1.234, day], [None, "01", "1,5", "3 Feb 2024"], [None, True, "NA"]]
    table = read_table([workbook(tmp_path / "a.xlsx", data=[[], *rows])], ReadOptions(), ["g", "y"])
    assert (table.columns, table.locate(0)) == (["g", "y", "day"], "row 3")
    assert list(table.labels("g", "group")) == ["1", "01", "TRUE"]
    np.testing.assert_array_equal(table.numbers("y", "outcome"), [1.234, 1.5, np.nan])
    assert table.dates("day", "time").tolist() == [day, datetime(2024, 2, 3), None]


def test_durations_are_seconds(tmp_path):
    seconds = [50.5, 61, 3700, 90_000]
    frame = pd.DataFrame({"group": list("aabba"), "y": pd.to_timedelta([*seconds, None], unit="s")})
    frame.astype({"y": "timedelta64[ms]"}).to_parquet(tmp_path / "a.parquet")
    frame.to_csv(tmp_path / "a.csv")
    (tmp_path / "b.csv").write_text("group,y\na,0:00:50.5\na,00:01:01\nb,1:01:40\nb,25:00:00\n")
    cells = [time(0, 0, 50, 500_000), time(0, 1, 1), timedelta(seconds=3700), timedelta(hours=25)]
    workbook(tmp_path / "a.xlsx", data=[["group", "y"], *zip("aabb", cells, strict=True)])
    for data in (frame, *tmp_path.iterdir()):
        assert list(prepared(data)[0].complete.y) == seconds, data
    with pytest.raises(InputError, match="row 2: '5:30' is not a duration"):
        prepared(frame.assign(y=["1:05:30", "5:30", "", "", ""]))


def test_formula_error_is_not_a_blank(tmp_path):
    path = workbook(tmp_path / "a.xlsx", data=[["y"], ["#N/A"], ["#DIV/0!"], [1]])
    with pytest.raises(InputError, match="row 3: '#DIV/0!' is not a number"):
        read_table([path], ReadOptions(), ["y"]).numbers("y", "outcome")


def test_merged_label_covers_its_rows(tmp_path):
    path = workbook(tmp_path / "a.xlsx", merge="A2:A3", data=[["g", "y"], ["a", 1], [None, 2], ["b", 3]])
    assert list(read_table([path], ReadOptions(), ["g"]).labels("g", "group")) == ["a", "a", "b"]


def test_sheets_that_fit_equally_need_the_setting(tmp_path):
    path = workbook(tmp_path / "a.xlsx", May=[["y"], [1]], June=[["y"], [2]])
    for options in (ReadOptions(), ReadOptions(sheet="July")):
        with pytest.raises(InputError, match=r"`read\.sheet`.*'May', 'June'"):
            read_table([path], options, ["y"])
    assert list(read_table([path], ReadOptions(sheet="june"), ["y"]).numbers("y", "outcome")) == [2]


@pytest.mark.parametrize("limit", ["MOST_ROWS", "MOST_COLUMNS", "MOST_BYTES"])
def test_limits(read, limit, monkeypatch):
    monkeypatch.setattr(limits, limit, 1)
    with pytest.raises(InputError, match=r"data\.csv .*the limit is"):
        read("g,y\na,1\nb,2\n")


def test_settings_are_checked():
    assert ReadOptions(separator="tab").separator == "\t"
    for setting in ({"separator": ";;"}, {"encoding": "ansi-ish"}):
        with pytest.raises(ValidationError):
            ReadOptions(**setting)
