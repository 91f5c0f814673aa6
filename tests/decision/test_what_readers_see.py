"""Advice, totals and reasons that must agree between the page, the JSON and the decision across outcomes."""

import re

import numpy as np
import pandas as pd
import pytest
from support import advice, analysed, codes, two_groups

from bayesbrief import InputError, compare
from bayesbrief.report.kinds import voice_of
from bayesbrief.report.words import answers, experiment, segments
from bayesbrief.report.words.wording import NO_LABEL


def test_no_total_is_stored_or_told_where_the_effect_varies_between_clusters(rng):
    store, arm = np.repeat(np.arange(12), 40), np.tile([0, 1], 240)
    y = arm * np.linspace(-1, 5, 12)[store] + rng.normal(size=480)
    frame = pd.DataFrame({"store": store, "group": np.array(["A", "B"])[arm], "y": y})
    results = analysed(frame, cluster="store", impact={"times": 1000}).typed
    (comparison,) = results.comparisons
    assert comparison.impact is None
    assert any("No total is given" in each for each in answers.further_findings(voice_of(results), comparison))


def test_a_percentile_of_too_few_clusters_names_them_and_raises_nothing_else(rng):
    school = np.repeat(np.arange(18), 100)
    y = rng.normal(size=18)[school] + rng.normal(0, 0.3, 1800)
    frame = pd.DataFrame({"school": school, "group": np.array(list("ABC"))[school % 3], "y": y})
    result = analysed(frame, cluster="school", focus="p95")
    assert result.verdict == "withheld" and "collect more schools" in result.headline
    assert advice(result.headline) and not codes(result.results["alarms"])


def test_crossing_curves_ask_for_a_choice_and_not_for_more_data():
    evenly = -np.log((np.arange(300) + 0.5) / 300)
    frame = two_groups(10 * evenly, 8.9 * evenly**0.4)
    outcomes = {"y": {"kind": "time", "horizon": 15, "better": "higher"}}
    decision = compare(frame, group="group", independent_rows=True, outcomes=outcomes)
    results = decision.outcomes["y"].typed
    assert codes(decision.outcomes["y"].results["alarms"]) == ["crossing_curves"] and decision.action == "wait"
    assert decision.typed.outcomes[0].label == "y (average up to 15)"
    assert results.forecast is None and decision.typed.leading.rows[0].forecast is None

    alone = answers.what_follows(voice_of(results.changed(part_of=None)), results.comparisons[0])
    told = experiment.told_of(decision.typed, decision.typed.leading, {results.name: results})
    for text in (alone, " ".join(experiment.what_follows(decision.typed, told))):
        assert "the short run or the long run" in text and "Collect more" not in text


def test_harm_in_rows_without_a_label_is_named_in_any_arm():
    events = {"north": (100, 160, 130), "south": (100, 160, 130), None: (100, 160, 40)}
    rows = [(arm, region, count, 400) for region, own in events.items() for arm, count in zip("ABC", own, strict=True)]
    frame = pd.DataFrame(rows, columns=["group", "region", "y", "n"])
    results = analysed(frame, trials="n", by="region", better="higher", independent_rows=True).typed
    assert [each.label for each in results.other_harms["C"]] == [NO_LABEL]
    assert NO_LABEL in segments.harm_sentence(voice_of(results), results.comparisons[1])


def test_a_frame_is_said_to_lack_the_column_of_an_outcome():
    with pytest.raises(InputError, match="has no column 'nope'"):
        compare(two_groups([1, 2, 3], [2, 3, 5]), group="group", outcomes=["y", "nope"])


def test_better_is_on_the_same_side_in_every_row_of_a_decision():
    frame = pd.DataFrame({"group": ["A", "B"], "sales": [100, 160], "faults": [160, 100], "n": 400})
    outcomes = {"sales": {"better": "higher"}, "faults": {"better": "lower"}}
    page = compare(frame, group="group", trials="n", outcomes=outcomes).document.html
    plots = re.findall(r'<svg role="img" aria-label="Likely range.*?</svg>', page, re.S)
    assert len(plots) == 2
    for plot in plots:
        centre = float(re.search(r'cx="([\d.]+)"', plot)[1])
        drawn_at = 100 - centre if "matrix(-1 0 0 1 100 0)" in plot else centre
        assert drawn_at > 50 and "better →" in plot


def test_a_row_of_a_decision_says_which_percentile_or_share_it_gives(rng):
    frame = two_groups(*rng.normal(size=(2, 60)), rating=rng.integers(1, 4, 120))
    outcomes = {"y": {"focus": "p75"}, "rating": {"kind": "ordinal", "at_least": 2}}
    decision = compare(frame, group="group", outcomes=outcomes).typed
    assert [each.label for each in decision.outcomes] == ["y (75th percentile)", "rating (share at “2” or above)"]
