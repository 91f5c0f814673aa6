import gzip
import subprocess
import sys
from datetime import date

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from support import prepared

from bayesbrief.config.analysis import Analysis
from bayesbrief.config.messages import validate
from bayesbrief.errors import InputError, forwardable
from bayesbrief.sources.query import statement
from bayesbrief.sources.query.execute import execute
from bayesbrief.sources.query.request import Request
from bayesbrief.sources.query.result import Result
from bayesbrief.sources.query.snapshots import Snapshots
from bayesbrief.sources.reading import limits, pieces
from bayesbrief.stages.load import load_shared_query


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def trial(rng):
    return pd.DataFrame({"group": ["A", "B"] * 30, "y": rng.normal(2000, 300, 60).round(2)})


def analysis(query, data="d.csv", **keys):
    return validate(Analysis, {"data": data, "query": query, "outcome": "y", "group": "group"} | keys)


def rows(query, data="d.csv", **keys):
    return execute(Request.shared_by([analysis(query, data, **keys)])).rows.to_pydict()


def refused(query, data="d.csv", **keys):
    with pytest.raises(InputError) as caught:
        load_shared_query([analysis(query, data, **keys)])
    return caught.value


def essentials(ready):
    sample = ready.complete
    numbers = [sample.y.tolist(), sample.weight.tolist()]
    return [numbers, sample.labels, ready.rows, ready.inferred, ready.table.empty_rows, ready.recency.last_date]


def german(trial, path):
    lines = [f"{group};{y:,.2f} €".translate(str.maketrans(",.", ".,")) for group, y in trial.to_numpy()]
    path.write_bytes("\r\n".join(["Übersicht", "", "Group ;Y", *lines, "", "A;n/a"]).encode("cp1252"))
    return {"read": {"encoding": "cp1252"}}


def awkward_labels(trial, path):
    trial.assign(group=["None", "0.50", "01", "1"] * 15).to_csv(path, index=False)
    return {"baseline": "0.50"}


def misspelt_labels(trial, path):
    trial.assign(group=["NA", "EU", "na ", "EU"] * 15).to_csv(path, index=False, sep="\t", encoding="utf-16")


def yes_and_no(trial, path):
    trial.assign(y=np.where(trial.y > 2000, "yes", "no")).to_csv(path, index=False)


def with_limits(trial, path):
    trial.assign(y=trial.y.astype(str).mask(trial.y < 1700, "<1700")).to_csv(path, index=False)
    return {"kind": "positive"}


def total_left_out(trial, path):
    path.write_text(f"{trial.to_csv(index=False)}Total,{trial.y.sum():.2f}\n")
    return {"where": {"group": {"not": "Total"}}}


def survey(trial, path):
    path.write_text(trial.to_csv(index=False).replace("\n", "\nWhich group?,How much?\n", 1) + "Made by a tool\n")
    return {"read": {"skip_rows": 1, "footer_rows": 1}}


def dated(trial, path):
    trial.assign(day=pd.date_range("2025-03-01", periods=60).strftime("%d/%m/%Y")).to_csv(path, index=False)
    return {"order_by": "day"}


def workbook(trial, path):
    with pd.ExcelWriter(path) as writer:
        pd.DataFrame({"notes": ["none"]}).to_excel(writer, sheet_name="About")
        trial.sort_values("group").assign(y=trial.y / 1000).to_excel(writer, sheet_name="S", startrow=2, index=False)
        writer.sheets["S"].merge_cells("A4:A33")
        writer.sheets["S"].merge_cells("B4:B5")


def labelled(trial, path):
    import pyreadstat

    coded = trial.assign(group=[1.0, 2.0] * 30)
    pyreadstat.write_sav(coded, str(path), variable_value_labels={"group": {1: "Old", 2: "New"}})


def durations(trial, path):
    trial.assign(y=pd.to_timedelta(trial.y.round(), unit="s")).to_parquet(path)


SAVED = [(save, "d.csv") for save in (german, awkward_labels, misspelt_labels, yes_and_no, with_limits)]
SAVED += [(total_left_out, "d.csv"), (survey, "d.csv"), (dated, "d.csv"), (workbook, "d.xlsx"), (labelled, "d.sav")]
SAVED += [(durations, "it's [1].parquet")]


@pytest.mark.parametrize(("save", "file"), SAVED)
def test_selecting_everything_changes_nothing(save, file, trial, tmp_path):
    keys = save(trial, tmp_path / file) or {}
    expected = essentials(prepared(tmp_path / file, **keys)[0])
    for query in ("select * from data", 'select "group", y, * exclude ("group", y), 1 from data;'):
        query = query if save is dated else query.replace('* exclude ("group", y), ', "")
        assert essentials(load_shared_query([analysis(query, file, **keys)])[0][0]) == expected


