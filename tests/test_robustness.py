import numpy as np
import pandas as pd
import pytest
from scipy import stats
from support import SMART_DRUG, analysed, counts, difference, fitted, prepared, two_groups

from bayesbrief.evidence.comparison import Comparison
from bayesbrief.inference.engine import Engine
from bayesbrief.inference.posterior import Posterior
from bayesbrief.report.words.explanations import fit_sentence
from bayesbrief.report.words.voice import Voice
from bayesbrief.robustness.assumptions import widened
from bayesbrief.robustness.influence import without_influential
from bayesbrief.robustness.outlook import across_ropes, forecast
from bayesbrief.verdict import SETTLED, Judge


@pytest.fixture
def leaning(rng):
    noise = stats.zscore(rng.normal(size=(2, 40)), axis=1)
    return two_groups(noise[0], noise[1] + 0.5)


@pytest.mark.parametrize("factor", [0.25, 4])
def test_reweighting_to_another_prior_equals_a_refit(leaning, factor):
    for frame, keys, default in ((leaning, {}, 2**-0.5), (counts((4, 40), (15, 40)), {"trials": "n"}, 1)):
        found = widened(fitted(frame, **keys), factor, Engine()).evidence()["log_bf10"]
        assert found == pytest.approx(
            fitted(frame, **keys, prior={"effect_scale": factor * default}).evidence()["log_bf10"], abs=0.02
        )


def test_leaving_out_the_named_rows_equals_a_refit():
    frame = pd.read_csv(SMART_DRUG["data"])
    comparison = fitted(frame, outcome="iq", focus="average")
    one, three = without_influential(comparison, str, Engine())
    assert frame.iq[int(one["rows"][0])] == 124
    refit = fitted(frame.drop(index=list(map(int, three["rows"]))), outcome="iq", focus="average")
    assert three["evidence"]["log_bf10"] == pytest.approx(refit.evidence()["log_bf10"], abs=0.05)
    assert Posterior.from_record(three["evidence"]["posterior"]).median == pytest.approx(
        difference(refit).median, abs=0.05
    )


def test_rope_tipping_points_are_where_the_verdict_turns(leaning):
    evidence = fitted(leaning.assign(y=leaning.y + (leaning.group == "B"))).evidence()
    tips = across_ropes(evidence, Judge(), (-0.1, 0.1))
    widths = np.outer([tips["matters_below"], tips["negligible_above"]], [0.99, 1.01]).ravel()
    assert [Judge(rope=(-w, w))(evidence)["verdict"] for w in widths] == [
        "matters",
        "different",
        "different",
        "negligible",
    ]


@pytest.mark.parametrize("rope", [None, (-0.3, 0.3)])
def test_forecast_agrees_with_real_refits(leaning, rng, rope):
    comparison, judge, settled = fitted(leaning), Judge(rope=rope), []
    outlook = forecast(comparison.evidence(), judge, len(leaning))
    assert outlook["is_enough"]
    for probability in (np.arange(80) + 0.5) / 80:
        half = difference(comparison).quantile(probability) / 2
        more = two_groups(*rng.normal([[0.25 - half], [0.25 + half]], 1, (2, outlook["more"] // 2)))
        ready, analysis = prepared(pd.concat([leaning, more]))
        settled.append(judge(Comparison.fit(ready.sample, analysis, Engine().quick).evidence())["verdict"] in SETTLED)
    assert np.mean(settled) == pytest.approx(outlook["chance"], abs=0.1)


def test_looks_follow_time_and_not_the_order_of_rows(leaning, rng):
    frame = leaning.assign(date=(np.datetime64("2026-05-01") + np.tile(np.arange(40), 2)).astype(str))
    assert analysed(frame).results["looks"] == []
    results = analysed(frame.sample(frac=1, random_state=1), order_by="date").results
    assert [look["n"] for look in results["looks"]] == list(range(10, 81, 10))
    halfway = fitted(frame[frame.date <= results["looks"][3]["until"]]).evidence()["log_bf10"]
    assert results["looks"][3]["log_bf10"] == pytest.approx(halfway, abs=0.05)
    assert (
        results["looks"][-1]["hdi"] == results["comparisons"][0]["hdi"] and results["data"]["runs_to"] == "2026-06-09"
    )


def test_predictive_check_tells_a_good_fit_from_a_bad_one(rng):
    good, skewed = (analysed(two_groups(*draw(size=(2, 300)))).results for draw in (rng.normal, rng.lognormal))
    assert good["checks"]["predictive"][0]["posterior"] == pytest.approx(
        stats.norm.ppf([0.05, 0.25, 0.5, 0.75, 0.95]), abs=0.25
    )
    assert "look like" in fit_sentence(Voice(good)) and "does not reproduce" in fit_sentence(Voice(skewed))
