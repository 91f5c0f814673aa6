import independent
import numpy as np
import pandas as pd
import pytest
from scipy import special, stats
from support import (
    analysed,
    classical,
    counts,
    difference,
    first,
    fitted,
    log_mls,
    prepared,
    two_groups,
)

from bayesbrief import InputError

EXERCISE = counts((10, 20), (14, 20))


def test_none_is_an_answer_unless_the_others_are_yes_and_no():
    with pytest.raises(InputError, match="None"):
        prepared(two_groups(*[["None", "Some", "Marked", "None"]] * 2))
    assert prepared(two_groups(*[["None", "yes", "no", "no"]] * 2))[0].rows.used == 6


@pytest.mark.parametrize("table", [((1, 20), (19, 20)), ((5, 100), (95, 100)), ((10, 10_000), (10, 20))])
def test_a_huge_gap_in_rates_lies_inside_its_own_interval(table):
    found = first(counts(*table), trials="n")
    assert found["hdi"][0] < table[1][0] / table[1][1] - table[0][0] / table[0][1] < found["hdi"][1]


def test_a_rate_stays_a_rate_when_subjects_are_averaged(rng):
    frame = two_groups(*rng.binomial(1, [[0.1], [0.3]], (2, 1200)), user=np.arange(2400) // 4)
    result = analysed(frame, subject="user", rope="1 point")
    found = result.results["comparisons"][0]
    assert (found["verdict"], found["rope"]) == ("matters", [-0.01, 0.01]) and "percentage points" in result.headline
    assert found["estimate"] == pytest.approx(frame.y[1200:].mean() - frame.y[:1200].mean(), abs=0.005)
    assert ">50<" in result.brief.figures["data"].svg


def test_grid_prior_gives_the_textbook_probabilities():
    results = analysed(EXERCISE, trials="n", prior={"grid": {}}).results
    found = results["comparisons"][0]["directions"]
    assert [found["higher"], found["equal"], found["lower"]] == pytest.approx([0.444421, 0.527792, 0.027787], abs=1e-6)
    assert np.trace(results["plots"]["grid"]["prior"]) == pytest.approx(0.5)
    assert np.triu(results["plots"]["grid"]["posterior"], 1).sum() == pytest.approx(found["higher"])


def test_beta_priors_are_exact():
    found = first(EXERCISE, trials="n", prior={"beta": [1, 1]})
    assert np.exp(found["log_bf10"]) == pytest.approx(0.816, abs=5e-4)
    assert found["p_higher"] == pytest.approx(0.8959, abs=3e-4)


def test_beta_priors_by_group_follow_their_labels():
    comparison = fitted(EXERCISE, trials="n", baseline="B", prior={"beta": {"A": [2, 8], "b": [30, 10]}})
    levels = comparison.estimating.best.quantities["level"].mean(axis=0)
    assert levels == pytest.approx([44 / 60, 12 / 30], abs=1e-4)


@pytest.mark.parametrize("table", [((10, 20), (14, 20)), ((100, 10_000), (150, 10_000)), ((0, 500), (0, 500))])
def test_default_rates_match_quadrature(table):
    def log_likelihood(*log_odds):
        return sum(
            k * special.log_expit(z) + (n - k) * special.log_expit(-z)
            for (k, n), z in zip(table, log_odds, strict=True)
        )

    assert fitted(counts(*table), trials="n").evidence().main.log_bf10 == pytest.approx(
        independent.grid_log_bf10(log_likelihood), abs=0.01
    )


@pytest.mark.parametrize(
    ("no", "yes"),
    [("No", "Yes"), ("FALSE", "TRUE"), (1, 2), (0, 1), ("Not Placed", "Placed"), ("fail", "pass"), ("none", "some")],
)
def test_one_row_per_trial_equals_counts_and_names_the_event(no, yes):
    frame = pd.DataFrame({"group": ["A"] * 20 + ["B"] * 20, "y": [yes] * 10 + [no] * 10 + [yes] * 14 + [no] * 6})
    assert prepared(frame)[0].inferred.event == str(yes)
    assert log_mls(fitted(frame)) == pytest.approx(log_mls(fitted(EXERCISE, trials="n")))


def test_rates_report_lift_and_odds_ratio():
    found = first(counts((2000, 10_000), (3000, 10_000)), trials="n", rope="0.5 points")
    assert found["rope"] == pytest.approx([-0.005, 0.005]) and found["verdict"] == "matters"
    assert found["quantities"]["relative_difference"]["estimate"] == pytest.approx(0.5, abs=0.005)
    assert found["quantities"]["odds_ratio"]["estimate"] == pytest.approx((3 / 7) / (2 / 8), abs=0.005)


def test_paired_rates_depend_only_on_those_who_change():
    frame = pd.DataFrame({"before": [0, 0, 1, 1], "y": [0, 1, 0, 1], "n": [50, 18, 6, 40]})
    comparison = fitted(frame, before="before", row_count="n")
    effect = np.linspace(-8, 8, 3201)
    joint = stats.binom.pmf(18, 24, special.expit(effect)) * stats.norm.pdf(effect)
    expected = np.log(np.trapezoid(joint, effect) / stats.binom.pmf(18, 24, 0.5))
    assert comparison.evidence().main.log_bf10 == pytest.approx(expected, abs=0.01)
    assert classical(comparison)["p_value"] == pytest.approx(stats.binomtest(18, 24).pvalue)


def test_one_rate_against_a_target():
    comparison = fitted(counts((14, 20)), trials="n", target=0.4, prior={"beta": [1, 1]})
    assert comparison.evidence().main.log_bf10 == pytest.approx(-np.log(21 * stats.binom.pmf(14, 20, 0.4)))
    assert difference(comparison).median == pytest.approx(stats.beta.median(15, 7) - 0.4, abs=1e-3)


@pytest.mark.parametrize("table", [((0, 50), (0, 50)), ((0, 50), (3, 50)), ((50, 50), (50, 50)), ((0, 500), (0, 500))])
def test_rare_events_are_not_called_equivalent(table):
    results = analysed(counts(*table), trials="n", rope="0.5 points" if table[0][1] > 100 else "5 points").results
    found = results["comparisons"][0]
    assert found["verdict"] == "unsettled" and abs(found["log_bf10"]) < 1 and "100%" not in found["headline"]
    assert found["share_of_baseline"] is None or table[0][0]


def test_huge_n_with_a_trivial_effect_is_real_but_tiny(rng):
    found = first(two_groups(rng.normal(100, 15, 60_000), rng.normal(100.8, 15, 60_000)), rope=1.5)
    assert found["verdict"] == "negligible" and "real but tiny" in found["headline"]
