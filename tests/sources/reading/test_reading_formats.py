"""Packed, typed and labelled files, and what workbooks hide."""

import gzip
import json
import re
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
from support import prepared

from bayesbrief.config.read_options import ReadOptions
from bayesbrief.errors import InputError
from bayesbrief.sources.locate import find_files, hash_files
from bayesbrief.sources.reading import limits, read_table

FRAME = pd.DataFrame({"group": list("abab"), "y": [0.3, 1.5, 2.25, 7.1]})
CSV = FRAME.to_csv(index=False)


def read(path, wanted=("group", "y")):
    return read_table(find_files(str(path)), ReadOptions(), wanted)


def pairs(table):
    return list(zip(table.labels("group", "group"), table.numbers("y", "outcome"), strict=True))


def archive(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as file:
        for name, content in members.items():
            file.writestr(name, content)
    return path


def workbook(path, rows, merges=(), **cells):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for merge in merges:
        book.active.merge_cells(merge)
    for name, value in cells.items():
        book.active[name] = value
    book.save(path)
    return path


WRITERS = {
    "a.csv.gz": lambda path: FRAME.to_csv(path, index=False),
    "a.zip": lambda path: archive(path, {"x/a.csv": CSV, "__MACOSX/._a.csv": "", "README.txt": "Hello"}),
    "parquet.zip": lambda path: archive(path, {"a.parquet": FRAME.to_parquet()}),
    "a.jsonl": lambda path: FRAME.to_json(path, orient="records", lines=True),
    "a.ndjson.gz": lambda path: FRAME.to_json(path, orient="records", lines=True),
    "a.feather": FRAME.to_feather,
    "single.parquet": FRAME.astype({"y": "float32"}).to_parquet,
    "a.sav": lambda path: pyreadstat.write_sav(FRAME, path),
    "a.dta": FRAME.astype({"y": "float32"}).to_stata,
    "text.xls": lambda path: FRAME.to_csv(path, sep="\t"),
    "from_r.tsv": lambda path: FRAME.rename(str).to_csv(path, sep="\t", index_label=False, quoting=2),
}


@pytest.mark.parametrize("name", WRITERS)
def test_formats(name, tmp_path):
    WRITERS[name](tmp_path / name)
    assert pairs(read(tmp_path / name)) == list(FRAME.itertuples(index=False, name=None))


@pytest.mark.parametrize("name", ["a.csv.gz", "a.zip", "a.jsonl", "a.feather", "a.sav", "a.dta"])
def test_files_cut_short_are_refused(name, tmp_path):
    WRITERS[name](path := tmp_path / name)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 3])
    with pytest.raises(InputError, match=re.escape(name)):
        read(path)


@pytest.mark.parametrize("name", ["a.csv.gz", "a.zip", "a.feather"])
@pytest.mark.parametrize("limit", ["MOST_BYTES", "MOST_ROWS"])
def test_limits_apply_to_the_unpacked_data(name, limit, tmp_path, monkeypatch):
    frame = pd.concat([FRAME] * 10_000, ignore_index=True)
    (frame.to_feather if name == "a.feather" else lambda path: frame.iloc[:, :1].to_csv(path, index=False))(
        tmp_path / name
    )
    monkeypatch.setattr(limits, limit, 30_000)
    with pytest.raises(InputError, match="the limit is"):
        read(tmp_path / name)


def test_what_is_not_one_table_is_named(tmp_path):
    (tmp_path / "page.xls").write_text(FRAME.to_html())
    with pytest.raises(InputError, match="web page"):
        read(tmp_path / "page.xls")
    with pytest.raises(InputError, match=r"2 data files \(a\.csv, b\.csv\)"):
        read(archive(tmp_path / "two.zip", {"a.csv": CSV, "b.csv": CSV}))


def test_json_lines_may_be_nested_and_mixed(tmp_path):
    records = [{"user": {"id": 2**60 + 1}, "y": 1.5}, {"y": "NA"}, {"user": {"id": 2**60}, "y": "2"}]
    (tmp_path / "a.jsonl.gz").write_bytes(gzip.compress("\n".join(map(json.dumps, records)).encode()))
    table = read(tmp_path / "a.jsonl.gz", ["y"])
    np.testing.assert_array_equal(table.numbers("y", "outcome"), [1.5, np.nan, 2])
    assert list(table.labels("user.id", "subject").codes) == [1, -1, 0]


@pytest.mark.parametrize("pattern", ["", "*", "**/*.parquet", "*/*"])
def test_partitions_are_columns(pattern, tmp_path):
    FRAME.replace("b", "b/c").to_parquet(tmp_path, partition_cols=["group"])
    (tmp_path / "_SUCCESS").touch()
    assert pairs(read(tmp_path / pattern)) == [("a", 0.3), ("a", 2.25), ("b/c", 1.5), ("b/c", 7.1)]
    before = hash_files(find_files(str(tmp_path / pattern)))
    (tmp_path / "group=a").rename(tmp_path / "group=A")
    assert hash_files(find_files(str(tmp_path / pattern))) != before


