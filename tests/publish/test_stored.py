"""What release 0.1 stored. It wrote release_0_1/ from 21 of 60 seeds sprouting in clay, and 41 of 60 in loam."""

import json
import shutil
from datetime import date
from pathlib import Path

import pytest

from bayesbrief.config.analysis import Analysis
from bayesbrief.publish import history
from bayesbrief.results.base import to_json
from bayesbrief.sources.locate import hash_files
from bayesbrief.stages.assemble import assemble
from bayesbrief.stages.fit import fit_analysis
from bayesbrief.workflow.fitting import load


@pytest.fixture
def entry(tmp_path, monkeypatch):
    shutil.copytree(Path(__file__).with_name("release_0_1"), tmp_path / "history/sprouts")
    monkeypatch.chdir(tmp_path)
    return history.entries("sprouts")[0]


def is_within(old, new):
    if isinstance(old, dict):
        return all(key in new and is_within(item, new[key]) for key, item in old.items())
    if isinstance(old, list):
        return len(old) == len(new) and all(map(is_within, old, new, strict=True))
    return old == new


def test_it_opens_whole(entry):
    stored = json.loads((entry.folder / "results.json").read_text())
    assert "layout" not in stored and is_within(stored, json.loads(to_json(entry.results)))


def test_its_trend_goes_on(entry):
    files = [Path("sprouts.csv")]
    files[0].write_text("soil,sprouted,sown\nclay,30,90\nloam,62,90\n")
    analysis = Analysis(data="sprouts.csv", outcome="sprouted", trials="sown", group="soil", better="higher")
    prepared, data = load("sprouts", analysis, files, hash_files(files))
    fit = fit_analysis(prepared, data, analysis).record
    results = assemble("sprouts", fit, prepared.fingerprint, analysis, True, date.today(), [entry])
    assert [point.n for point in results.trend] == [120, 180] and results.layout == entry.results.layout
    assert not results.changes.verdict_moved and not results.changes.settings and not results.alarms
