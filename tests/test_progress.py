import io
import queue
import sys
import threading

import pytest

from bayesbrief import progress


class Terminal(io.StringIO):
    def __init__(self):
        self.lines = queue.Queue()

    def isatty(self):
        return True

    def write(self, text):
        self.lines.put(text)

    def wait_for(self, start):
        while not self.lines.get(timeout=60).startswith(start):
            pass


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    monkeypatch.setattr(progress, "SECONDS_BETWEEN", 0.001)


def test_a_long_fit_says_where_it_is(impatient, monkeypatch):
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    with progress.shown("trial"):
        for number in progress.counted([1, 2], "model"):
            with progress.stage("compiling") as tell:
                tell("NUTS 5% done")
                terminal.wait_for(f"trial: model {number} of 2, NUTS 5% done (")
        terminal.wait_for("trial: working (")


def test_a_quick_fit_says_nothing(monkeypatch):
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    before = set(threading.enumerate())
    with progress.shown("trial"):
        (teller,) = set(threading.enumerate()) - before
    teller.join()
    assert terminal.lines.empty()


def test_a_log_gets_nothing(impatient, capsys):
    before = set(threading.enumerate())
    with progress.shown("trial"):
        assert set(threading.enumerate()) <= before
    assert not capsys.readouterr().err
