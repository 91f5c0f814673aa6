from contextlib import nullcontext
from dataclasses import replace
from datetime import date
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from support import counts, few_draws, prepared

from bayesbrief import InputError
from bayesbrief.config.project import ReportStyle
from bayesbrief.publish import history
from bayesbrief.publish.notify import ANNOUNCED, notify
from bayesbrief.publish.private_settings import forwardable_settings
from bayesbrief.publish.reports import read_published
from bayesbrief.report.words.about_data import changes_sentences
from bayesbrief.report.words.voice import Voice
from bayesbrief.report.words.wording import worded
from bayesbrief.stages.carry_over import with_earlier_posterior
from bayesbrief.stages.changes import as_first_run, changed_settings, with_changes
from bayesbrief.stages.compare import compare
from bayesbrief.stages.fit import fit_analysis
from bayesbrief.stages.load import describe_data
from bayesbrief.stages.vanished_rows import is_cut
from bayesbrief.workflow import reporting
from bayesbrief.workflow.fitting import fit_all
from bayesbrief.workflow.reporting import report


class Runs:
    """Successive runs of one analysis, without the workflow's files."""

    last = rows = None

    def __init__(self, effort=few_draws):
        self.effort = effort

    def __call__(self, frame, **keys):
        ready, analysis = prepared(frame, self.last and self.last.inferred, **keys)
        data = describe_data(ready, ["d.csv"], str(pd.util.hash_pandas_object(frame).sum()), "2026-01-01")
        with self.effort():
            self.fit = fit_analysis(ready, data, analysis).record
        results = compare("a", self.fit, analysis, date(2026, 1, 11))
        if self.last:
            self.last = worded(with_changes(results, self.last, ready.fingerprint.overlap(self.rows)))
        else:
            self.last = worded(as_first_run(results))
        self.rows = ready.fingerprint
        return changes_sentences(Voice(self.last))

    @property
    def alarms(self):
        return [alarm.code for alarm in self.last.alarms]


def visitors(rng, first, last, groups="BC", lift=0):
    group = rng.choice(list(groups), last - first)
    return pd.DataFrame(
        {"id": range(first, last), "group": group, "y": 1 * (rng.random(last - first) < 0.3 + lift * (group == "C"))}
    )


def test_page_one_says_what_changed_and_whether_the_verdict_moved(rng):
    run, frame = Runs(), visitors(rng, 0, 60)
    assert run(frame) is None
    frame = pd.concat([frame, visitors(rng, 60, 1000, lift=0.3)], ignore_index=True)
    assert run(frame).endswith("940 observations were added. The verdict moved from “not settled” to “different”.")
    frame.loc[5, "y"] = 1 - frame.loc[5, "y"]
    assert (
        "1 earlier observation was edited or replaced and 2 earlier observations were removed. The verdict has not"
        in run(frame[:-2])
    )
    assert "the analyst changed the settings" in run(frame[:-2], rope="1 points")
    assert [point.n for point in run.last.trend] == [60, 1000, 998]
    assert "new dataset" in run(visitors(rng, 5000, 5900), rope="1 points") and len(run.last.trend) == 1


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
    assert run.last.inferred.baseline == "B" and not run.alarms
    with pytest.raises(InputError, match="was yes-or-no in the last run"):
        run(pd.concat([more, pd.DataFrame({"id": [999], "group": ["A"], "y": [2]})]))
    run(more[more.group != "B"])
    assert run.alarms == ["baseline_changed", "group_vanished"]
    run(more[more.group != "B"], question="Reworded?")
    assert run.alarms == ["baseline_changed", "group_vanished"]
    run(more[more.group != "B"], ignore="group_vanished")
    assert run.alarms == ["baseline_changed"] and run.last.ignored[0].code == "group_vanished"
    run(more[more.group != "B"], baseline="A")
    assert run.alarms == ["group_vanished"]
    run(more[more.group != "B"][1:], baseline="A")
    assert not run.alarms


def test_a_large_group_that_vanishes_from_tied_rows_raises_an_alarm(rng):
    run, frame = Runs(), visitors(rng, 0, 200, "ABCCCC").drop(columns="id")
    run(frame)
    assert "earlier observations were removed" in run(frame[frame.group != "C"])
    assert run.alarms == ["group_vanished"]


@pytest.mark.parametrize(
    ("keys", "baseline"),
    [({"outcome": "Y"}, "B"), ({"outcome": "z"}, "B"), ({"group": "GROUP"}, "B"), ({"group": "site"}, "A")],
)
def test_an_inferred_baseline_lasts_as_long_as_its_column(rng, keys, baseline):
    frame = visitors(rng, 0, 90, "ABC").assign(z=rng.normal(size=90), site=lambda frame: frame.group)
    earlier = prepared(frame[frame.group != "A"])[0].inferred
    assert prepared(frame, earlier, **keys)[0].inferred.baseline == baseline