def test_named_columns_are_numbers_dates_and_flags_however_they_are_spelt(tmp_path):
    (tmp_path / "d.csv").write_text(
        "arm;paid;day;back;zip;id\n"
        "a;1.200,50 €;13.01.2025;True;01234;9007199254740993\n"
        "A ;NA;02.02.2025;False;99999;9007199254740995\n"
        "a;0,25 €;03.02.2025;true;01234;7\n"
    )
    found = rows("select arm, sum(paid) p, max(day) d, sum(back::int) b, min(zip) z, max(id) i from data group by 1")
    assert found == {"arm": ["a"], "p": [1200.75], "d": [date(2025, 2, 3)], "b": [2], "z": ["01234"], "i": [2**53 + 3]}


def test_a_column_that_cannot_be_typed_can_be_mended_but_not_ranked(tmp_path):
    (tmp_path / "d.csv").write_text("day,w\n01/02/2025,9\n03/01/2025,10\n04/01/2025,5 kg\n")
    assert rows("select sum(replace(w, ' kg', '')::int) s from data") == {"s": [24]}
    for query in ("select max(w) from data", "select sum(w) from data"):
        assert "row 4: '5 kg' is not a number" in str(error := refused(query))
        assert "5 kg" not in forwardable(error.marked)
    query = "select count(*) n from data where day >= '2025-02-01'"
    assert "day_first" in str(refused(query))
    assert rows(query, read={"day_first": True}) == {"n": [1]}


def test_a_total_cannot_hide_in_a_sum(trial, tmp_path):
    total_left_out(trial, tmp_path / "d.csv")
    for query in ("select * from data", "select 'A' as \"group\", sum(y) y from data"):
        assert "Row 62 of d.csv" in str(refused(query))
    found = rows("select sum(y) y from data where \"group\" <> 'Total'")
    assert found["y"] == pytest.approx([trial.y.sum()], rel=1e-12)


def test_named_tables_and_the_files_of_a_glob_can_be_joined(tmp_path):
    (tmp_path / "users.csv").write_text("id;arm\n1;a\n2;b\n3;b\n")
    pd.DataFrame({"id": [1, 1, 3], "paid": [2.0, 3.0, 7.0]}).to_parquet("orders.parquet")
    query = "select arm, coalesce(sum(paid), 0) y from {} left join {} using (id) group by id, arm order by id"
    expected = {"arm": ["a", "b", "b"], "y": [5, 0, 7]}
    assert rows(query.format("users", "'orders.parquet'"), "*s.*") == expected
    assert rows(query.format("people", "sales"), {"people": "users.csv", "Sales": "orders.*"}) == expected


