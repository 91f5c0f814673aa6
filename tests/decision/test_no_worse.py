"""`goal: no_worse`, `odds_needed`, and what page one says is at stake."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from support import analysed, counts, fitted, html_of, two_groups, weighed

from bayesbrief.calibration.margin import SCENARIOS, first_grants
from bayesbrief.decision.judge import Judge
from bayesbrief.decision.stakes import risk_of_choosing
from bayesbrief.report.kinds import voice_of
from bayesbrief.report.words import answers
from bayesbrief.results.fit import Evidence

NO_WORSE = Judge(rope=(-1, 1), good_side=1, asks_no_worse=True)


def evidence(main, average=None, **others):
    keys = {"prior_free": None, "medians": None} | others
    return Evidence(main=weighed(*main), average=average and weighed(*average), **keys)


def page_one(result):
    voice, comparison = voice_of(result.typed), result.typed.comparisons[result.typed.featured]
    return " ".join([*answers.further_findings(voice, comparison), answers.what_follows(voice, comparison)])


@pytest.mark.parametrize(
    ("main", "others", "verdict"),
    [
        ((-0.5, 0.5, 0.2), {}, "no_worse"),
        ((-0.9, 4, 1), {}, "no_worse"),
        ((0.1, 4, 3), {}, "no_worse"),
        ((0.5, 4, 99), {}, "no_worse"),
        ((2, 4, 99), {}, "matters"),
        ((-1.1, 4, 1), {}, "unsettled"),
        ((-0.9, 4, 1), {"average": (-1.1, 4, 1)}, "unsettled"),
        ((-0.9, 4, 1), {"prior_free": (-1.1, 4)}, "unsettled"),
        ((-0.9, 4, 1), {"flat_prior": (-1.1, 4)}, "unsettled"),
        ((-0.6, -0.2, 99), {"prior_free": (-0.9, 2)}, "different"),
        ((0.2, 0.6, 99), {"average": (-0.9, -0.1, 99)}, "mixed"),
    ],
)
def test_what_no_worse_replaces(main, others, verdict):
    assert NO_WORSE(evidence(main, **others)).verdict == verdict


def test_a_narrower_interval_does_not_loosen_it():
    table, keys = counts((500, 5000), (490, 5000)), {"trials": "n", "rope": "1 point", "better": "higher"}
    assert analysed(table, **keys, hdi_prob=0.6).typed.comparisons[0].action == "either"
    assert analysed(table, **keys, hdi_prob=0.6, goal="no_worse").typed.comparisons[0].action == "wait"


def test_the_interval_without_a_prior_is_welchs_even_under_a_narrow_prior(rng):
    first, second = rng.normal([[0], [1]], 1, (2, 40))
    welch = stats.ttest_ind(second, first, equal_var=False).confidence_interval()
    assert fitted(two_groups(first, second), focus="average").evidence().flat_prior == pytest.approx(welch, abs=0.03)
    sceptical = {"prior": {"effect_centre": 0.2, "effect_width": 0.2}, "focus": "average"}
    found = analysed(two_groups(first, second), **sceptical, better="lower", rope=welch.high - 0.1).typed.comparisons[0]
    assert found.hdi[1] < found.rope[1] and not found.rules_out_harm


def test_a_small_skewed_arm_gets_the_reach_that_the_bootstrap_t_gives_it(rng):
    baseline, small = (stats.lognorm.ppf((np.arange(n) + 0.5) / n, 0.7) for n in (3000, 150))
    resampled = rng.choice(small, (20000, 150))
    t = (resampled.mean(axis=1) - small.mean()) / stats.sem(resampled, axis=1)
    error = np.hypot(stats.sem(baseline), stats.sem(small))
    _, high = fitted(two_groups(baseline, small), focus="average").evidence().flat_prior
    assert (high - small.mean() + baseline.mean()) / error == pytest.approx(-np.quantile(t, 0.025), abs=0.12)


def test_the_simulation_grants_it_only_where_the_plain_test_nearly_does(rng):
    scenario = SCENARIOS["Rate of 10%, 2 points, 5,000 a group"]
    scores = [first_grants(scenario, rng)["no_worse"].z for _ in range(120)]
    assert 1.85 < min(scores) < np.inf


@pytest.mark.parametrize(("odds", "verdict"), [(3, "different"), (10, "leaning")])
def test_odds_needed_sets_the_bar_and_is_quoted(odds, verdict):
    result = analysed(counts((100, 1000), (139, 1000)), trials="n", odds_needed=odds)
    found = result.typed.comparisons[0]
    assert 3 < np.exp(found.log_bf10) < 10 and result.verdict == verdict
    assert found.prior_needed == pytest.approx(odds / (odds + np.exp(found.log_bf10)))
    if odds == 3:
        assert "It takes 3 to 1" in html_of(result) and not re.search(r"10 to 1\b", html_of(result))


def test_the_expected_loss_is_that_of_the_normal_distribution():
    mean, sd = 1, 2
    risk = risk_of_choosing(evidence((*stats.norm.interval(0.95, mean, sd), 1)), Judge(good_side=-1))
    upside = sd * stats.norm.pdf(mean / sd) + mean * stats.norm.cdf(mean / sd)
    assert (risk.loss_with_group, risk.loss_with_baseline) == pytest.approx((upside, upside - mean), abs=0.002)
    assert risk.p_baseline_better == pytest.approx(stats.norm.cdf(mean / sd)) and not risk.favours_group


def test_while_undecided_page_one_gives_the_stakes_and_asks_in_days():
    days = pd.date_range("2026-02-02", periods=4, freq="7D")
    table = pd.concat(counts((100, 1000), (110, 1000)).assign(date=day) for day in days)
    keys = {"trials": "n", "better": "higher", "rows_are": "users", "impact": {"times": 2e6, "unit": "$ a year"}}
    result = analysed(table, **keys)
    found, forecast, text = result.typed.comparisons[0], result.typed.forecast, page_one(result)
    assert forecast.days == pytest.approx(28 * forecast.more / 8000) and "more days" in text and "more users" in text
    assert found.impact.hdi == pytest.approx(2e6 * np.array(found.hdi)) and "rise of $4" in text and "a year" in text
    how_sure = answers.three_answers(voice_of(result.typed), found)[2].reason
    assert f"{found.directions.higher:.0%} that “B” is better" in how_sure and "In relative terms" in text

    finished = analysed(table, **keys, finished=True)
    assert finished.typed.forecast is None and "“B” is the better bet" in page_one(finished)
    assert not any(words in html_of(finished) for words in ("ollect more", "more users", "more days"))
