"""The analyst's files are never replaced or removed, and one that is in the way stops nothing else."""

import shutil
import subprocess

import pytest
from support import ROOT, counts, shared

from bayesbrief.cli import main
from bayesbrief.publish.authorship import is_ours

RATES = {"outcome": "y", "trials": "n", "group": "group", "data": "d.csv"}
THEIRS = (
    *("reports/pilot.json", "reports/pilot.pdf", "results/pilot/notes.txt", "history/pilot/notes.txt"),
    *("results/index-2026.xlsx", "results/good/fit-notes.json", "results/good/draws.nc", "results/blocked"),
    *("reports/figures/good/drawing.svg", "reports/figures/good/models.svg", "reports/summary.csv"),
    "reports/clash.pdf",
)


def test_a_clash_or_a_profile_of_the_study_stops_nothing_else(study):
    study.save("d.csv", counts((10, 100), (40, 100)))
    study.configure({"bad": RATES | {"outcome": "z"}, "blocked": RATES, "clash": RATES, "good": RATES})
    planted = dict.fromkeys(THEIRS, '{"name": "pilot"}') | {"profiles/default/config.yaml": "latency-wait: 4"}
    for name, text in planted.items():
        (study.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (study.folder / name).write_text(text)
    command = study.command("--snakefile", ROOT / "Snakefile")
    run = subprocess.run(command, cwd=study.folder, capture_output=True, text=True, check=False)

    assert run.returncode == 1 and "Withdrew" not in run.stderr
    assert {name: (study.folder / name).read_text() for name in planted} == planted
    for name in ("reports/clash.pdf", "reports/summary.csv", "results/blocked", "good/draws.nc", "good/models.svg"):
        assert name in run.stderr
    statuses = [study.results(name)["status"] for name in ("bad", "blocked", "clash", "good")]
    assert statuses == ["failed", "failed", "failed", "ok"] and not study.history("clash")
    assert "clash.pdf" in (study.folder / "reports/index.html").read_text()

    (study.folder / "reports/summary.csv").unlink()
    (study.folder / "reports/clash.pdf").unlink()
    shutil.copy(study.folder / "reports/figures/good/data.svg", study.folder / "reports/figures/good/kept.svg")
    study.configure({"clash": RATES})
    study.run()
    left = {path.name for path in study.folder.glob("reports/figures/good/*")}
    assert left == {"drawing.svg", "models.svg", "kept.svg"} and is_ours(study.folder / "results/clash/draws.nc")
    assert {path.stem for path in study.folder.glob("reports/*.*")} == {"clash", "index", "pilot", "summary"}


def test_compare_replaces_only_its_own_report(study, capsys):
    study.save("d.csv", counts((10, 100), (40, 100)))
    arguments = ["compare", str(study.folder / "d.csv"), "--outcome", "y", "--group", "group", "--trials", "n"]
    arguments += ["--set", "name: mine", "--out", str(study.folder)]
    assert main(arguments) == main(arguments) == 0
    annotated = (study.folder / "mine.pdf").read_bytes() + b"1 0 obj <</Subtype /Text>> endobj\n%%EOF\n"
    (study.folder / "mine.pdf").write_bytes(annotated)
    assert main(arguments) == 1 and "mine.pdf" in capsys.readouterr().err
    assert (study.folder / "mine.pdf").read_bytes() == annotated


def test_every_report_of_the_first_release_is_recognised():
    files = list(shared("release-0.1/reports").rglob("*.*"))
    assert files and all(map(is_ours, files))


@pytest.mark.parametrize(("page", "expected"), [("<p>B&#39;s rate is higher.</p>", True), ("<p>Minutes</p>", False)])
def test_an_unmarked_page_is_recognised_by_its_headline(tmp_path, page, expected):
    (tmp_path / "a.json").write_text('{\n "format_version": 1,\n "name": "a",\n "headline": "B\'s rate is higher."}')
    (tmp_path / "a.html").write_text(page)
    assert is_ours(tmp_path / "a.html") == expected
