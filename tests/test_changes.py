from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support import prepared

from bayesbrief import InputError
from bayesbrief.config.project import ReportStyle
from bayesbrief.publish import history
from bayesbrief.publish.notify import ANNOUNCED, notify
from bayesbrief.records import plain
from bayesbrief.report.words.about_data import changes_sentences
from bayesbrief.report.words.voice import Voice
from bayesbrief.stages.carry_over import with_earlier_posterior
from bayesbrief.stages.changes import with_changes
from bayesbrief.stages.compare import compare
from bayesbrief.stages.fit import fit_analysis
from bayesbrief.stages.load import describe_data
from bayesbrief.workflow.fitting import fit_all
from bayesbrief.workflow.reporting import report


class Runs:
    """Successive runs of one analysis, without the workflow's files."""

    last = rows = None

    def __call__(self, frame, **keys):
        ready, analysis = prepared(frame, self.last and self.last["inferred"], **keys)
        data = describe_data(ready, ["d.csv"], str(pd.util.hash_pandas_object(frame).sum()), "2026-01-01")
        self.fit = fit_analysis(ready, analysis).record | {"data": data}
        results = compare("a", self.fit, analysis, date(2026, 1, 11))
        self.last = plain(with_changes(results, self.last, self.rows and ready.fingerprint.overlap(self.rows)))
        self.rows = ready.fingerprint
        return changes_sentences(Voice(self.last))

    @property
    def alarms(self):
        return [alarm["code"] for alarm in self.last["alarms"]]


def visitors(rng, first, last, groups="BC", lift=0):
    group = rng.choice(list(groups), last - first)
    return pd.DataFrame(
        {"id": range(first, last), "group": group, "y": 1 * (rng.random(last - first) < 0.3 + lift * (group == "C"))}
    )


def test_page_one_says_what_changed_and_whether_the_verdict_moved(rng):
    run, frame = Runs(), visitors(rng, 0, 60)
    assert run(frame) is None
    frame = pd.concat([frame, visitors(rng, 60, 1000, lift=0.3)], ignore_index=True)
    assert run(frame).endswith("940 rows were added. The verdict moved from “not settled” to “different”.")
    frame.loc[5, "y"] = 1 - frame.loc[5, "y"]
    assert "1 earlier row was edited or replaced and 2 earlier rows were removed. The verdict has not" in run(
        frame[:-2]
    )
    assert "the settings changed (rope)" in run(frame[:-2], rope="1 points")
    assert [point["n"] for point in run.last["trend"]] == [60, 1000, 998]
    assert "new dataset" in run(visitors(rng, 5000, 5900), rope="1 points") and len(run.last["trend"]) == 1


def test_measurements_replaced_without_identifiers_are_a_new_dataset(rng):
    run = Runs()
    for _ in range(2):
        sentence = run(pd.DataFrame({"group": ["A", "B"] * 30, "y": rng.normal(50, 9, 60).round(1)}))
    assert "new dataset" in sentence


def test_what_was_inferred_never_switches_silently(rng):
    run, frame = Runs(), visitors(rng, 0, 90)
    run(frame)
    more = pd.concat([frame, visitors(rng, 90, 130, "A")])
    run(more)
    assert run.last["inferred"]["baseline"] == "B" and not run.alarms
    with pytest.raises(InputError, match="was yes-or-no in the last run"):
        run(pd.concat([more, pd.DataFrame({"id": [999], "group": ["A"], "y": [2]})]))
    run(more[more.group != "B"])
    assert run.alarms == ["baseline_changed", "group_vanished"]
    run(more[more.group != "B"], question="Reworded?")
    assert run.alarms == ["baseline_changed", "group_vanished"]
    run(more[more.group != "B"], baseline="A")
    assert run.alarms == ["group_vanished"]
    run(more[more.group != "B"][1:], baseline="A")
    assert not run.alarms


def test_a_large_group_that_vanishes_from_tied_rows_raises_an_alarm(rng):
    run, frame = Runs(), visitors(rng, 0, 200, "ABCCCC").drop(columns="id")
    run(frame)
    assert "earlier rows were removed" in run(frame[frame.group != "C"])
    assert run.alarms == ["group_vanished"]


