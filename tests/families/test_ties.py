import numpy as np
import pandas as pd
import pytest
from support import analysed, first, fitted, prepared, two_groups

from bayesbrief.families.continuous.ties import has_heavy_tails
from bayesbrief.report.words import answers
from bayesbrief.report.words.voice import Voice


def test_ratings_heaped_at_the_top_are_judged_by_their_average():
    ratings = np.repeat([1, 2, 3, 4, 5], [100, 50, 50, 150, 650])
    found = first(pd.DataFrame({"y": ratings}), target=ratings.mean())
    assert (found["estimand"], found["verdict"]) == ("average", "unsettled")
    assert found["estimate"] == pytest.approx(0, abs=0.005)


def test_unchanged_subjects_do_not_collapse_an_adjusted_model(rng):
    before = rng.normal(50, 10, 200).round(2)
    after = before + (rng.random(200) < np.repeat([0.1, 0.4], 100)) * rng.uniform(1, 15, 200).round(2)
    assert not has_heavy_tails(prepared(two_groups(*np.split(after, 2), before=before), before="before")[0].setup)
    noisy = after + rng.normal(size=200).round(2)
    assert has_heavy_tails(prepared(two_groups(*np.split(noisy, 2), before=before), before="before")[0].setup)


def test_a_timeout_is_not_a_rounding_step(rng):
    latencies = np.where(rng.random((2, 500)) < 0.05, 10_000, rng.lognormal(5, 0.4, (2, 500)).round())
    assert prepared(two_groups(*latencies))[0].setup.choice.step is None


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
    assert comparison.setup.choice.step == 1 and not comparison.ensemble.problem
    assert comparison.evidence().main.log_bf10 < 0


def test_a_stray_half_point_does_not_undo_the_scale(rng):
    ratings = rng.choice([3.0, 4, 5], 200, p=[0.1, 0.8, 0.1])
    assert prepared(two_groups(np.append(ratings[:100], 3.5), ratings[100:]))[0].setup.choice.step == 1


@pytest.mark.parametrize("zeros", [0.4, 0.9])
def test_spend_with_many_zeros_is_about_the_average(rng, zeros):
    spend = (rng.random((2, 1500)) > zeros) * rng.lognormal([[3], [3.6]], 0.5, (2, 1500)).round(2)
    result = analysed(two_groups(*spend), rope=0.2)
    results, typed = result.results, result.typed
    found = results["comparisons"][0]
    assert {model["likelihood"] for model in results["models"]} == {"normal"} and results["notes"]
    assert found["estimand"] == "average" and found["verdict"] == "matters"
    assert found["estimate"] == pytest.approx(np.diff(spend.mean(axis=1))[0], rel=0.05)
    if zeros > 0.5:
        assert f"{np.count_nonzero(spend[1])} of 1,500" in " ".join(
            answers.further_findings(Voice(typed), typed.comparisons[0])
        )


def test_a_large_constant_group_lends_no_precision(rng):
    noisy = rng.normal(5, 1, 10)
    found = first(two_groups([5.0] * 1000, noisy))
    assert np.ptp(found["hdi"]) > 3 * noisy.std(ddof=1) / np.sqrt(10) and found["verdict"] not in (
        "different",
        "matters",
    )
