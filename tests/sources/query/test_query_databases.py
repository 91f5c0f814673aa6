import json
import socket
import sqlite3
import time
from contextlib import closing
from datetime import date
from urllib.parse import quote

import pandas as pd
import pytest
from postgres import PASSWORD, running_postgres
from support import pdf_page_one, work_done

from bayesbrief import compare
from bayesbrief.cli import main
from bayesbrief.config.analysis import Analysis
from bayesbrief.config.project import check_project
from bayesbrief.config.read_options import ReadOptions
from bayesbrief.errors import InputError, forwardable, in_full
from bayesbrief.sources.query import database
from bayesbrief.sources.query.database import query_database
from bayesbrief.sources.query.snapshots import Snapshots
from bayesbrief.sources.reading import limits
from bayesbrief.workflow.plan import load_plan

ROLES = {"outcome": "bought", "group": "arm"}
SHOP = "sqlite:///shop.db"


@pytest.fixture(scope="module")
def postgres():
    with running_postgres() as server:
        yield server


@pytest.fixture(autouse=True)
def visits(tmp_path, monkeypatch, rng):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TEST_PASSWORD", PASSWORD)
    frame = pd.DataFrame({"arm": ["old", "new"] * 100, "bought": rng.binomial(1, [0.2, 0.5] * 100)})
    with closing(sqlite3.connect("shop.db")) as connection:
        frame.to_sql("visits", connection, index=False)
    return frame


def failure(url, sql, seconds=5):
    with pytest.raises(InputError) as caught:
        query_database(url, sql, seconds)
    return caught.value


def test_python_gives_one_answer_from_a_frame_a_query_on_it_and_a_database(visits):
    counts = "select arm, sum(bought) as bought, count(*) as n from {} where arm not like '%:x' group by arm"
    found = [
        compare(visits, **ROLES),
        compare(visits, query=counts.format("data"), trials="n", **ROLES),
        compare(database=SHOP, query=counts.format("visits"), trials="n", **ROLES),
    ]
    first, *others = (each.results["comparisons"][0] for each in found)
    for other in others:
        assert [other["estimate"], other["log_bf10"]] == pytest.approx([first["estimate"], first["log_bf10"]])


def test_the_commands_take_a_query(study, capsys, tmp_path):
    study.configure({"a": ROLES | {"database": SHOP, "query": "select * from visits"}})
    assert main(["check"]) == 0
    assert "a: ok. 200 of 200 rows" in capsys.readouterr().out
    assert not (tmp_path / "results").exists()
    source = ["--database", SHOP, "--query", "select * from visits"]
    assert main(["compare", *source, "--outcome", "bought", "--group", "arm"]) == 0
    (report,) = tmp_path.glob("reports/query-bought-by-arm-*.json")
    assert json.loads(report.read_bytes())["rows"]["used"] == 200


def test_sqlite_is_opened_read_only_and_never_created(tmp_path):
    for url in (SHOP, "sqlite:///file:shop.db?uri=true"):
        assert "readonly" in str(failure(url, "delete from visits returning arm"))
    assert "no such file" in str(failure("sqlite:///typo.db", "select 1"))
    assert not (tmp_path / "typo.db").exists()


def test_a_column_does_not_depend_on_which_rows_came_together(monkeypatch):
    monkeypatch.setattr(database, "ROWS_PER_BATCH", 2)
    rows = ["(1, 1, null)", "(2, 2, null)", "(2.5, 'NA', 3)", "(null, 0.5, 4)"]
    first, second = (query_database(SHOP, f"values {', '.join(each)}", 5) for each in (rows, rows[1:] + rows[:1]))
    assert first.sha256 == second.sha256
    assert list(first.rows.to_pydict().values()) == [[1, 2, 2.5, None], ["1", "2", "NA", "0.5"], [None, None, 3, 4]]


def test_an_endless_result_stops_at_the_limit_of_rows_or_time(monkeypatch):
    endless = "with recursive n(i) as (select 1 union all select i + 1 from n) select {} from n"
    assert "after 0.2 seconds" in str(failure(SHOP, endless.format("max(i)"), 0.2))
    monkeypatch.setattr(limits, "MOST_ROWS", 1000)
    assert "limit of 1,000 rows" in str(failure(SHOP, endless.format("i")))


def test_a_server_that_stays_silent_is_given_up_and_delays_do_not_add_up():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"postgresql://analyst@127.0.0.1:{silent.getsockname()[1]}/shop"
        analyses = [Analysis(database=url, query=f"select {n}", query_timeout=1, **ROLES) for n in range(6)]
        snapshots, started = Snapshots(analyses), time.monotonic()
        for analysis in analyses:
            with pytest.raises(InputError, match="did not answer within 1 seconds"):
                snapshots.of(analysis)
        assert time.monotonic() - started < 5


