"""The command, the Python call and the installed package."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from datetime import date
from pathlib import Path

import arviz as az
import numpy as np
import pandas as pd
import pytest
from support import DATA, ROOT, counts, pdf_page_one

import bayesbrief
from bayesbrief.cli import main
from bayesbrief.workflow.plan import load_plan


@pytest.fixture
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_compare_prints_the_headline_and_the_pdf(empty_folder, capsys):
    arguments = [
        "compare",
        str(DATA / "exercise_counts.csv"),
        "--outcome",
        "successes",
        "--group",
        "group",
        "--trials",
        "trials",
    ]
    assert main([*arguments, "--baseline", "women", "--set", "prior: {beta: [1, 1]}", "--set", "name: mine"]) == 0
    headline, pdf = capsys.readouterr().out.splitlines()
    assert pdf == "reports/mine.pdf"
    assert headline.removeprefix("unsettled: ") in pdf_page_one(pdf)
    assert main([*arguments, "--baseline", "woman"]) == 1 and "Did you mean 'women'" in capsys.readouterr().err


def test_compare_keeps_different_comparisons_apart(empty_folder, capsys):
    counts((10, 100), (14, 100), (30, 100)).to_csv("d.csv", index=False)
    arguments = ["compare", "d.csv", "--outcome", "y", "--group", "group", "--trials", "n"]
    for other in "BC":
        assert main([*arguments, "--rope", "[-1 points, 2 points]", "--set", f"where: {{group: [A, {other}]}}"]) == 0
    found = [json.loads(path.read_text())["comparisons"][0] for path in Path("reports").glob("d-y-by-group-*.json")]
    assert {each["group"]: each["rope"] for each in found} == {"B": [-0.01, 0.02], "C": [-0.01, 0.02]}
    for setting in ("data: x", "group: x"):
        assert main([*arguments, "--set", setting]) == 1 and "already given" in capsys.readouterr().err


@pytest.mark.parametrize(("labels", "baseline"), [([0, 1], np.int64(1)), ([0.0, 1.0], 1.0), ([False, True], np.True_)])
def test_python_values_mean_what_they_do_in_the_data(labels, baseline):
    days = pd.date_range("2026-01-01", periods=6)
    columns = {"g": labels * 3, "y": range(10, 16), "n": 100, "ok": [True] * 5 + [False], "day": days}
    where = {"ok": True, "day": {"min": date(2026, 1, 4)}}
    result = bayesbrief.compare(columns, outcome="y", trials="n", group="g", baseline=baseline, where=where, by=None)
    assert [group["mean"] for group in result.results["groups"]] == pytest.approx([0.13, 0.14])


def test_init_then_check(empty_folder, capsys):
    assert main(["check"]) == 1 and "bayesbrief init" in capsys.readouterr().err
    assert main(["init", str(DATA / "darwin_maize.csv")]) == 0 and main(["check"]) == 0
    assert "darwin_maize: ok. 30 of 30 rows; continuous, groups (crossed 15, self 15)" in capsys.readouterr().out
    written = Path("config.yaml").read_text()
    assert main(["init"]) == 1 and Path("config.yaml").read_text() == written
    Path("config.yaml").write_text(written.replace("outcome: height", "outcome: hieght"))
    assert main(["check"]) == 1 and "Did you mean 'height'" in capsys.readouterr().out
    assert not Path("results").exists()


@pytest.mark.parametrize("path", ["~nobody_here/d.csv", "x" * 300 + "/d.csv"], ids=["no such user", "system error"])
def test_an_unreachable_path_fails_only_its_analysis(empty_folder, capsys, path):
    analyses = f"a: {{data: {path}}}, b: {{data: {DATA}/smart_drug.csv}}"
    Path("config.yaml").write_text(f"defaults: {{outcome: iq, group: group}}\nanalyses: {{{analyses}}}")
    assert main(["check"]) == 1
    failed, fine = capsys.readouterr().out.splitlines()
    assert failed.startswith(f"a: FAILED. `data` is '{path}'") and fine.startswith("b: ok")
    assert list(load_plan().report_files) == ["a", "b"]


@pytest.mark.parametrize(
    ("arguments", "code"), [(["--version"], 0), (["run", "--help"], 0), ([], 2), (["check", "--cores"], 2)]
)
def test_exit_codes(arguments, code):
    with pytest.raises(SystemExit) as stop:
        main(arguments)
    assert stop.value.code == code


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["--configfile", "nope.yaml"], "nope.yaml"), (["results"], "--directory results"), ([], "results/a is a file")],
)
def test_run_says_why_it_cannot_start(empty_folder, arguments, message):
    Path("config.yaml").write_text("analyses: {a: {}}")
    Path("results").mkdir()
    Path("results/a").touch()
    done = subprocess.run(["bayesbrief", "run", *arguments], capture_output=True, text=True)
    assert done.returncode == 1 and message in done.stderr


def test_a_data_frame_gives_the_same_as_its_file(tmp_path):
    keys = {"outcome": "value", "group": "group", "baseline": "evening"}
    result = bayesbrief.compare(pd.read_csv(DATA / "morning_evening.csv"), **keys)
    assert (
        result.results["comparisons"] == bayesbrief.compare(DATA / "morning_evening.csv", **keys).results["comparisons"]
    )
    summary = az.summary(result.draws, var_names="difference", kind="stats", round_to="none")
    assert summary["mean"].item() == pytest.approx(result.results["comparisons"][0]["estimate"], abs=0.01)
    assert result.headline in pdf_page_one(result.to_pdf(tmp_path / "brief.pdf"))
    assert result._repr_html_().startswith("<iframe") and result.models["probability"].sum() == pytest.approx(1)


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_an_installed_copy_runs_from_an_empty_folder(route, tmp_path):
    source, site, study = tmp_path / "source", tmp_path / "site", tmp_path / "study"
    hidden = shutil.ignore_patterns(".*", "__pycache__")
    outputs = {"results", "history", "reports"}
    shutil.copytree(ROOT, source, ignore=lambda at, names: hidden(at, names) | (outputs if Path(at) == ROOT else set()))

    def run(*command, expect=0, **options):
        done = subprocess.run(command, capture_output=True, text=True, **options)
        assert done.returncode == expect, done.stderr
        return done.stderr

    if route == "wheel":
        run("uv", "build", "--wheel", "--out-dir", tmp_path, source)
        (package,) = tmp_path.glob("*.whl")
        with zipfile.ZipFile(package) as wheel:
            assert sum(name.endswith("/page_one.html") for name in wheel.namelist()) == 1
    else:
        for step in (
            ["init"],
            ["add", "."],
            ["-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "-m", "all"],
        ):
            run("git", *step, cwd=source)
        package = f"git+{source.as_uri()}"
    # The dependencies come from this environment; only the package itself is under test.
    run("uv", "pip", "install", "--no-deps", "--python", sys.executable, "--target", site, package)
    shutil.rmtree(source)
    study.mkdir()
    shutil.copy(DATA / "exercise_counts.csv", study)
    (study / "config.yaml").write_text(
        "analyses: {a: {data: exercise_counts.csv, outcome: successes, trials: trials, group: group}}"
    )
    installed = {
        "cwd": study,
        "env": os.environ | {"PYTHONPATH": str(site), "PATH": f"{sysconfig.get_path('scripts')}:/usr/bin:/bin"},
    }
    output = run(site / "bin/bayesbrief", "run", **installed)
    assert str(site / "bayesbrief/shipped") in output and "unsettled" in output and "Finished job" not in output
    assert "The answer rests on" in pdf_page_one(study / "reports/a.pdf")
    assert "up to date" in run(site / "bin/bayesbrief", "run", **installed)
    if route == "wheel":
        refusal = run(site / "bin/bayesbrief", "run", "nope", expect=1, **installed)
        assert "No rule to produce nope" in refusal and "up to date" not in refusal


def test_a_row_of_totals_in_a_data_frame_is_not_taken_for_a_group():
    table = {"arm": ["A", "B", "All"], "bought": [104, 131, 235], "seen": [1012, 987, 1999]}
    with pytest.raises(bayesbrief.InputError, match="where"):
        bayesbrief.compare(table, outcome="bought", trials="seen", group="arm")
