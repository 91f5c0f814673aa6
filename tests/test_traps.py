"""Inputs on which the textbook recipe misleads, with only the outcome and group named."""

import independent
import numpy as np
import pandas as pd
import pytest
from support import analysed, counts, first, fitted, prepared, shared, two_groups

from bayesbrief import InputError
from bayesbrief.models.ensemble import has_difference
from bayesbrief.records import to_json
from bayesbrief.report.words import answers
from bayesbrief.report.words.explanations import disagreement
from bayesbrief.report.words.voice import Voice


def with_typo(frame, value=1e7):
    return pd.concat([frame, pd.DataFrame({"group": ["A"], "y": [value]})], ignore_index=True)


@pytest.fixture
def timeouts(rng):
    return two_groups(rng.lognormal(5.3, 0.25, 500), np.append(rng.lognormal(5.1, 0.25, 475), rng.normal(3000, 50, 25)))


def test_skew_gives_both_answers_even_with_a_typo(timeouts):
    for frame in (timeouts, with_typo(timeouts)):
        found = first(frame)
        assert found["verdict"] == "mixed" and found["hdi"][1] < 0 < found["average"]["hdi"][0]
        typical, average = found["headline"].split(". ")
        assert "typically" in typical and "lower" in typical and "average" not in typical
        assert "higher on average" in average


@pytest.mark.parametrize(("focus", "word", "sign"), [("typical", "typically", -1), ("average", "averaged", 1)])
def test_focus_picks_the_question(timeouts, focus, word, sign):
    found = first(timeouts, focus=focus)
    assert (found["estimand"], found["verdict"], np.sign(found["estimate"])) == (focus, "different", sign)
    assert word in found["headline"]
    assert found["levels"]["baseline"] == pytest.approx(
        timeouts.y[:500].agg({"typical": "median", "average": "mean"}[focus])
    )


def test_a_few_large_values_are_not_called_negligible(rng):
    results = analysed(
        two_groups(rng.normal(20, 2, 600), np.append(rng.normal(20, 2, 575), rng.normal(400, 50, 25))), rope=2
    ).results
    found = results["comparisons"][0]
    assert found["p_in_rope"] > 0.99 and found["verdict"] == "unsettled"
    assert "higher on average" in found["headline"] and "Decide which counts" in answers.what_follows(
        Voice(results), found
    )


def test_typical_never_contradicts_the_medians(rng):
    lopsided = np.concatenate([rng.normal(9.2, 0.15, 180), rng.uniform(10.3, 30, 220)])
    found = first(two_groups(rng.normal(11.5, 0.5, 400), lopsided))
    medians = found["levels"]["group"] - found["levels"]["baseline"]
    assert found["verdict"] in ("withheld", "mixed") or medians * found["estimate"] > 0


@pytest.mark.parametrize("share", [0.6, 0.75, 0.9])
def test_ratings_on_one_value_do_not_collapse(rng, share):
    lower = rng.choice([4, 3, 2], 200, p=[share, 0.7 * (1 - share), 0.3 * (1 - share)])
    frame = two_groups(lower, rng.choice([4, 5], 200, p=[share, 1 - share]))
    found = first(frame, rope=0.1)
    assert found["verdict"] in ("matters", "different") and found["hdi"][0] > 0
    assert found["average"]["estimate"] == pytest.approx(frame.groupby("group").y.mean().diff().iloc[1], abs=0.02)


def test_tied_ratings_with_a_covariate(rng):
    ratings = rng.choice([3, 4, 5], 400, p=[0.1, 0.1, 0.8])
    comparison = fitted(two_groups(ratings[:200], ratings[200:], x=rng.normal(size=400)), covariates="x")
    assert comparison.sample.step == 1 and not comparison.ensemble.problem
    assert comparison.evidence()["log_bf10"] < 0


def test_a_stray_half_point_does_not_undo_the_scale(rng):
    ratings = rng.choice([3.0, 4, 5], 200, p=[0.1, 0.8, 0.1])
    assert prepared(two_groups(np.append(ratings[:100], 3.5), ratings[100:]))[0].sample.step == 1


@pytest.mark.parametrize("zeros", [0.4, 0.9])
def test_spend_with_many_zeros_is_about_the_average(rng, zeros):
    spend = (rng.random((2, 1500)) > zeros) * rng.lognormal([[3], [3.6]], 0.5, (2, 1500)).round(2)
    results = analysed(two_groups(*spend), rope=0.2).results
    found = results["comparisons"][0]
    assert {model["likelihood"] for model in results["models"]} == {"normal"} and results["notes"]
    assert found["estimand"] == "average" and found["verdict"] == "matters"
    assert found["estimate"] == pytest.approx(np.diff(spend.mean(axis=1))[0], rel=0.05)
    if zeros > 0.5:
        assert f"{np.count_nonzero(spend[1])} of 1,500" in " ".join(answers.further_findings(Voice(results), found))


def test_two_sales_do_not_prove_equivalence():
    assert first(two_groups([0] * 300 + [4.5], [0] * 300 + [6.25]), rope=1)["verdict"] == "unsettled"


def test_a_large_constant_group_lends_no_precision(rng):
    noisy = rng.normal(5, 1, 10)
    found = first(two_groups([5.0] * 1000, noisy))
    assert np.ptp(found["hdi"]) > 3 * noisy.std(ddof=1) / np.sqrt(10) and found["verdict"] not in (
        "different",
        "matters",
    )


