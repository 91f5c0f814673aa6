import numpy as np
import pandas as pd
import pytest
from scipy import stats
from support import alarms, analysed, first, fitted, log_mls, two_groups, with_typo

from bayesbrief import InputError
from bayesbrief.inference.posterior import Posterior
from bayesbrief.report.words import answers
from bayesbrief.report.words.voice import Voice
from bayesbrief.results.base import to_json


@pytest.fixture
def timeouts(rng):
    return two_groups(rng.lognormal(5.3, 0.25, 500), np.append(rng.lognormal(5.1, 0.25, 475), rng.normal(3000, 50, 25)))


def test_a_crossover_has_one_spread_and_the_paired_estimate(rng):
    patient = rng.normal(300, 60, 10)
    groups = patient + rng.normal(0, 20, (2, 10)) + [[0], [45]]
    comparison = fitted(two_groups(*groups, patient=np.tile(np.arange(10), 2)), categories="patient", focus="average")
    assert not comparison.ensemble.failed and {m.candidate.spreads for m in comparison.ensemble.members} == {"equal"}
    changes = groups[1] - groups[0]
    found = Posterior.from_stored(comparison.evidence().main.posterior).median
    assert found == pytest.approx(changes.mean(), abs=0.6 * stats.sem(changes))


def test_a_spread_that_grows_along_the_line_gets_the_sandwich_interval(rng):
    x = rng.uniform(-1, 1, 2000)
    y = x + rng.normal(0, 0.05 + x**2)
    found = first(pd.DataFrame({"x": x, "y": y}), predictor="x", focus="average")
    centred, residuals = x - x.mean(), y - np.polyval(np.polyfit(x, y, 1), x)
    assert np.ptp(found["hdi"]) == pytest.approx(
        3.92 * np.linalg.norm(centred * residuals) / (centred @ centred), rel=0.03
    )
    assert not alarms(pd.DataFrame({"x": x, "y": x + rng.normal(size=2000)}), predictor="x")


def test_a_few_rows_that_lie_close_together_do_not_make_a_claim():
    baseline = stats.norm.ppf((np.arange(40) + 0.5) / 40)
    few = np.array([0.6, 1.5, 2.0, 2.4, 3.4])
    result = analysed(two_groups(baseline, few))
    found = result.results["comparisons"][0]
    assert found["log_bf10"] > np.log(10) and (found["verdict"], found["is_fragile"]) == ("leaning", True)
    assert "too small to show" in answers.three_answers(Voice(result.typed), result.typed.comparisons[0])[2].reason
    assert first(two_groups(baseline, few + 4))["verdict"] == "different"


def test_an_exact_line_is_refused(rng):
    x = rng.uniform(0, 10, 50)
    with pytest.raises(InputError, match="follows exactly"):
        analysed(pd.DataFrame({"x": x, "y": 2.5 * x + 1}), predictor="x")


def test_a_middle_that_chance_puts_in_either_cluster_is_not_typical(rng):
    groups = [np.repeat([10, 100], sizes) + rng.normal(0, 2, 40) for sizes in ([26, 14], [14, 26])]
    found = first(two_groups(*groups))
    assert found["verdict"] == "withheld" and "separate clusters, and chance" in found["headline"]


def test_informed_prior_is_in_the_outcomes_units(rng):
    y = 1000 * stats.zscore(rng.normal(size=400), ddof=1) + 120
    comparison = fitted(pd.DataFrame({"y": y}), target=0, prior={"effect_centre": 200, "effect_width": 50})
    expected = stats.norm.logpdf(120, 200, np.hypot(50, 50)) - stats.norm.logpdf(120, 0, 50)
    assert np.diff(log_mls(comparison))[0] == pytest.approx(expected, abs=0.03)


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
    ).typed
    found = results.comparisons[0]
    assert found.p_in_rope > 0.99 and found.verdict == "unsettled"
    assert "higher on average" in found.headline and "Decide which counts" in answers.what_follows(
        Voice(results), found
    )


def test_typical_never_contradicts_the_medians(rng):
    lopsided = np.concatenate([rng.normal(9.2, 0.15, 180), rng.uniform(10.3, 30, 220)])
    found = first(two_groups(rng.normal(11.5, 0.5, 400), lopsided))
    medians = found["levels"]["group"] - found["levels"]["baseline"]
    assert found["verdict"] in ("withheld", "mixed") or medians * found["estimate"] > 0


def test_two_sales_do_not_prove_equivalence():
    assert first(two_groups([0] * 300 + [4.5], [0] * 300 + [6.25]), rope=1)["verdict"] == "unsettled"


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


def test_negative_levels_get_no_percentage(rng):
    found = first(two_groups(rng.normal(-10, 1, 20), rng.normal(-5, 1, 20)))
    assert "higher" in found["headline"] and found["share_of_baseline"] is None
    assert "relative_difference" not in found["quantities"]
