"""Real runs of Snakemake."""

import csv
import json
import os
import shutil

import arviz as az
import pytest
import yaml
from support import ROOT, TODAY, counts, pdf_page_one, work_done

RATES = {"outcome": "y", "trials": "n", "group": "group"}
NOTHING = set(), set()


@pytest.fixture
def two_analyses(study):
    study.save("a {b}.csv", counts((10, 100), (14, 100)))
    study.save("b.csv", counts((10, 100), (40, 100)))
    analyses = {"first try": RATES | {"data": "a {b}.csv"}, "b": RATES | {"data": "b.csv"}}
    study.configure(analyses)
    return analyses


def test_the_examples_run_end_to_end(study):
    shutil.copy(ROOT / "config.yaml", study.folder)
    shutil.copytree(ROOT / "data", study.folder / "data")
    study.run("--configfile", ROOT / "examples/designs.yaml")
    with (study.folder / "reports/summary.csv").open(encoding="utf-8-sig") as file:
        rows = {row["analysis"]: row for row in csv.DictReader(file)}
    assert set(yaml.safe_load((ROOT / "config.yaml").read_text())["analyses"]) < set(rows)
    verdicts = {
        "smart_drug": "leaning",
        "morning_evening": "different",
        "blood_pressure": "matters",
        "shop_second_half": "different",
    }
    assert {name: rows[name]["verdict"] for name in verdicts} == verdicts
    for name in rows:
        results, page = study.results(name), pdf_page_one(study.folder / f"reports/{name}.pdf")
        assert results["status"] == "ok" and not results["alarms"] and "The answer rests on" in page
        assert results["headline"].replace(" ", "") in page.replace(" ", "")
        assert f'href="{name}.html"' in (study.folder / "reports/index.html").read_text()
        assert (study.folder / f"reports/figures/{name}/difference.svg").exists()
    assert not [log for log in study.folder.glob("results/**/*.log") if log.read_text()]

    draws = az.from_netcdf(study.folder / "results/smart_drug/draws.nc")
    expected = study.results("smart_drug")["comparisons"][0]["hdi"]
    assert az.hdi(draws, prob=0.95)["difference"].to_numpy() == pytest.approx(expected, abs=0.1)
    assert work_done(study.run("--configfile", ROOT / "examples/designs.yaml")) == NOTHING


def test_exactly_what_changed_is_redone(study, two_analyses):
    assert work_done(study.run()) == ({"first try", "b"},) * 2
    for file in ("b.csv", "reports/b.pdf"):
        (study.folder / file).touch()
    shutil.rmtree(study.folder / ".snakemake")
    assert "Nothing to be done" in study.run()

    for events, verdict in ((11, "unsettled"), (40, "different")):  # the second is a return to earlier content
        study.save("b.csv", counts((10, 100), (events, 100)))
        os.utime(study.folder / "b.csv", (1e9, 1e9))
        assert work_done(study.run()) == ({"b"}, {"b"}) and study.results("b")["verdict"] == verdict

    two_analyses["b"] |= {"rope": "1 points", "question": "Better?"}
    study.configure(two_analyses | {"c": RATES | {"data": "b.csv"}})
    assert work_done(study.run()) == ({"c"}, {"b", "c"}) and study.results("b")["verdict"] == "matters"

    (study.folder / "results/first try/draws.nc").unlink()
    (study.folder / "reports/b.pdf").unlink()
    assert work_done(study.run()) == ({"first try"}, {"first try", "b"})

    (study.folder / "mine").mkdir()
    (study.folder / "mine/glossary.html").write_text("Our glossary")
    study.configure(two_analyses, report={"templates": "mine"})
    assert work_done(study.run()) == (set(), {"first try", "b"})
    assert not list(study.folder.glob("reports/c.*")) and len(study.history("c")) == 1
    assert "The settings that changed: question, rope." in pdf_page_one(study.folder / "reports/b.pdf")

    shutil.copy2(study.history("b")[0] / "report.pdf", study.folder / "reports/b.pdf")
    (study.folder / "reports/figures/first try/difference.svg").unlink()
    assert work_done(study.run()) == (set(), {"first try", "b"})
    study.run("--delete-all-output")
    assert [len(study.history(name)) for name in two_analyses] == [1, 4]
    assert "cannot be named as a target" in study.run("reports/b.pdf", expect=1)
    assert "digraph" in study.run("--dag")


def test_a_failure_stops_nothing_else_and_leaves_nothing_stale(study, two_analyses):
    notify = "cat >> events.txt; echo >> events.txt"
    study.configure(two_analyses, notify=notify)
    study.run()
    good = (study.folder / "reports/b.pdf").read_bytes()

    study.save("b.csv", counts((10, 100), ("lots", 100)))
    study.save("a {b}.csv", counts((10, 100), (60, 100)))
    study.configure(
        two_analyses | {"typo": RATES | {"data": "b.csv", "basline": "A"}, "gone": RATES | {"data": "no.csv"}},
        notify=notify,
    )
    for _ in range(2):
        output = study.run(expect=1)
        summary = output[output.rindex("Failed:") :]
        assert (
            "b: Column 'y', row 3: 'lots'" in summary
            and "typo: Unknown key `basline`" in summary
            and "'no.csv'" in summary
        )
        assert "Traceback" not in output and 'File "' not in output
    study.run("--report", "overview.html")
    assert "first try" in (study.folder / "overview.html").read_text()
    assert study.results("first try")["verdict"] == "different"
    failure = study.results("b")
    assert (failure["status"], failure["produced"]) == ("failed", TODAY)
    assert (study.folder / failure["last_good"]["pdf"]).read_bytes() == good
    assert failure["last_good"]["pdf"] in pdf_page_one(study.folder / "reports/b.pdf")
    assert "row 3" in (study.folder / "reports/index.html").read_text() and not list(
        study.folder.glob("reports/figures/b/*")
    )
    events = [json.loads(line) for line in (study.folder / "events.txt").read_text().splitlines()]
    assert [(each["name"], each["verdict"]) for each in events if each["event"] == "verdict_changed"] == [
        ("first try", "different")
    ]
    assert sum(each["event"] == "failed" for each in events) == 6

    (study.folder / "config.yaml").write_text("analyses: [")
    assert "config.yaml, line" in study.run(expect=1) and study.results("first try")["status"] == "failed"
    assert (study.folder / "events.txt").read_text().count("config.yaml, line") == 4

    study.save("b.csv", counts((10, 100), (40, 100)))
    study.configure(two_analyses)
    study.run()
    assert study.results("b")["verdict"] == "different" and len(study.history("b")) == 1


def test_a_new_version_of_the_code_reruns_what_it_affects(study, two_analyses, tmp_path_factory, monkeypatch):
    copy = tmp_path_factory.mktemp("copy")
    for folder in ("src", "templates", "scripts"):
        shutil.copytree(ROOT / folder, copy / folder)
    monkeypatch.setenv("PYTHONPATH", str(copy / "src"))
    study.run()
    for file, jobs in (
        ("templates/style.css", {"report"}),
        ("src/bayesbrief/report/words/findings.py", {"report"}),
        ("src/bayesbrief/families/binary/models.py", {"report", "fit"}),
    ):
        with (copy / file).open("a") as changed:
            changed.write("\n")
        planned = {line.split()[0] for line in study.run("--dry-run").splitlines() if line.endswith(" 2")}
        assert planned == jobs
