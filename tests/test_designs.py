import independent
import numpy as np
import pandas as pd
import pytest
from scipy import special, stats
from support import DATA, analysed, counts, difference, first, fitted, log_mls, prepared, two_groups

from bayesbrief import InputError
from bayesbrief.data.observations import Observations
from bayesbrief.evidence.comparison import Comparison
from bayesbrief.families.continuous.classical import classical_results
from bayesbrief.inference.engine import Engine
from bayesbrief.models import competing_models
from bayesbrief.models.ensemble import Ensemble
from bayesbrief.verdict import CLAIMS, Judge, log_multiplicity_odds

EXERCISE = counts((10, 20), (14, 20))


def classical(comparison):
    return classical_results(comparison.sample, comparison.analysis)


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

    assert fitted(counts(*table), trials="n").evidence()["log_bf10"] == pytest.approx(
        independent.grid_log_bf10(log_likelihood), abs=0.01
    )


@pytest.mark.parametrize(
    ("no", "yes"),
    [("No", "Yes"), ("FALSE", "TRUE"), (1, 2), (0, 1), ("Not Placed", "Placed"), ("fail", "pass"), ("none", "some")],
)
def test_one_row_per_trial_equals_counts_and_names_the_event(no, yes):
    frame = pd.DataFrame({"group": ["A"] * 20 + ["B"] * 20, "y": [yes] * 10 + [no] * 10 + [yes] * 14 + [no] * 6})
    assert prepared(frame)[0].inferred["event"] == str(yes)
    assert log_mls(fitted(frame)) == pytest.approx(log_mls(fitted(EXERCISE, trials="n")))


def test_rates_report_lift_and_odds_ratio():
    found = first(counts((2000, 10_000), (3000, 10_000)), trials="n", rope="0.5 points")
    assert found["rope"] == pytest.approx([-0.005, 0.005]) and found["verdict"] == "matters"
    assert found["quantities"]["relative_difference"]["estimate"] == pytest.approx(0.5, abs=0.005)
    assert found["quantities"]["odds_ratio"]["estimate"] == pytest.approx((3 / 7) / (2 / 8), abs=0.005)


def test_pairs_by_subject_or_by_column_are_the_one_sample_test():
    long = pd.read_csv(DATA / "sleep.csv")
    wide = long.pivot(index="ID", columns="group", values="extra")
    expected = independent.jzs_log_bf10(stats.ttest_rel(wide.drug2, wide.drug1).statistic, 10, 9)
    by_subject = fitted(long.sample(frac=1, random_state=1), outcome="extra", subject="ID", rounding="none")
    assert np.diff(log_mls(by_subject))[0] == pytest.approx(expected, abs=0.01)
    assert classical(by_subject)["p_value"] == pytest.approx(stats.ttest_rel(wide.drug2, wide.drug1).pvalue)
    assert log_mls(fitted(wide, outcome="drug2", before="drug1", rounding="none")) == pytest.approx(log_mls(by_subject))


def test_a_subject_without_a_pair_is_counted():
    rows = prepared(pd.read_csv(DATA / "sleep.csv").iloc[:-1], outcome="extra", subject="ID")[0].rows
    assert (rows["used"], rows["observations"], rows["dropped"]) == (18, 9, [{"reason": "ID has no pair", "n": 1}])


def test_paired_rates_depend_only_on_those_who_change():
    frame = pd.DataFrame({"before": [0, 0, 1, 1], "y": [0, 1, 0, 1], "n": [50, 18, 6, 40]})
    comparison = fitted(frame, before="before", row_count="n")
    effect = np.linspace(-8, 8, 3201)
    joint = stats.binom.pmf(18, 24, special.expit(effect)) * stats.norm.pdf(effect)
    expected = np.log(np.trapezoid(joint, effect) / stats.binom.pmf(18, 24, 0.5))
    assert comparison.evidence()["log_bf10"] == pytest.approx(expected, abs=0.01)
    assert classical(comparison)["p_value"] == pytest.approx(stats.binomtest(18, 24).pvalue)


def test_one_sample_against_a_target():
    y = pd.read_csv(DATA / "federer.csv").Time_to_Serve
    comparison = fitted(DATA / "federer.csv", outcome="Time_to_Serve", target=15)
    expected = independent.jzs_log_bf10(stats.ttest_1samp(y, 15).statistic, 20, 19)
    assert np.diff(log_mls(comparison))[0] == pytest.approx(expected, abs=0.01)