@pytest.mark.parametrize("suffix", ["sav", "dta"])
def test_value_labels_name_groups_and_answers_but_scores_stay_numbers(suffix, tmp_path):
    frame = pd.DataFrame({"group": [1, 2] * 4, "y": [1, 2, 3, 5, 4, 5, 2, 9], "cured": [1, 1, 2, 1, 2, 1, 2, 2]})
    labels = {"group": {1: "usual", 2: "new"}, "y": {1: "poor", 5: "good"}, "cured": {1: "Yes", 2: "No"}}
    path = tmp_path / f"a.{suffix}"
    if suffix == "sav":
        pyreadstat.write_sav(frame, path, variable_value_labels=labels, missing_ranges={"y": [9]})
    else:
        frame["y"] = frame["y"].astype(object).replace(9, "a")
        pyreadstat.write_dta(frame, path, variable_value_labels=labels, missing_user_values={"y": ["a"]})
    assert list(read(path).labels("group", "group")[:2]) == ["usual", "new"]
    assert list(prepared(path)[0].complete.y) == [1, 2, 3, 5, 4, 5, 2]
    assert list(prepared(path, outcome="cured")[0].complete.y) == [1, 1, 0, 1, 0, 1, 0, 0]
    for value in ("good", "5"):
        assert prepared(path, outcome="cured", where={"y": {"not": value}})[0].rows.used == 6


def test_a_merged_number_labels_every_row_but_is_observed_once(tmp_path):
    rows = [["group", "y"], [0, 1.5], [None, None], [None, 2.5], [50, 4]]
    table = read(workbook(tmp_path / "a.xlsx", rows, ["A2:A4", "B2:B3"]))
    assert list(table.labels("group", "group")) == ["0", "0", "0", "50"]
    assert list(table.numbers("group", "predictor")) == [0, 0, 0, 50]
    np.testing.assert_array_equal(table.numbers("y", "outcome"), [1.5, np.nan, 2.5, 4])


def opendocument(path, rows):
    def cell(text):
        if text is None:
            return "<table:covered-table-cell/>"
        text, _, span = text.partition("*")
        attributes = f'office:value-type="string" table:number-rows-spanned="{span or 1}"'
        return f"<table:table-cell {attributes}><text:p>{text}</text:p></table:table-cell>"

    body = "".join(
        f'<table:table-row table:number-rows-repeated="{times}">{"".join(map(cell, row))}</table:table-row>'
        for times, *row in rows
    )
    spaces = (
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text")
    )
    content = (
        f'<office:document-content {" ".join(spaces)}><office:body><office:spreadsheet><table:table table:name="s">'
        f"{body}</table:table></office:spreadsheet></office:body></office:document-content>"
    )
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return archive(path, {"mimetype": kind, "META-INF/manifest.xml": "<manifest/>", "content.xml": content})


def test_merged_cells_in_opendocument(tmp_path):
    rows = [[1, "group", "y"], [1, "a*3", "1"], [2, None, "2"], [1, "b*2", "3"], [1, None, "4"]]
    assert pairs(read(opendocument(tmp_path / "a.ods", rows))) == list(zip("aaabb", [1, 2, 2, 3, 4], strict=True))


def test_a_stray_cell_is_refused_before_the_sheet_is_loaded(tmp_path):
    with pytest.raises(InputError, match="row 900,000 and column 26"):
        read(workbook(tmp_path / "a.xlsx", [["group", "y"], ["a", 1]], Z900000="x"))
    with pytest.raises(InputError, match="row 2,000,002 and column 2"):
        read(opendocument(tmp_path / "a.ods", [[1, "group", "y"], [2_000_000, None], [1, "x"]]))
    book = openpyxl.load_workbook(workbook(tmp_path / "a.xlsx", [["group", "y"], ["a", 1]]))
    book.active["Z900000"].number_format = "0.00"
    book.save(tmp_path / "a.xlsx")
    assert pairs(read(tmp_path / "a.xlsx")) == [("a", 1)]


@pytest.mark.parametrize(
    ("results", "awaits_calculation", "expected"),
    [(["", ""], False, None), (["0", "0"], True, None), (["0", "0"], False, [0, 0]), (["0", "6"], True, [0, 6])],
)
def test_formulas_need_their_results(results, awaits_calculation, expected, tmp_path):
    path = workbook(tmp_path / "a.xlsx", [["group", "x", "y"], ["a", 0, "=2*B2"], ["b", 3, "=2*B3"]])
    with zipfile.ZipFile(path) as file:
        members = {name: file.read(name).decode() for name in file.namelist()}
    sheet, stored = "xl/worksheets/sheet1.xml", iter(results)
    members[sheet] = re.sub("<v ?/>|<v></v>", lambda _: f"<v>{next(stored)}</v>", members[sheet])
    members["xl/workbook.xml"] = members["xl/workbook.xml"].replace('OnLoad="1"', f'OnLoad="{awaits_calculation:d}"')
    assert len(read(archive(path, members), ["group", "x"])) == 2
    if expected:
        assert list(read(path).numbers("y", "outcome")) == expected
    else:
        with pytest.raises(InputError, match="never calculated"):
            read(path)


def test_percent_signs_do_not_mix_with_a_workbooks_fractions(tmp_path):
    (tmp_path / "1.csv").write_text("group,y\na,12%\n")
    workbook(tmp_path / "2.xlsx", [["group", "y"], ["b", 0.12]])
    mixed = workbook(tmp_path / "mixed.xlsx", [["group", "y"], ["a", "12%"], ["b", 0.12]])
    for path in (tmp_path / "[12].*", mixed):
        with pytest.raises(InputError, match=r"'0\.12' is not in %"):
            pairs(read(path))