@pytest.mark.parametrize(
    ("keys", "baseline"),
    [({"outcome": "Y"}, "B"), ({"outcome": "z"}, "B"), ({"group": "GROUP"}, "B"), ({"group": "site"}, "A")],
)
def test_an_inferred_baseline_lasts_as_long_as_its_column(rng, keys, baseline):
    frame = visitors(rng, 0, 90, "ABC").assign(z=rng.normal(size=90), site=lambda frame: frame.group)
    earlier = prepared(frame[frame.group != "A"])[0].inferred
    assert prepared(frame, earlier, **keys)[0].inferred["baseline"] == baseline


def test_an_inferred_baseline_outlasts_a_further_group_column(rng):
    frame = pd.DataFrame(rng.normal(size=(20, 3)), columns=list("ABC"))
    earlier = prepared(frame, group_columns=["B", "C"])[0].inferred
    assert prepared(frame, earlier, group_columns=["A", "B", "C"])[0].inferred["baseline"] == "B"


def test_a_damaged_record_of_announcements_mends_itself_and_loses_no_change(rng, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run = Runs()
    for size in (10, 400):
        run(visitors(rng, 0, size, lift=0.3))
    ANNOUNCED.parent.mkdir()
    ANNOUNCED.write_text('{"a": ')
    for _ in range(2):
        notify("echo $BAYESBRIEF_EVENT >> heard", [run.last | {"headline": ""}])
    assert Path("heard").read_text() == "verdict_changed\n"


def test_a_change_of_rounding_is_announced(rng):
    run, frame = Runs(), pd.DataFrame({"group": ["A", "B"] * 30, "y": rng.normal(size=60).round()})
    run(frame)
    run(pd.concat([frame, frame.assign(y=rng.normal(size=60))]))
    assert run.alarms == ["rounding_changed"]


@pytest.mark.parametrize(("limit", "alarms"), [(10, []), (9, ["old_data"])])
def test_old_data_raise_an_alarm(rng, limit, alarms):
    run = Runs()
    run(visitors(rng, 0, 50), max_age_days=limit)
    assert run.alarms == alarms


def test_an_earlier_posterior_as_prior_matches_pooling_the_studies(rng):
    earlier, pooled = Runs(), Runs()
    old, new = visitors(rng, 0, 1000, lift=0.1), visitors(rng, 1000, 2000, lift=0.1)
    earlier(old)
    pooled(pd.concat([old, new]))
    for baseline, sign in (("B", 1), ("C", -1)):
        ready, analysis = prepared(new, prior={"from": "old"}, baseline=baseline)
        informed = with_earlier_posterior(analysis, ready, earlier.fit, earlier.rows, is_same_file=False)
        found = compare(
            "new", fit_analysis(ready, informed).record | {"data": earlier.fit["data"]}, analysis, date.today()
        )
        # On the log odds ratio, which is what carries over; each study keeps its own base rate.
        effect, expected = (each["comparisons"][0]["quantities"]["effect"]["hdi"] for each in (found, pooled.last))
        assert np.sort(sign * np.array(effect)) == pytest.approx(expected, abs=0.01)


def test_a_prior_that_moves_with_its_source_is_recorded_and_named(rng, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def fit(name, frame, earlier=None, **keys):
        ready, analysis = prepared(frame, **keys)
        fit_all(ready, describe_data(ready, [name], name, None), analysis, [], earlier, Path(f"{name}.json"))
        return analysis

    new = visitors(rng, 1000, 1060)
    for size in (40, 60):
        fit("old", visitors(rng, 0, size))
        analysis = fit("new", new, Path("old.json"), prior={"from": "old"})
        report("new", Path("new.json"), analysis, ReportStyle(), date.today(), Path("copy.pdf"))
    latest, _ = history.entries("new")
    assert "the prior taken from “old” changed. The verdict has not moved" in changes_sentences(Voice(latest.results))


@pytest.mark.parametrize("has_identifiers", [True, False])
def test_a_prior_from_shared_rows_is_refused(rng, has_identifiers):
    frame, earlier = visitors(rng, 0, 120), Runs()
    frame = frame if has_identifiers else frame.drop(columns="id").assign(y=rng.normal(size=120))
    earlier(frame[:70])
    ready, analysis = prepared(frame[50:], prior={"from": "old"})
    with pytest.raises(InputError, match="same rows"):
        with_earlier_posterior(analysis, ready, earlier.fit, earlier.rows, is_same_file=False)