def test_partitions_are_columns_and_copied_exports_are_refused(trial, tmp_path):
    trial.assign(week=np.arange(60) // 20).to_parquet("export", partition_cols=["group", "week"])
    found = rows('select "group", count(y) n from data where week > 0 group by 1 order by 1', "export")
    assert found == {"group": ["A", "B"], "n": [20, 20]}
    trial[:40].to_parquet("day1.parquet")
    trial.to_parquet("day2.parquet")
    assert "count those rows twice" in str(refused("select * from data", "day*.parquet"))
    assert rows("select count(*) n from data", "day*.parquet", files="latest") == {"n": [60]}


@pytest.fixture
def small_pieces(monkeypatch):
    monkeypatch.setattr(pieces, "LARGE_BYTES", 100)
    monkeypatch.setattr(pieces, "PIECE_BYTES", 300)


@pytest.mark.parametrize("save", [german, awkward_labels, misspelt_labels, total_left_out, survey])
def test_a_file_read_in_pieces_gives_the_same(save, trial, tmp_path, small_pieces):
    keys = save(trial, tmp_path / "d.csv") or {}
    expected = essentials(prepared(tmp_path / "d.csv", **keys)[0])
    assert essentials(load_shared_query([analysis('select "group", y from data', **keys)])[0][0]) == expected


def test_pieces_respect_quotes_and_number_rows_as_the_file_does(tmp_path, small_pieces):
    text = "y,note\n" + '1,"two\nlines, ""quoted"""\n' * 200 + "0.5,x\n"
    (tmp_path / "d.csv.gz").write_bytes(gzip.compress(text.encode()))
    assert rows("select sum(y) s, count(distinct note) n from data", "d.csv.gz") == {"s": [200.5], "n": [2]}
    for bad, problem in (("oops,x", "row 203: 'oops'"), ("1,x,y", "Row 203 of d.csv has 3 fields")):
        (tmp_path / "d.csv").write_text(f"{text}{bad}\n" + "2,z\n" * 100)
        assert problem in str(refused("select sum(y) from data"))


def test_later_pieces_follow_the_conventions_that_the_first_proved(tmp_path, small_pieces):
    (tmp_path / "d.csv").write_text("day;paid;late\n" + "31/01/2025;0,5;\n" * 50 + "01/02/2025;1.000;7\n" * 50)
    found = rows("select max(day) d, sum(paid) p, sum(late) n from data")
    assert found == {"d": [date(2025, 2, 1)], "p": [50_025], "n": [350]}


@pytest.mark.parametrize("file", ["d.csv", "d.parquet"])
def test_the_row_limit_is_on_the_result(file, trial, monkeypatch, small_pieces):
    trial.to_csv("d.csv", index=False)
    trial.to_parquet("d.parquet")
    monkeypatch.setattr(limits, "MOST_ROWS", 59)
    assert rows("select count(y) n from data", file) == {"n": [60]}
    assert "limit of 59 rows" in str(refused("select * from data", file))


def test_duckdb_sees_only_the_files_in_data(trial, tmp_path):
    trial.to_parquet("d.parquet")
    trial.to_csv("other.csv")
    for other in ("'other.csv'", "read_text('other.csv')", "glob('*')", f"read_csv('{tmp_path}/other.csv')"):
        error = refused(f"select * from data, {other}", "d.parquet")
        assert "sees only the files in `data`" in str(error)
    assert rows("select count(*) n from read_csv('other.csv')", "other.csv") == {"n": [60]}
    assert "reads none of the files" in str(refused("select * from 'other.csv'", "d.parquet"))
    assert "does not exist" in str(refused("select * from data, trial", "d.parquet"))  # a variable of this function


@pytest.mark.parametrize(
    "query",
    [
        "select 1; select 2",
        "delete from data",
        "copy data to 'out.csv'",
        "select * into other from data",
        "with gone as (delete from data returning *) select * from gone",
        "with a as (select 1) update data set y = 1",
        "-- nothing",
    ],
)
def test_anything_but_one_select_is_refused(query):
    with pytest.raises(InputError, match="one SELECT"):
        statement.single_select(query)


@pytest.mark.parametrize(
    "query",
    [
        "select ';', \"into\", 'it''s; delete from x' from data",
        "/* first; */ WITH a AS (select $$;$$, last_update, t.into from t) -- don't; drop\n SELECT * FROM a",
        "(select 1) union (select 2)",
    ],
)
def test_one_select_may_hold_comments_and_any_text(query):
    assert statement.single_select(f"{query} ; -- done") == query


def test_a_slow_or_empty_query_says_so(trial):
    trial.to_csv("d.csv", index=False)
    slow = "select sum(y * range) from data, range(10000000000)"
    assert "after 0.2 seconds" in str(refused(slow, query_timeout=0.2))
    assert "no rows" in str(refused("select * from data where y < 0"))
    assert "The query's result has no column 'group'" in str(refused("select y from data"))


def test_a_saved_result_stays_unless_its_rows_change(trial, tmp_path):
    def save(frame):
        sha256 = Result(pa.Table.from_pandas(frame, preserve_index=False)).save(tmp_path / "r.parquet")
        return sha256, (tmp_path / "r.parquet").read_bytes()

    first = save(trial)
    assert save(trial[::-1]) == save(trial.assign(y=trial.y * (1 + 1e-14))[::-1]) == first
    (tmp_path / "r.parquet").write_bytes(b"damaged")
    assert save(trial[::-1])[0] == first[0]
    swapped = trial.assign(group=["B", "A"] * 30)
    others = [trial.assign(y=trial.y + 0.001), swapped, pd.concat([trial, trial[:1], trial[:1]])]
    assert len({first[0], *(save(each)[0] for each in others)}) == 4


@pytest.mark.parametrize(("condition", "runs"), [("true", 2), ("current_date > date '2000-01-01'", 3)])
def test_a_query_over_files_runs_again_only_if_its_result_could_differ(condition, runs, trial, monkeypatch):
    calls = []
    monkeypatch.setattr("bayesbrief.sources.query.execute.execute", lambda each: calls.append(1) or execute(each))
    one = analysis(f"select * from data where {condition}")
    hashes = []
    for frame in (trial, trial, trial[1:]):
        frame.to_csv("d.csv", index=False)
        hashes.append(Snapshots([one]).of(one)[1])
    assert (len(calls), hashes[0] == hashes[1] != hashes[2]) == (runs, True)


def test_the_engines_are_imported_only_for_a_query():
    code = (
        "import sys, bayesbrief.sources.query.snapshots; assert 'pandas' not in sys.modules; "
        "import bayesbrief.sources.query.execute; assert not {'duckdb', 'sqlalchemy'} & {*sys.modules}"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