def test_one_rate_against_a_target():
    comparison = fitted(counts((14, 20)), trials="n", target=0.4, prior={"beta": [1, 1]})
    assert comparison.evidence()["log_bf10"] == pytest.approx(-np.log(21 * stats.binom.pmf(14, 20, 0.4)))
    assert difference(comparison).median == pytest.approx(stats.beta.median(15, 7) - 0.4, abs=1e-3)


def test_visits_are_never_pooled():
    wide = pd.read_csv(DATA / "synthetic_blood_pressure.csv")
    long = wide.melt(["patient", "arm"], var_name="visit", value_name="y")
    with pytest.raises(InputError, match="look like before and after"):
        prepared(long, group="arm", subject="patient")
    visit = {"column": "visit", "before": "before", "after": "after"}
    from_long = fitted(long, group="arm", subject="patient", visit=visit)
    assert log_mls(from_long) == pytest.approx(
        log_mls(fitted(wide, outcome="after", before="before", group="arm")), abs=0.01
    )
    design = np.column_stack([np.ones(len(wide)), wide.before, wide.arm == "usual care"])
    assert classical(from_long)["estimate"] == pytest.approx(np.linalg.lstsq(design, wide.after)[0][-1])


@pytest.mark.parametrize(
    ("keys", "from_r"),
    [
        ({"data": DATA / "plantgrowth.csv", "outcome": "weight"}, 1.36021),
        ({"data": DATA / "mtcars.csv", "outcome": "mpg", "predictor": "wt"}, 17.63669),
        ({"data": DATA / "mtcars.csv", "outcome": "mpg", "group": "am", "covariates": "wt"}, -0.83176),
    ],
)
def test_normal_pair_matches_r_bayesfactor(keys, from_r):
    ready, analysis = prepared(**keys)
    ensemble = Ensemble.fit(competing_models(ready.sample, analysis), Engine())
    assert ensemble.members[1].fit.log_ml - ensemble.members[0].fit.log_ml == pytest.approx(from_r, abs=0.01)
    assert classical_results(ready.sample, analysis)["jzs_log_bf10"] == pytest.approx(from_r, abs=0.005)


def test_slope_resists_outliers_and_has_a_band(rng):
    x = rng.uniform(0, 100, 80)
    y = 3 + 0.2 * x + rng.normal(size=80) + np.where(np.argsort(np.argsort(x)) >= 76, -40, 0)
    results = analysed(pd.DataFrame({"x": x, "y": y}), predictor="x").results
    found = results["comparisons"][0]
    assert found["estimand"] == "slope" and found["hdi"][0] < 0.2 < found["hdi"][1] and found["average"]["hdi"][1] < 0.2
    truth = 3 + 0.2 * np.array(results["plots"]["x"])
    assert all(level["hdi"][0] < value < level["hdi"][1] for level, value in zip(results["levels"], truth, strict=True))


def test_poisson_pair_matches_quadrature(rng):
    groups = rng.poisson(3, 40), rng.poisson(4, 30)
    offset = np.log((sum(map(sum, groups)) + 0.5) / 70)

    def log_likelihood(*log_rates):
        return sum(y.sum() * (offset + z) - len(y) * np.exp(offset + z) for y, z in zip(groups, log_rates, strict=True))

    found = np.diff(log_mls(fitted(two_groups(*groups), kind="count")))[0]
    assert found == pytest.approx(independent.grid_log_bf10(log_likelihood), abs=0.01)


def test_overdispersed_counts_make_no_false_claim(rng):
    comparisons = [fitted(two_groups(*rng.negative_binomial(0.5, 0.01, (2, 80))), kind="count") for _ in range(5)]
    assert sum(np.diff(log_mls(each))[0] > np.log(10) for each in comparisons) >= 2, "Poisson alone is fooled"
    for comparison in comparisons:
        assert comparison.ensemble.best.candidate.likelihood == "negative_binomial"
        assert comparison.evidence()["log_bf10"] < np.log(10)


