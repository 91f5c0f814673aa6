import numpy as np
import pandas as pd
import pytest
from scipy import special
from support import advice, analysed, clustered, first, fitted, html_of, log_mls, prepared, refusal, two_groups


def forms(frame, **keys):
    return [each.form for each in prepared(frame, **keys)[0].setup.sample.adjusted]


def test_numbered_subjects_are_categories_as_a_covariate(rng):
    unit, groups = clustered(rng)
    frame = two_groups(*groups, subject=unit).assign(group=["A", "B"] * 80)
    assert prepared(frame, covariates="subject")[0].setup.sample.covariates.shape[1] == 20


def test_a_skewed_covariate_of_a_count_enters_by_its_logarithm(rng):
    habit = rng.lognormal(1.5, 1, 3000)
    y, earlier = rng.poisson(habit * np.repeat([1, 1.1], 1500)), rng.poisson(habit)
    results = analysed(two_groups(*np.split(y, 2), earlier=earlier), kind="count", covariates="earlier").results
    low, high = results["comparisons"][0]["hdi"]
    assert low < 0.1 * habit.mean() < high < low + 0.8
    assert results["covariates"][0]["entered_as"] in ("log", "curve")


def test_numbers_that_act_as_labels_are_fitted_as_their_text_would_be(rng):
    place = np.arange(120) % 8
    frame = two_groups(*(rng.permutation(8)[place] + rng.normal(size=120)).reshape(2, -1), place=place)
    as_text = log_mls(fitted(frame.assign(place=[f"p{each}" for each in place]), covariates="place"))
    assert log_mls(fitted(frame, covariates="place")) == pytest.approx(as_text, abs=0.02)
    assert "“place” as categories" in html_of(analysed(frame, covariates="place"))


def test_a_line_stays_a_line_unless_the_data_or_the_analyst_say_otherwise(rng):
    age, noise = rng.integers(20, 60, 600), rng.normal(size=600)
    straight, bent = (two_groups(*(y + noise).reshape(2, -1), age=age) for y in (age / 10, (age - 40) ** 2 / 50))
    assert forms(straight, covariates="age") == ["line"] and forms(bent, covariates="age") == ["curve"]
    assert forms(straight, categories="age") == ["categories"]


def test_categories_never_swallow_the_groups(rng):
    dose = np.repeat([1, 2, 3, 4, 5, 6], 10)
    frame = two_groups(*(3 * (dose % 2) + rng.normal(size=60)).reshape(2, -1), dose=dose)
    assert forms(frame, covariates="dose") != ["categories"]


def test_an_adjusted_difference_is_quoted_against_the_adjusted_baseline(rng):
    is_large = rng.random(800) < np.repeat([0.1, 0.9], 400)
    y = rng.poisson(np.where(is_large, 60, 2) * np.repeat([1, 0.4], 400))
    found = first(two_groups(*np.split(y, 2), large=is_large), kind="count", covariates="large")
    assert (
        found["share_of_baseline"] == pytest.approx(-0.6, abs=0.03)
        and "“large”: 12.5 against 31.7" in found["headline"]
    )


def stores(rng, count, leaning=0.5):
    """No effect of the group, but better stores have more rows in B."""
    store, level = np.repeat(np.arange(count), 10), rng.normal(0, 3, count).repeat(10)
    is_b = rng.random(len(store)) < special.expit(leaning * level)
    return pd.DataFrame({"group": np.where(is_b, "B", "A"), "k": store, "y": level + rng.normal(size=len(store))})


@pytest.mark.parametrize("count", [60, 2000])
def test_too_many_numbered_labels_stop_with_advice_that_works(rng, count):
    frame = stores(rng, count)
    (fix,) = advice(refusal(frame, covariates="k"))
    assert fix == {"cluster": "k"} and prepared(frame, covariates="k", **fix)[0].setup.sample.clustered_by == ("k",)
    assert "acts as labels" in refusal(frame.assign(y=frame.y > 0), covariates="k")


def test_numbered_labels_within_the_groups_are_not_a_line(rng):
    frame = stores(rng, 40)
    frame["group"] = np.where(frame.k % 2, "A", "B")
    assert advice(refusal(frame, covariates="k")) == [{"cluster": "k"}]


def test_labels_that_cannot_sway_the_answer_pass(rng):
    assert forms(stores(rng, 80).assign(group=["A", "B"] * 400), covariates="k") in (["line"], ["curve"])


@pytest.mark.parametrize("effect", [lambda age: np.sin(age / 6), lambda age: age >= 65, lambda age: age == 40])
def test_a_measurement_with_many_whole_values_is_not_taken_for_labels(rng, effect):
    age = rng.integers(18, 90, 20_000)
    group = np.where(rng.random(len(age)) < 0.5 + 0.3 * effect(age), "B", "A")
    frame = pd.DataFrame({"group": group, "age": age, "y": 3 * effect(age) + rng.normal(size=len(age))})
    assert forms(frame, covariates="age") in (["line"], ["log"], ["curve"])
