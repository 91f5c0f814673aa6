"""Ratios, lifts, ROPEs of ratios, and a tail that tells another story."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from support import analysed, counts, first, two_groups

from bayesbrief import InputError

RATIOS = "80% to 125% of baseline"


def test_the_ratio_and_the_lift_of_large_counts_are_the_classical_ones():
    found = first(counts((2000, 20_000), (2400, 20_000)), trials="n")
    odds = stats.contingency.odds_ratio([[2400, 17_600], [2000, 18_000]], kind="sample")
    risk = stats.contingency.relative_risk(2400, 20_000, 2000, 20_000)
    assert found["ratio"]["name"] == "odds ratio"
    assert found["ratio"]["hdi"] == pytest.approx(odds.confidence_interval(), abs=0.003)
    assert np.add(found["lift"]["hdi"], 1) == pytest.approx(risk.confidence_interval(), abs=0.003)


def test_a_rope_of_ratios_is_judged_on_levels_and_not_on_odds():
    found = first(counts((8000, 10_000), (9000, 10_000)), trials="n", rope=RATIOS)
    assert found["verdict"] == "negligible" and found["ratio"]["hdi"][0] > 2
    assert found["rope"] == pytest.approx([-0.16, 0.2])


def test_a_rope_of_ratios_allows_for_the_doubt_about_the_baseline():
    table, keys = counts((400, 4000), (600, 4000)), {"trials": "n"}
    low = first(table, **keys)["lift"]["hdi"][0]
    assert low < first(table, **keys)["hdi"][0] / 0.1 - 0.02
    for margin, verdict in ((-0.01, "matters"), (0.01, "different")):
        assert first(table, **keys, rope=f"50% to {100 * (1 + low + margin):.1f}% of baseline")["verdict"] == verdict


def test_changes_have_a_lift_and_negative_values_no_ratio(rng):
    before = rng.normal(100, 5, 60)
    found = first(pd.DataFrame({"y": before + rng.normal(10, 1, 60), "b": before}), before="b", rope=RATIOS)
    assert found["verdict"] == "negligible" and found["lift"]["estimate"] == pytest.approx(0.1, abs=0.01)
    with pytest.raises(InputError, match="below 0"):
        first(two_groups(*rng.normal(size=(2, 20))), rope=RATIOS)


def test_a_worse_tail_reaches_page_one_and_the_action(rng):
    old = rng.normal(200, 30, 3000)
    new = rng.normal(170, 30, 3000) + 150 * (rng.random(3000) < 0.1)
    result = analysed(two_groups(old, new), better="lower")
    found = result.results["comparisons"][0]
    gap = np.quantile(new, 0.95) - np.quantile(old, 0.95)
    assert (found["verdict"], found["action"]) == ("different", "trade_off")
    assert found["tail"]["hdi"][0] < gap < found["tail"]["hdi"][1]
    assert "worst cases got clearly worse" in result.results["headline"]
    assert first(two_groups(old, old[::-1] - 30), better="lower", independent_rows=True)["action"] == "adopt"