def test_twelve_groups(rng):
    frame = pd.DataFrame({"group": np.repeat([f"g{i}" for i in range(12)], 15), "y": rng.normal(size=180)})
    frame.loc[frame.group == "g10", "y"] += 2.5
    results = analysed(frame, better="higher").results
    assert [each["group"] for each in results["comparisons"] if each["verdict"] in CLAIMS] == ["g10"]
    assert results["inclusion"]["difference"] > np.log(100) and "“g10”" in results["headline"]
    assert results["levels"][10]["p_highest"] > 0.99
    assert sum(each["p_highest"] for each in results["levels"]) == pytest.approx(1)
    assert results["classical"]["p_value"] == pytest.approx(
        stats.f_oneway(*(g.y for _, g in frame.groupby("group"))).pvalue
    )
    assert {model["engine"] for model in results["models"]} == {"importance"}


def test_the_guard_holds_false_alarms_down_over_many_comparisons(rng):
    assert (1 + np.exp(log_multiplicity_odds(11))) ** -11 == pytest.approx(0.5)
    analysis, alone, guarded = prepared(EXERCISE, trials="n")[1], 0, 0
    for _ in range(300):
        events = rng.binomial(60, 0.4, 12)
        furthest = events[[0, 1 + np.abs(events[1:] - events[0]).argmax()]]
        weights = np.append(furthest, 60 - furthest).astype(float)
        sample = Observations(
            "binary", "groups", ("A", "B"), np.array([1.0, 1, 0, 0]), weights, np.array([0, 1, 0, 1]), np.arange(4)
        )
        evidence = Comparison.fit(sample, analysis, Engine().quick).evidence()
        alone += Judge()(evidence)["verdict"] in CLAIMS
        guarded += Judge(log_prior_odds=log_multiplicity_odds(11))(evidence)["verdict"] in CLAIMS
    assert alone / 300 > 0.02 and guarded / 300 <= 0.01


@pytest.mark.parametrize("shift", [0.15, -2.5])
def test_one_sided_factors_match_quadrature_and_average_to_the_two_sided(rng, shift):
    noise = stats.zscore(rng.normal(size=(2, 20)), axis=1)
    frame = two_groups(noise[0], noise[1] + shift)
    results = {side: analysed(frame, hypothesis=side).results for side in ("higher", "lower")}
    higher, lower = (each["comparisons"][0] for each in results.values())
    sides = [each["one_sided"]["log_bf10"] for each in (higher, lower)]
    assert special.logsumexp(sides, b=0.5) == pytest.approx(higher["log_bf10"], abs=0.01)
    assert higher["hdi"] == lower["hdi"]
    expected = independent.two_sample_jzs(noise[0], noise[1] + shift, low=0)
    assert results["higher"]["classical"]["jzs_one_sided_log_bf10"] == pytest.approx(expected, abs=0.002)
    assert sides[0] == pytest.approx(expected, abs=0.5), "near the Normal pair's, since these data are Normal"


def test_informed_prior_is_in_the_outcomes_units(rng):
    y = 1000 * stats.zscore(rng.normal(size=400), ddof=1) + 120
    comparison = fitted(pd.DataFrame({"y": y}), target=0, prior={"effect_centre": 200, "effect_width": 50})
    expected = stats.norm.logpdf(120, 200, np.hypot(50, 50)) - stats.norm.logpdf(120, 0, 50)
    assert np.diff(log_mls(comparison))[0] == pytest.approx(expected, abs=0.03)


def test_filters_and_segments():
    keys = {"data": DATA / "synthetic_shop.csv", "outcome": "bought", "group": "page"}
    frame = pd.read_csv(keys["data"])
    kept = frame[(frame.device != "tablet") & (frame.date <= "2026-03-20") & (frame.help_clicks >= 1)]
    where = {"device": {"not": "Tablet"}, "date": {"max": "2026-03-20"}, "help_clicks": {"min": 1}}
    results = analysed(**keys, where=where, by="device").results
    assert results["rows"]["dropped"] == [{"reason": "left out by the filter", "n": len(frame) - len(kept)}]
    assert {each["label"]: each["n"] for each in results["segments"]} == kept.device.value_counts().to_dict()
    assert not any("verdict" in each for each in results["segments"])
    phones = first(**keys, where=where | {"device": "phone"})
    assert results["segments"][1]["hdi"] == pytest.approx(phones["hdi"], abs=0.005)