def test_a_job_on_a_cluster_reads_the_saved_result(tmp_path):
    analysis = Analysis(database=SHOP, query="select * from visits", **ROLES)
    planned, in_job = Snapshots([analysis]).of(analysis), Snapshots([analysis])
    (tmp_path / "shop.db").unlink()
    in_job.may_query = False
    assert in_job.of(analysis) == planned
    for snapshots in (Snapshots([analysis]), in_job):  # a failure reaches the job too, in place of yesterday's rows
        with pytest.raises(InputError, match="no such file"):
            snapshots.of(analysis)
    Snapshots([]).remove_unused()
    assert not planned[0][0].exists()


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"database": "postgresql://ann:hunter2@127.0.0.1:port/db"}, "is not a URL"),
        ({"database": "postgresql:/ann:hunter2"}, "is not a URL"),
        ({"database": "nosuch://ann:pa@hunter2@host/db"}, "is not a URL"),
        ({"database": "nosuch://ann:hunter2@host/db"}, "nosuch://, which SQLAlchemy does not know"),
        ({"database": "nosuch://ann:hunter2@${NOT_SET}/db"}, "${NOT_SET}, which is not set"),
        ({"database": ["hunter2"]}, "`database` is not valid"),
        ({"database": "nosuch://ann:hunter2@host/db", "query": None}, "`database` needs `query`"),
        ({"database": "nosuch://ann:hunter2@host/db", "data": "d.csv"}, "cannot be combined"),
        ({"data": "postgresql://ann:hunter2@host/db"}, "`data` is for files"),
        ({"data": "d.csv", "seed": "nosuch://ann:hunter2@host/db"}, "`seed`"),
    ],
)
def test_a_mistake_in_the_config_is_named_without_the_password(keys, cause):
    project = check_project({"analyses": {"a": ROLES | {"query": "select * from data"} | keys}})
    if not (message := in_full(project.errors.get("a", ""))):
        with pytest.raises(InputError) as caught:
            Snapshots(project.analyses.values()).of(project.analyses["a"])
        message = str(caught.value)
    assert cause in message
    assert "hunter2" not in message


def test_postgres_types_read_as_those_of_a_file(postgres):
    sql = """select 0.10::numeric as price, 9007199254740993::numeric as id, true as flag, interval '90 s' as wait,
        timestamptz '2026-03-01 23:30-02' as at, '00000000-0000-0000-0000-000000000001'::uuid as key,
        '{"a": 1}'::jsonb as extra, array[1] as tags, null as nothing, '5%' like '5%' as matched"""
    table = query_database(postgres.url, sql, 5).table(ReadOptions(), [])
    assert [table.numbers(name, "data")[0] for name in ("price", "wait")] == [0.1, 90]
    assert [table.labels(name, "data")[0][-16:] for name in ("id", "flag", "key")] == [
        "9007199254740993",
        "TRUE",
        "000-000000000001",
    ]
    assert str(table.dates("at", "data")[0]) == "2026-03-02T01:30:00"


def test_postgres_is_read_only_and_rolled_back(postgres):
    postgres.execute(
        "create table log (n int); create function note() returns int as 'insert into log values (1) returning n' "
        "language sql"
    )
    assert "read-only transaction" in str(failure(postgres.url, "select note()"))
    assert query_database(postgres.url, "select count(*) as n from log", 5).rows["n"].to_pylist() == [0]
    assert postgres.log()[-1].endswith("ROLLBACK")


def test_postgres_stops_working_on_a_query_that_is_given_up(postgres):
    assert "after 0.5 seconds" in str(failure(postgres.url, "select pg_sleep(60)", 0.5))
    assert postgres.execute("select count(*) from pg_stat_activity where wait_event = 'PgSleep'") == [(0,)]


def test_what_postgres_says_is_for_the_console_and_never_holds_the_password(postgres, monkeypatch):
    error = failure(postgres.url, f"select 'ann {PASSWORD}'::int")
    assert '"ann ***"' in str(error)
    assert "ann" not in forwardable(error.marked)
    monkeypatch.setenv("TEST_PASSWORD", "wrong")
    assert "password authentication failed" in str(failure(postgres.url, "select 1"))


def test_daily_runs_against_postgres(postgres, study, visits):
    values = ", ".join(f"('{arm}', {bought}, {index % 3 == 0})" for index, arm, bought in visits.itertuples())
    postgres.execute(f"create table visits as select * from (values {values}) as v(arm, bought, back)")
    spelt_out = postgres.url.replace("${TEST_PASSWORD}", quote(PASSWORD, safe=""))
    query = "select * from visits where arm <> 'ann@example.org' order by random()"
    study.save("d.csv", visits)
    study.configure(
        {
            "shop": {"query": query, "group": "arm", "outcomes": {"bought": {}, "back": {}}},
            "file": ROLES | {"data": "d.csv", "query": "select * from data"},
        },
        defaults={"database": spelt_out},
        notify="cat >> notified.txt",
    )
    outputs = [study.run()]
    assert work_done(outputs[-1])[0] == {"shop-bought", "shop-back", "file"}
    asked = [line for line in postgres.log() if "order by random" in line]
    assert sum("DECLARE" in line and "FETCH" not in line for line in asked) == 1
    outputs.append(study.run())
    assert work_done(outputs[-1]) == (set(), set())

    with postgres.stopped():
        outputs.append(study.run(expect=1))
    assert [study.results(name)["status"] for name in ("shop", "shop-bought", "file")] == ["failed", "failed", "ok"]
    assert study.results("shop-bought")["produced"] == date.today().isoformat()
    assert "The database could not be reached" in pdf_page_one(study.folder / "reports/shop-bought.pdf")

    before = load_plan().fit_key("shop-bought")
    postgres.execute("insert into visits values ('new', 1, true)")
    assert load_plan().fit_key("shop-bought") != before

    written = [path for path in study.folder.rglob("*") if path.is_file() and path.name != "config.yaml"]
    texts = [*outputs, *(path.read_text(errors="replace") for path in written)]
    assert [text[:80] for text in texts if "t0p@" in text or "t0p%40" in text] == []
    forwarded = [*study.folder.glob("reports/*.*"), study.folder / "notified.txt"]
    assert not any(word in path.read_bytes() for path in forwarded for word in (b"ann@example", b"127.0.0.1"))