@pytest.mark.parametrize("value", [1e6, -999, 52_000])
def test_one_absurd_value_is_named_and_moves_nothing(rng, value):
    clean = two_groups(rng.normal(50, 5, 30), rng.normal(54, 5, 30))
    expected, results = first(clean), analysed(with_typo(clean, value)).results
    found = results["comparisons"][0]
    assert [found[key] for key in ("verdict", "rope", "hdi")] == [expected[key] for key in ("verdict", "rope", "hdi")]
    assert [alarm["message"].split(" holds ")[0] for alarm in results["alarms"]] == ["Row 61"]


def test_codes_for_missing_withhold_the_verdict(rng):
    frame = two_groups(np.append(rng.normal(50, 5, 30), [-999, -999]), rng.normal(50, 5, 30))
    assert "-999" in analysed(frame).headline
    assert prepared(frame, where={"y": {"not": -999}})[0].rows["used"] == 60


@pytest.mark.parametrize("table", [((0, 50), (0, 50)), ((0, 50), (3, 50)), ((50, 50), (50, 50)), ((0, 500), (0, 500))])
def test_rare_events_are_not_called_equivalent(table):
    results = analysed(counts(*table), trials="n", rope="0.5 points" if table[0][1] > 100 else "5 points").results
    found = results["comparisons"][0]
    assert found["verdict"] == "unsettled" and abs(found["log_bf10"]) < 1 and "100%" not in found["headline"]
    assert found["share_of_baseline"] is None or table[0][0]


@pytest.mark.parametrize("size", [2, 3])
def test_tiny_groups_get_a_finite_answer(size):
    found = first(two_groups([4.1, 5.3, 4.8][:size], [6.2, 7.7, 6.6][:size]))
    assert found["verdict"] in ("unsettled", "leaning") and np.isfinite([*found["hdi"], found["log_bf10"]]).all()


@pytest.mark.parametrize(
    ("groups", "message"),
    [
        (([1.5], [2, 3, 4]), "'A' has too few usable rows"),
        (([1, 2, 3], []), "Only one group"),
        (([5] * 9, [5] * 9), "never varies"),
    ],
)
def test_data_that_cannot_answer_are_refused(groups, message):
    with pytest.raises(InputError, match=message):
        fitted(two_groups(*groups))


def test_a_huge_effect_stays_finite(rng):
    results = analysed(two_groups(rng.normal(0, 1, 5000), rng.normal(1, 1, 5000))).results
    assert 800 < results["comparisons"][0]["log_bf10"] < 1500 and to_json(results)
    assert sum(model["probability"] for model in results["models"]) == pytest.approx(1)


def test_huge_n_with_a_trivial_effect_is_real_but_tiny(rng):
    found = first(two_groups(rng.normal(100, 15, 60_000), rng.normal(100.8, 15, 60_000)), rope=1.5)
    assert found["verdict"] == "negligible" and "real but tiny" in found["headline"]


def test_negative_levels_get_no_percentage(rng):
    found = first(two_groups(rng.normal(-10, 1, 20), rng.normal(-5, 1, 20)))
    assert "higher" in found["headline"] and found["share_of_baseline"] is None
    assert "relative_difference" not in found["quantities"]


@pytest.mark.parametrize(
    ("case", "verdict", "alarm"),
    [
        ("skew_revenue", "mixed", None),
        ("skew_latency_timeouts", "mixed", None),
        ("likert_dominant_mode", "different", None),
        ("revenue_90pct_zeros", "leaning", None),
        ("constant_group", "unsettled", "constant_group"),
        ("typo_1e6", "different", "absurd_value"),
        ("tiny_n3", "unsettled", None),
        ("null_rerun", "unsettled", None),
        ("repeated_rows", "withheld", "repeated_identifier"),
        ("paired", "withheld", "unmarked_pairs"),
        ("ramp_up", "withheld", "drifting_mix"),
        ("iq_appended_twice", "withheld", "duplicated_rows"),
    ],
)
def test_recorded_cases(case, verdict, alarm):
    path = shared(f"traps/cases/{case}.csv")
    results = analysed(path, outcome=pd.read_csv(path).columns[-1]).results
    assert (results["verdict"], [each["code"] for each in results["alarms"]]) == (verdict, [alarm] if alarm else [])


@pytest.mark.parametrize("case", ["core_plus_cluster", "two_clusters", "far_apart_groups"])
def test_recorded_cases_with_several_modes(case):

    frame = pd.read_csv(shared(f"traps/cases/{case}.csv"))
    ensemble = fitted(frame).ensemble
    y = (frame.y.to_numpy() - ensemble.models.units.centre) / ensemble.models.units.scale
    assert ensemble.members[4].fit.log_ml == pytest.approx(independent.student_log_ml(y), abs=0.05)
    assert ensemble.members[0].candidate.priors["log_scale_ratio"][1] == "Normal(0, 1)" and not ensemble.problem
    if case == "core_plus_cluster":
        assert np.exp(ensemble.log_bf(has_difference)) == pytest.approx(0.31, abs=0.01)


@pytest.mark.parametrize(
    ("case", "words"),
    [
        ("hdi_vs_bf", "takes a difference for granted"),
        ("loo_vs_bf_small_n", "calls it a tie"),
        ("loo_vs_bf_null", "calls it a tie"),
    ],
)
def test_disagreement_is_explained(case, words):
    results = analysed(shared(f"traps/cases/{case}.csv")).results
    assert words in disagreement(Voice(results), results["comparisons"][0])