def test_an_inferred_baseline_outlasts_a_further_group_column(rng):
    frame = pd.DataFrame(rng.normal(size=(20, 3)), columns=list("ABC"))
    earlier = prepared(frame, group_columns=["B", "C"])[0].inferred
    assert prepared(frame, earlier, group_columns=["A", "B", "C"])[0].inferred.baseline == "B"


def test_a_damaged_record_of_announcements_mends_itself_and_loses_no_change(rng, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run = Runs()
    for size in (10, 400):
        run(visitors(rng, 0, size, lift=0.3))
    ANNOUNCED.parent.mkdir()
    ANNOUNCED.write_text('{"a": ')
    for _ in range(2):
        notify("echo $BAYESBRIEF_EVENT >> heard", [run.last])
    assert Path("heard").read_text() == "verdict_changed\n"


def test_a_change_of_rounding_is_announced(rng):
    run, frame = Runs(), pd.DataFrame({"group": ["A", "B"] * 30, "y": rng.normal(size=60).round()})
    run(frame)
    run(pd.concat([frame, frame.assign(y=rng.normal(size=60))]))
    assert run.alarms == ["rounding_changed"]


@pytest.mark.parametrize(
    ("first", "then"),
    [
        ({}, {"kind": "positive"}),
        ({}, {"status": "ended", "event": "1"}),
        ({"focus": "p75"}, {"focus": "p90"}),
        ({"status": "ended", "event": "1", "horizon": 20}, {"status": "ended", "event": "1", "horizon": 30}),
        ({"outcome": "score"}, {"outcome": "score", "levels": [1, 2, 3, 4]}),
        ({"outcome": "score", "kind": "ordinal"}, {"outcome": "score", "kind": "ordinal", "at_least": 2}),
    ],
)
def test_another_measure_asked_for_raises_no_alarm_and_starts_a_new_trend(rng, first, then):
    frame = visitors(rng, 0, 400).assign(
        y=rng.gamma(9, 3, 400).round(), ended=rng.random(400) < 0.8, score=rng.integers(1, 5, 400)
    )
    run = Runs()
    run(frame[:300].astype({"ended": int}), **first)
    run(frame.astype({"ended": int}), **then)
    assert not run.alarms and [point.n for point in run.last.trend] == [400]


@pytest.mark.parametrize(("limit", "alarms"), [(10, []), (9, ["old_data"])])
def test_old_data_raise_an_alarm(rng, limit, alarms):
    run = Runs()
    run(visitors(rng, 0, 50), max_age_days=limit)
    assert run.alarms == alarms


def test_an_earlier_posterior_as_prior_matches_pooling_the_studies(rng):
    earlier, pooled = Runs(effort=nullcontext), Runs(effort=nullcontext)
    old, new = visitors(rng, 0, 1000, lift=0.1), visitors(rng, 1000, 2000, lift=0.1)
    earlier(old)
    pooled(pd.concat([old, new]))
    for baseline, sign in (("B", 1), ("C", -1)):
        ready, analysis = prepared(new, prior={"from": "old"}, baseline=baseline)
        informed, data = with_earlier_posterior(ready, describe_data(ready, [], "", None), earlier.fit, earlier.rows)
        found = compare("new", fit_analysis(informed, data, analysis).record, analysis, date.today())
        # On the log odds ratio, which is what carries over; each study keeps its own base rate.
        effect, expected = (each.comparisons[0].quantities["effect"].hdi for each in (found, pooled.last))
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
    ready, _ = prepared(frame[50:], prior={"from": "old"})
    with pytest.raises(InputError, match="same rows"):
        with_earlier_posterior(ready, describe_data(ready, [], "", None), earlier.fit, earlier.rows)


@pytest.fixture
def publish(tmp_path, monkeypatch):
    """The fit and report jobs with a real history, but no pages."""
    monkeypatch.chdir(tmp_path)
    blank = SimpleNamespace(
        document=SimpleNamespace(pdf=b"", html_in_folder=lambda *_, **__: "", lacks_glyphs=False), figures={}
    )
    monkeypatch.setattr(reporting, "render_brief", lambda *_: blank)

    def run(frame, **keys):
        ready, analysis = prepared(frame, history.last_choices("a"), **keys)
        data = describe_data(ready, ["d.csv"], str(pd.util.hash_pandas_object(frame).sum()), "2026-01-01")
        fit_all(ready, data, analysis, [], None, Path("fit.json"))
        report("a", Path("fit.json"), analysis, ReportStyle(), date(2026, 1, 11), Path("copy.pdf"))
        return read_published("a")

    return run


def test_a_cut_export_is_withheld_until_its_rows_return_or_are_accepted(rng, publish):
    frame = visitors(rng, 0, 1000, lift=0.2).drop(columns="id")
    publish(frame)
    for size, keys in ((100, {}), (100, {"question": "Reworded?"}), (110, {"accept_rows": 100})):
        results = publish(frame[:size], **keys)
        assert results.verdict == "withheld" and not results.changes.is_new_dataset
        assert f"{1000 - size} of the 1,000 rows" in results.headline
    results = publish(frame[:990])
    assert results.verdict == "different" and [point.n for point in results.trend] == [1000, 990]
    assert not publish(frame[:500], accept_rows=500).alarms
    assert publish(frame[:300], ignore="rows_vanished").ignored[0].code == "rows_vanished"


def test_a_cut_is_noticed_although_each_export_stamps_its_date_on_every_row(rng, publish):
    frame = visitors(rng, 0, 1000, lift=0.2)
    publish(frame.assign(exported="2026-01-05"))
    assert [alarm.code for alarm in publish(frame[:100].assign(exported="2026-01-06")).alarms] == ["rows_vanished"]


def test_a_filter_explains_lost_rows_and_a_damaged_record_of_them_is_named(rng, publish):
    frame = visitors(rng, 0, 400)
    publish(frame)
    assert not publish(frame[:300], where={"id": {"max": 99}}).alarms
    rows = history.entries("a")[0].rows
    rows.write_bytes(rows.read_bytes()[:200])
    with pytest.raises(InputError, match=r"0002_2026-01-11/rows\.npz is damaged"):
        publish(frame)


@pytest.mark.parametrize("has_identifiers", [True, False])
@pytest.mark.parametrize("outcome", ["yes_or_no", "measured"])
def test_a_cut_is_told_from_a_rolling_window_and_a_new_dataset(rng, has_identifiers, outcome):
    frame = visitors(rng, 0, 4000)
    frame = frame.assign(y=rng.normal(size=4000)) if outcome == "measured" else frame
    frame = frame if has_identifiers else frame.drop(columns="id")
    before = prepared(frame[:2000])[0].fingerprint
    # Without identifiers, fewer 0/1 rows look the same whether they are old or new.
    is_smaller_set_cut = outcome == "yes_or_no" and not has_identifiers
    expected = {(0, 40): True, (0, 1500): True, (0, 1700): False, (900, 2900): False, (2000, 4000): False}
    for (first, last), verdict in (expected | {(2000, 2300): is_smaller_set_cut}).items():
        assert is_cut(prepared(frame[first:last])[0].fingerprint.overlap(before)) == verdict


def test_a_table_of_counts_that_shrinks_is_cut(publish):
    publish(counts((100, 1000), (150, 1000)), trials="n")
    results = publish(counts((10, 100), (15, 100)), trials="n", accept_rows=2)
    assert results.verdict == "withheld" and "`accept_rows: 200`" in results.headline


def test_rows_are_recognised_when_their_identifiers_change(rng):
    frame = visitors(rng, 0, 100).assign(y=rng.normal(size=100))
    before = prepared(frame[:80])[0].fingerprint
    renumbered = prepared(frame.assign(id=frame.id + 5000))[0].fingerprint
    for now in (renumbered, replace(renumbered, identifiers=("other",))):
        assert (now.overlap(before).kept, now.overlap(before).added) == (80, 20)


@pytest.mark.parametrize("show_values", [True, False])
def test_settings_stored_in_full_match_their_forwardable_form(show_values):
    where = {"name": {"not": ["Ann", "Bo"]}, "id": {"min": "7"}, "y": {"not": ["99"], "max": "50"}, "group": ["A"]}
    stated = {"data": "/srv/study/d.csv", "outcome": "y", "group": "group", "where": where}
    shown = forwardable_settings(stated, show_values)
    assert shown["data"] == "d.csv" and shown["where"]["name"]["not"]["count"] == 2
    assert shown["where"]["id"]["min"]["count"] == 1 and shown["where"]["group"] == ["A"]
    assert not changed_settings(shown, stated)
    assert changed_settings(shown, stated | {"where": where | {"name": {"not": ["Ann", "Cy"]}}}) == ["where"]


def test_old_data_are_announced_once_each_time_they_grow_old(rng, publish):
    frame = visitors(rng, 0, 50)
    fresh, old = (publish(frame, max_age_days=limit) for limit in (10, 9))
    for results in (fresh, old, old, fresh, old):
        notify("echo $BAYESBRIEF_EVENT >> heard", [results])
    assert Path("heard").read_text() == "old_data\n" * 2
