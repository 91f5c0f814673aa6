"""Data that the default models or the stated priors would misread."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from support import alarms, analysed, counts, first, prepared, two_groups

from bayesbrief import InputError
from bayesbrief.families.uneven_counts import variance_ratios
from bayesbrief.report.words import answers
from bayesbrief.report.words.voice import Voice


def codes(entries):
    return [each["code"] for each in entries]


def test_a_few_rows_that_lie_close_together_do_not_make_a_claim():
    baseline = stats.norm.ppf((np.arange(40) + 0.5) / 40)
    few = np.array([0.6, 1.5, 2.0, 2.4, 3.4])
    results = analysed(two_groups(baseline, few)).results
    found = results["comparisons"][0]
    assert found["log_bf10"] > np.log(10) and (found["verdict"], found["is_fragile"]) == ("leaning", True)
    assert "too small to show" in answers.three_answers(Voice(results), found)[2].reason
    assert first(two_groups(baseline, few + 4))["verdict"] == "different"


@pytest.mark.parametrize(
    ("kind", "rates"), [("binary", [[0.05, 0.1], [0.9, 0.95]]), ("count", [[0.1, 0.15], [10, 15]])]
)
def test_an_adjusted_difference_is_that_of_all_rows(rng, kind, rates):
    segment, group = np.tile([0, 1], 2000), np.repeat([0, 1], 2000)
    rate = np.array(rates)[segment, group]
    y = rng.binomial(1, rate) if kind == "binary" else rng.poisson(rate)
    found = first(two_groups(*np.split(y, 2), segment=segment), kind=kind, covariates=["segment"])
    # The segments are balanced, so adjusting should leave the raw difference nearly as it is.
    assert found["estimate"] == pytest.approx(y[2000:].mean() - y[:2000].mean(), rel=0.05)


def test_merged_cases_give_the_average_over_every_row(rng):
    x = np.tile(rng.normal(0, 1.5, 1500), 2)
    y = rng.poisson(np.exp(x + np.repeat([0, 0.3], 1500)))
    found = first(two_groups(*np.split(y, 2), x=x), kind="count", covariates=["x"])
    assert found["estimate"] == pytest.approx(y[1500:].mean() - y[:1500].mean(), rel=0.02)


@pytest.mark.parametrize("shape", ["bots", "steady"])
def test_counts_that_fit_no_count_model_get_the_interval_of_their_averages(rng, shape):
    groups = np.append(rng.poisson(3, 497), [400, 500, 600]), rng.poisson(3, 500)
    if shape == "steady":
        groups = rng.binomial(10, 0.9, 500), rng.binomial(10, 0.88, 500)
    results = analysed(two_groups(*groups), kind="count").results
    welch = stats.ttest_ind(*groups[::-1], equal_var=False).confidence_interval()
    assert results["comparisons"][0]["hdi"] == pytest.approx(welch, abs=0.05 * np.ptp(welch))
    assert "uneven_counts" in codes(results["notes"]) and results["models"][0]["likelihood"] == "poisson"
    assert alarms(two_groups(*groups), kind="count", prior={"effect_scale": 2})["uneven_counts"].level == "withhold"


def test_negative_binomial_counts_have_the_variance_that_their_model_implies(rng):
    frame = two_groups(*rng.negative_binomial(2, [[0.2], [0.1]], (2, 20_000)), x=rng.normal(size=40_000))
    for keys in ({}, {"covariates": ["x"]}, {"target": 12}):
        assert variance_ratios(prepared(frame, kind="count", **keys)[0].sample) == pytest.approx(1, abs=0.12)


def test_ratings_heaped_at_the_top_are_judged_by_their_average():
    ratings = np.repeat([1, 2, 3, 4, 5], [100, 50, 50, 150, 650])
    found = first(pd.DataFrame({"y": ratings}), target=ratings.mean())
    assert (found["estimand"], found["verdict"]) == ("average", "unsettled")
    assert found["estimate"] == pytest.approx(0, abs=0.005)


def test_unchanged_subjects_do_not_collapse_an_adjusted_model(rng):
    before = rng.normal(50, 10, 200).round(2)
    after = before + (rng.random(200) < np.repeat([0.1, 0.4], 100)) * rng.uniform(1, 15, 200).round(2)
    assert not prepared(two_groups(*np.split(after, 2), before=before), before="before")[0].sample.heavy_tails
    noisy = after + rng.normal(size=200).round(2)
    assert prepared(two_groups(*np.split(noisy, 2), before=before), before="before")[0].sample.heavy_tails


def test_an_exact_line_is_refused(rng):
    x = rng.uniform(0, 10, 50)
    with pytest.raises(InputError, match="follows exactly"):
        analysed(pd.DataFrame({"x": x, "y": 2.5 * x + 1}), predictor="x")


def test_a_rise_and_fall_is_not_called_no_link(rng):
    x, noise = rng.uniform(-3, 3, 150), rng.normal(0, 0.5, 150)
    assert alarms(pd.DataFrame({"x": x, "y": x**2 + noise}), predictor="x")["curved_link"].level == "withhold"
    for steady in (np.exp(x), x, 0):
        assert set(alarms(pd.DataFrame({"x": x, "y": steady + noise}), predictor="x")) <= {"uneven_spread"}


@pytest.mark.parametrize("table", [((1, 20), (19, 20)), ((5, 100), (95, 100)), ((10, 10_000), (10, 20))])
def test_a_huge_gap_in_rates_lies_inside_its_own_interval(table):
    found = first(counts(*table), trials="n")
    assert found["hdi"][0] < table[1][0] / table[1][1] - table[0][0] / table[0][1] < found["hdi"][1]


def test_a_prior_that_the_data_rule_out_withholds_the_verdict():
    frame = two_groups(*stats.norm.ppf((np.arange(60) + 0.5) / 60, [[50], [42]], 10))
    clashing, agreeing = (analysed(frame, prior={"effect_centre": c, "effect_width": 1}).results for c in (5, -7))
    assert clashing["verdict"] == "withheld" and codes(clashing["alarms"]) == ["prior_conflict"]
    assert agreeing["verdict"] == "different" and codes(agreeing["notes"]) == ["informed_prior"]


def test_a_log_odds_coefficient_is_not_reported_as_a_rate():
    priors = {"Intercept": "Normal(0, 2)", "group": "Normal(0, 1)"}
    models = {"logit": {"formula": "y ~ group", "family": "bernoulli", "priors": priors}}
    with pytest.raises(InputError, match="logit scale"):
        analysed(counts((10, 100), (20, 100)), trials="n", models=models, difference="group")


def test_a_slope_is_quoted_for_a_step_that_suits_the_predictor(rng):
    income = rng.uniform(20_000, 100_000, 200)
    result = analysed(pd.DataFrame({"x": income, "y": 1e-4 * income + rng.normal(0, 0.5, 200)}), predictor="x")
    slope = result.results["comparisons"][0]["estimate"]
    quoted = re.search(r"step of 10,000 in .* about ([\d.]+) higher", result.headline)
    assert float(quoted[1]) == pytest.approx(10_000 * slope, abs=0.005) and slope == pytest.approx(1e-4, rel=0.1)


def test_one_letter_labels_are_drawn_whole():
    svg = analysed(counts((10, 100), (20, 100)), trials="n").brief.figures["data"].svg
    assert ">A<" in svg and ">B<" in svg and "…" not in svg


def test_a_rate_stays_a_rate_when_subjects_are_averaged(rng):
    frame = two_groups(*rng.binomial(1, [[0.1], [0.3]], (2, 1200)), user=np.arange(2400) // 4)
    result = analysed(frame, subject="user", rope="1 point")
    found = result.results["comparisons"][0]
    assert (found["verdict"], found["rope"]) == ("matters", [-0.01, 0.01]) and "percentage points" in result.headline
    assert found["estimate"] == pytest.approx(frame.y[1200:].mean() - frame.y[:1200].mean(), abs=0.005)
    assert ">50<" in result.brief.figures["data"].svg


def test_a_timeout_is_not_a_rounding_step(rng):
    latencies = np.where(rng.random((2, 500)) < 0.05, 10_000, rng.lognormal(5, 0.4, (2, 500)).round())
    assert prepared(two_groups(*latencies))[0].sample.step is None


def test_mostly_zero_amounts_are_not_taken_for_copies(rng):
    for _ in range(5):
        amounts = (rng.random((2, 5000)) < 0.1) * rng.lognormal(3, 0.6, (2, 5000)).round(2)
        assert "duplicated_rows" not in alarms(two_groups(*amounts))


def test_a_middle_that_chance_puts_in_either_cluster_is_not_typical(rng):
    groups = [np.repeat([10, 100], sizes) + rng.normal(0, 2, 40) for sizes in ([26, 14], [14, 26])]
    found = first(two_groups(*groups))
    assert found["verdict"] == "withheld" and "separate clusters, and chance" in found["headline"]


def test_a_few_wild_values_are_named_and_left_out(rng):
    ordinary = rng.normal(50, 10, (2, 40))
    ready = prepared(two_groups(ordinary[0], np.append(ordinary[1], [1.7e12, 1.8e12])))[0]
    assert np.array_equal(ready.sample.y, ordinary.ravel())
    assert sorted(alarm.message[:6] for alarm in ready.alarms) == ["Row 81", "Row 82"]
    assert len(prepared(two_groups(ordinary[0], np.append(ordinary[1], [5e4, 6e4])))[0].sample.y) == 82
