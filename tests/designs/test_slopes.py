"""`group` with `predictor` compares slopes."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, special, stats
from support import analysed, difference, fitted, log_mls, prepared, refusal, shared

from bayesbrief import compare
from bayesbrief.evidence.comparison import Comparison
from bayesbrief.inference.engine import Engine


def lines(rng, slopes, levels, size):
    group = np.repeat(np.arange(len(slopes)), size)
    x = rng.normal(10 + group, 2)
    y = np.array(levels)[group] + np.array(slopes)[group] * (x - 10) + rng.normal(size=len(x))
    return pd.DataFrame({"group": np.array(list("ABCD"))[group], "x": x, "y": y})


BOTH = {"group": "group", "predictor": "x"}


def test_the_evidence_and_the_classical_test_follow_from_two_regressions(rng):
    frame = lines(rng, [1, 1.3], [0, 40], 25)
    fits = [stats.linregress(rows.x, rows.y) for _, rows in frame.groupby("group")]
    squares = frame.groupby("group").x.var().to_numpy() * 24
    variance = np.mean([each.stderr**2 for each in fits] * squares)
    gap, information = fits[1].slope - fits[0].slope, 1 / np.sum(1 / squares)
    t = gap * np.sqrt(information / variance)

    comparison = fitted(frame, **BOTH)
    classical = comparison.setup.classical()
    assert (classical.estimate, classical.p_value) == pytest.approx((gap, 2 * stats.t.sf(abs(t), 46)))
    g = stats.invgamma.ppf((np.arange(20_000) + 0.5) / 20_000, 0.5, scale=0.25 / frame.x.var(ddof=0))
    expected = np.log(stats.t.pdf(t, 46, scale=np.sqrt(1 + information * g)).mean() / stats.t.pdf(t, 46))
    plain = comparison.ensemble.having(likelihood="normal", spreads="equal")
    assert plain.log_bf(lambda each: each.has_difference) == pytest.approx(expected, abs=0.02)


def test_parallel_log_odds_at_different_levels_are_no_difference(rng):
    x, is_second = rng.normal(size=4000), np.repeat([0, 1], 2000)
    y = rng.binomial(1, special.expit(x - 3 * is_second))
    comparison = fitted(pd.DataFrame({"x": x, "y": y, "group": np.where(is_second, "B", "A")}), **BOTH)
    posterior = difference(comparison)
    assert abs(posterior.median) < 2.5 * posterior.normal_sd and comparison.log_bf10 < 0

    def deviance(*columns):
        design = np.column_stack([np.ones(4000), is_second, x, *columns])
        return optimize.minimize(lambda b: -2 * special.log_expit((2 * y - 1) * (design @ b)).sum(), 0 * design[0]).fun

    expected = stats.chi2.sf(deviance() - deviance(x * is_second), 1)
    assert comparison.setup.classical().p_value == pytest.approx(expected, rel=0.02)


def test_compression_keeps_the_evidence_where_the_slopes_are_far_apart(rng, monkeypatch):
    frame = lines(rng, [-3, 3], [0, 0], 600).assign(y=lambda rows: rows.y + rng.standard_t(3, 1200))
    setup, with_difference = prepared(frame, **BOTH)[0].setup, slice(1, None, 2)
    compressed = log_mls(Comparison.fit(setup, Engine().quick))[with_difference]
    monkeypatch.setattr("bayesbrief.designs.points.FEW_POINTS", 10_000)
    assert compressed == pytest.approx(log_mls(Comparison.fit(setup, Engine().quick))[with_difference], abs=0.15)


def test_the_steepest_group_leads_whatever_the_levels(rng):
    results = analysed(lines(rng, [1, 2, 1], [0, -50, 90], 30), **BOTH, better="higher").results
    steeper = results["comparisons"][results["featured"]]
    assert results["front_runner"]["group"] == steeper["group"] == "B" and steeper["action"] is None
    assert (steeper["levels"]["baseline"], steeper["levels"]["group"]) == pytest.approx((1, 2), abs=0.25)
    assert "“y” rose by about 2.00 for “B”" in results["headline"]


def test_hidden_values_stay_out_of_the_lines(rng):
    frame = lines(rng, [1, 2], [0, 0], 12)
    plots = compare(frame, outcome="y", **BOTH, report={"show_values": False}).results["plots"]
    shown = [*plots["x"], *(value for each in plots["chart"]["series"] for value in each["x"] + each["y"])]
    assert plots["dots"] is None and not np.isclose(frame[["x", "y"]].to_numpy().reshape(-1, 1), shown, 1e-9).any()


def test_a_group_with_one_value_of_the_predictor_is_refused(rng):
    frame = lines(rng, [1, 2], [0, 0], 12)
    frame.loc[frame.group == "B", "x"] = 3
    assert "never varies in group 'B'" in refusal(frame, **BOTH)


def test_growth_by_diet_agrees_with_lmer():
    reference = json.loads(shared("reference/studies/expected.json").read_text())["chickweight"]["references"][1]
    keys = {"outcome": "weight", "group": "Diet", "predictor": "Time", "subject": "Chick"}
    setup = prepared(shared("reference/studies/chickweight.csv"), **keys)[0].setup
    found = difference(Comparison.fit(setup.contrast(1), Engine().quick))
    assert found.median == pytest.approx(reference["estimate"], abs=0.6 * reference["link_se"])
    assert found.normal_sd == pytest.approx(reference["link_se"], rel=0.15)
