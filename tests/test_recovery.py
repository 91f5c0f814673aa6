"""Killed, starved and overlapping runs, with real processes."""

import contextlib
import os
import resource
import signal
import time

import psutil
import pytest
from support import counts, pdf_pages, work_done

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
