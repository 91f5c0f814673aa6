"""Killed, starved and overlapping runs, with real processes."""

import contextlib
import os
import resource
import shutil
import signal
import time
from pathlib import Path

import psutil
import pytest
from support import counts, pdf_pages, work_done

from bayesbrief.workflow.folder import forget_what_is_gone
from bayesbrief.workflow.plan import load_plan

RATES = {"outcome": "y", "trials": "n", "group": "group", "data": "d.csv"}


@pytest.fixture
def ready(study):
    study.configure({"a": RATES})
    study.save("d.csv", counts((10, 100), (40, 100)))
    return study


def assert_whole(study):
    """Whatever is published or in the history opens."""
    for pdf in (*study.folder.glob("reports/*.pdf"), *study.folder.glob("history/a/0*/report.pdf")):
        assert pdf_pages(pdf)
    assert study.results("a")["status"]


def wait_for(condition, process):
    while not (found := condition()):
        assert process.poll() is None
        time.sleep(0.002)
    return found


def test_the_run_after_kill_9_recovers(ready):
    ready.run()
    moments = {
        "fitting": lambda before: not list(ready.folder.glob("results/a/fit-*.json")),
        "publishing": lambda before: len(ready.history("a")) > before,
        "indexing": lambda before: (
            len(ready.history("a")) > before and list(ready.folder.glob("results/a/report-*.pdf"))
        ),
    }
    for events, has_come in enumerate(moments.values(), start=41):
        ready.save("d.csv", counts((10, 100), (events, 100)))
        before = len(ready.history("a"))
        with ready.start(start_new_session=True) as process:
            wait_for(lambda: has_come(before), process)  # noqa: B023
            workers = psutil.Process(process.pid).children()
            os.kill(process.pid, signal.SIGKILL) if events == 41 else os.killpg(process.pid, signal.SIGKILL)
            process.communicate(timeout=30)  # returns only when the workers have gone too
        assert workers
        assert_whole(ready)
        ready.run()
        assert ready.results("a")["groups"][1]["mean"] == events / 100 and len(ready.history("a")) == before + 1
        assert (
            f",{ready.results('a')['comparisons'][0]['estimate']},"
            in (ready.folder / "reports/summary.csv").read_text()
        )


def test_the_run_after_a_full_disk_recovers(ready):
    ready.run()
    ready.configure({"a": RATES | {"question": "Any better?"}})
    limit = 60_000  # too small for a page, large enough for Snakemake's own files
    output = ready.run(expect=1, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)))
    assert "File too large" in output
    assert_whole(ready)
    assert ready.results("a")["status"] == "failed" and not list(ready.folder.glob("reports/*.html"))
    ready.run()
    assert ready.results("a")["question"] == "Any better?" and len(ready.history("a")) == 2
    assert not list(ready.folder.rglob("*.partial"))


def test_overlapping_runs_take_turns(ready):
    with ready.start() as one, ready.start() as other:
        outputs = [process.communicate(timeout=300)[0] for process in (one, other)]
    assert (one.returncode, other.returncode) == (0, 0)
    assert sorted(len(work_done(output)[0]) for output in outputs) == [0, 1] and len(ready.history("a")) == 1


def test_a_worker_that_dies_fails_only_its_own_analysis(ready):
    ready.configure({"a": RATES, "b": RATES | {"baseline": "B"}, "c": RATES | {"seed": 2}})

    def fitter():
        for child in psutil.Process(process.pid).children():
            with contextlib.suppress(psutil.NoSuchProcess):  # some children last only a moment
                if any("/scipy/" in each.path for each in child.memory_maps()):  # not NumPy's libscipy_openblas
                    return child
        return None

    with ready.start() as process:
        wait_for(fitter, process).kill()
        output = process.communicate(timeout=300)[0]
    assert process.returncode == 1 and "process died" in output
    assert sorted(ready.results(name)["status"] for name in "abc") == ["failed", "ok", "ok"]


def test_notify_speaks_when_every_worker_is_killed(ready):
    ready.configure({"a": RATES}, notify="echo $BAYESBRIEF_NAME $BAYESBRIEF_EVENT >> heard")
    with ready.start() as process:
        while process.poll() is None:
            for child in psutil.Process(process.pid).children():
                with contextlib.suppress(psutil.NoSuchProcess):
                    if any("/numpy/" in each.path for each in child.memory_maps()):
                        child.kill()
            time.sleep(0.02)
    assert process.returncode == 1 and ready.results("a")["status"] == "failed"
    assert (ready.folder / "heard").read_text() == "a failed\nindex failed\n"


def test_a_refused_lock_is_one_sentence(ready):
    ready.configure({"a": RATES}, notify="echo $BAYESBRIEF_EVENT >> heard")
    (ready.folder / ".snakemake/bayesbrief.lock").mkdir(parents=True)
    output = ready.run(expect=1)
    assert "Cannot lock .snakemake/bayesbrief.lock" in output and "Traceback" not in output
    assert (ready.folder / "heard").read_text() == "failed\n"


def test_a_fit_is_redone_when_cut_short_or_when_the_choices_it_held_to_are_gone(ready):
    ready.save("d.csv", counts((10, 100), (40, 100), (20, 100))[1:])
    ready.run()
    ready.save("d.csv", counts((10, 100), (40, 100), (20, 100)))
    ready.run()
    assert ready.results("a")["inferred"]["baseline"] == "B"
    with contextlib.chdir(ready.folder):
        plan = load_plan()
        fit = Path(plan.fit_file("a"))
        for damaged in (fit, fit.with_suffix(".npz")):
            whole = {path: path.read_bytes() for path in (fit, damaged)}
            forget_what_is_gone(plan)
            assert fit.exists()
            damaged.write_bytes(whole[damaged][:100])
            forget_what_is_gone(plan)
            assert not fit.exists()
            for path, content in whole.items():
                path.write_bytes(content)
    shutil.rmtree(ready.folder / "history")
    assert work_done(ready.run()) == ({"a"}, {"a"}) and ready.results("a")["inferred"]["baseline"] == "A"
