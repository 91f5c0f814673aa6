"""How covariates enter, and that no column's name changes an estimate."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate, stats
from support import alarms, analysed, first, fitted, log_mls, prepared, two_groups

from bayesbrief.designs.lack_of_fit import LackOfFit
from bayesbrief.families.continuous.classical import classical_results
from bayesbrief.inference.posterior import Posterior


def forms(frame, **keys):
    return [each.form for each in prepared(frame, **keys)[0].sample.adjusted]


def test_the_lack_of_fit_test_is_the_f_test_and_weights_are_repeats(rng):
    x, y, weights = rng.normal(size=40), rng.normal(size=40), rng.integers(1, 4, 40)
    line, further = np.column_stack([np.ones(40), x]), np.column_stack([x**2, x**3])
    found = LackOfFit.test(y, weights.astype(float), line, further)
    x, y = np.repeat(x, weights), np.repeat(y, weights)
    small, large = (np.polyfit(x, y, degree, full=True)[1][0] for degree in (1, 3))
    assert found.p_value == pytest.approx(stats.f.sf((small - large) / 2 / (large / (len(y) - 4)), 2, len(y) - 4))


def test_a_skewed_covariate_of_a_count_enters_by_its_logarithm(rng):
    habit = rng.lognormal(1.5, 1, 3000)
    y, earlier = rng.poisson(habit * np.repeat([1, 1.1], 1500)), rng.poisson(habit)
    results = analysed(two_groups(*np.split(y, 2), earlier=earlier), kind="count", covariates="earlier").results
    low, high = results["comparisons"][0]["hdi"]
    assert low < 0.1 * habit.mean() < high < low + 0.8
    assert results["covariates"][0]["entered_as"] in ("log", "curve")


def test_a_count_model_that_misses_the_observed_levels_does_not_answer(rng):
    habit = rng.lognormal(1.5, 1.2, 1500)
    frame = pd.DataFrame({"y": rng.poisson(habit), "x": habit})
    results = analysed(frame, kind="count", predictor="x").results
    assert results["comparisons"][0]["estimate"] == pytest.approx(1, abs=0.03)

    priors = {"Intercept": "Normal(1, 3)", "x": "Normal(0, 0.2)", "alpha": "Gamma(2, 0.5)"}
    models = {"line": {"formula": "y ~ x", "family": "negativebinomial", "priors": priors}}
    found = first(frame[:500], kind="count", predictor="x", models=models)
    assert (found["verdict"], found["estimate"]) == ("withheld", None) and "far from those observed" in found[
        "headline"
    ]


def test_numbers_that_act_as_labels_are_fitted_as_their_text_would_be(rng):
    place = np.arange(120) % 8
    frame = two_groups(*(rng.permutation(8)[place] + rng.normal(size=120)).reshape(2, -1), place=place)
    as_text = log_mls(fitted(frame.assign(place=[f"p{each}" for each in place]), covariates="place"))
    assert log_mls(fitted(frame, covariates="place")) == pytest.approx(as_text, abs=0.02)
    assert "“place” as categories" in analysed(frame, covariates="place").brief.document.html


def test_a_line_stays_a_line_unless_the_data_or_the_analyst_say_otherwise(rng):
    age, noise = rng.integers(20, 60, 600), rng.normal(size=600)
    straight, bent = (two_groups(*(y + noise).reshape(2, -1), age=age) for y in (age / 10, (age - 40) ** 2 / 50))
    assert forms(straight, covariates="age") == ["line"] and forms(bent, covariates="age") == ["curve"]
    assert forms(straight, categories="age") == ["categories"]


def test_categories_never_swallow_the_groups(rng):
    dose = np.repeat([1, 2, 3, 4, 5, 6], 10)
    frame = two_groups(*(3 * (dose % 2) + rng.normal(size=60)).reshape(2, -1), dose=dose)
    assert forms(frame, covariates="dose") != ["categories"]


def test_a_crossover_has_one_spread_and_the_paired_estimate(rng):
    patient = rng.normal(300, 60, 10)
    groups = patient + rng.normal(0, 20, (2, 10)) + [[0], [45]]
    comparison = fitted(two_groups(*groups, patient=np.tile(np.arange(10), 2)), categories="patient", focus="average")
    assert not comparison.ensemble.failed and {m.candidate.spreads for m in comparison.ensemble.members} == {"equal"}
    changes = groups[1] - groups[0]
    found = Posterior.from_record(comparison.evidence()["posterior"]).median
    assert found == pytest.approx(changes.mean(), abs=0.6 * stats.sem(changes))


def test_an_adjusted_difference_is_quoted_against_the_adjusted_baseline(rng):
    is_large = rng.random(800) < np.repeat([0.1, 0.9], 400)
    y = rng.poisson(np.where(is_large, 60, 2) * np.repeat([1, 0.4], 400))
    found = first(two_groups(*np.split(y, 2), large=is_large), kind="count", covariates="large")
    assert found["share_of_baseline"] == pytest.approx(-0.6, abs=0.03) and "after adjusting" in found["headline"]


NAMES = ["store", "outlet", "week", "date", "batch", "year", "id", "count", "n", "visit", "end_date", "region", "zz"]


def numbers_from(names):
    rng = np.random.default_rng(5)
    number, stamp = np.arange(48) % 4 + 1, 20260101 + rng.integers(20, size=48)
    columns = [number + rng.normal(size=48), np.repeat(["A", "B"], 24), number, stamp, rng.normal(size=48)]
    frame = pd.DataFrame(dict(zip(names, columns, strict=True)))
    evidence = fitted(frame, outcome=names[0], group=names[1], covariates=names[2:4]).evidence()
    return [evidence["log_bf10"], *evidence["posterior"]["values"][::40]]


@pytest.fixture(scope="module")
def under_plain_names():
    return numbers_from(list("abcde"))


@settings(max_examples=6)
@given(names=st.permutations(NAMES))
def test_renaming_columns_changes_no_estimate(under_plain_names, names):
    assert numbers_from(names[:5]) == under_plain_names


@given(names=st.permutations(NAMES), keys=st.sampled_from(["covariates", "by", "order_by", "subject", "before"]))
def test_renaming_columns_changes_no_input_of_the_models(names, keys):
    rng = np.random.default_rng(6)
    columns = [rng.normal(size=60), np.repeat(["A", "B"], 30), np.arange(60) // 3 + 20260101, rng.normal(size=60)]
    samples = []
    for each in (list("abcd"), names[:4]):
        frame = pd.DataFrame(dict(zip(each, columns, strict=True)))
        samples.append(prepared(frame, outcome=each[0], group=each[1], **{keys: each[2]})[0].sample)
    for part in ("y", "weight", "group", "predictors", "step", "heavy_tails", "power"):
        assert np.array_equal(getattr(samples[0], part), getattr(samples[1], part))


def zellner_siow(y, columns):
    """Against the intercept alone, as in Liang et al. (2008)."""
    n, p = len(y), len(columns)
    left = np.linalg.lstsq(np.column_stack([np.ones(n), *columns]), y)[1][0] / (n * y.var())

    def joint(log_g):
        g = np.exp(log_g)
        return (
            g
            * stats.invgamma.pdf(g, 0.5, scale=n / 16)
            * (1 + g) ** ((n - 1 - p) / 2)
            / (1 + g * left) ** ((n - 1) / 2)
        )

    return np.log(integrate.quad(joint, -10, 25, points=[0, 3, 6, 9])[0])


def test_the_jzs_factor_of_an_adjusted_slope_is_that_of_bayesfactor(rng):
    x, other = rng.normal(size=(2, 40))
    y = 0.4 * x + 5 * other + rng.normal(size=40)
    frame, sides = pd.DataFrame({"x": x, "other": other, "y": y}), []
    for hypothesis in ("higher", "lower"):
        ready, analysis = prepared(frame, predictor="x", covariates="other", hypothesis=hypothesis)
        found = classical_results(ready.sample, analysis)
        sides.append(np.exp(found["jzs_one_sided_log_bf10"]))
    assert found["jzs_log_bf10"] == pytest.approx(zellner_siow(y, [x, other]) - zellner_siow(y, [other]), abs=1e-4)
    assert np.mean(sides) == pytest.approx(np.exp(found["jzs_log_bf10"])) and sides[0] > sides[1]


def test_a_line_through_a_curve_is_said_not_to_fit(rng):
    x, noise = rng.uniform(0, 5, 60), rng.normal(0, 0.05, 60)
    curved, straight = (analysed(pd.DataFrame({"x": x, "y": y + noise}), predictor="x") for y in (x / (0.3 + x), x))
    assert [alarm["code"] for alarm in curved.results["alarms"]] == ["bent_line"] and not straight.results["alarms"]
    assert "The line does not fit" in curved.brief.document.html


def test_a_spread_that_grows_along_the_line_gets_the_sandwich_interval(rng):
    x = rng.uniform(-1, 1, 2000)
    y = x + rng.normal(0, 0.05 + x**2)
    found = first(pd.DataFrame({"x": x, "y": y}), predictor="x", focus="average")
    centred, residuals = x - x.mean(), y - np.polyval(np.polyfit(x, y, 1), x)
    assert np.ptp(found["hdi"]) == pytest.approx(
        3.92 * np.linalg.norm(centred * residuals) / (centred @ centred), rel=0.03
    )
    assert not alarms(pd.DataFrame({"x": x, "y": x + rng.normal(size=2000)}), predictor="x")
