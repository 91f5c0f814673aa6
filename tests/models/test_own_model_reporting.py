import json

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats
from support import analysed, counts, first, fitted, prepared, two_groups

from bayesbrief import InputError
from bayesbrief.evidence.draws import draws_tree
from bayesbrief.evidence.one_sided import log_side_ratio
from bayesbrief.inference.engine import Engine
from bayesbrief.robustness.assumptions import prior_findings

WIDE, SPREAD, SIGMA = "Normal(0, 20)", "Normal(0, HalfNormal(5))", {"sigma": "HalfNormal(10)"}


def model(formula, *terms, **priors):
    return {"formula": formula, "priors": dict.fromkeys(["Intercept", *terms], WIDE) | SIGMA | priors}


@pytest.fixture
def trial(rng):
    x = rng.normal(size=60)
    site = np.tile(["Ann Lee", "Bo Chen", "Cy Diaz"], 20)
    return two_groups(rng.normal(size=30) + x[:30], rng.normal(3, 1, 30) + x[30:], x=x, site=site)


NULL = {"formula": "y ~ 1", "priors": {"Intercept": WIDE} | SIGMA}


MEANS = {"formula": "y ~ 0 + group", "priors": {"group": WIDE} | SIGMA}


def candidates(frame, **keys):
    ready, _ = prepared(frame, **keys)
    return ready.setup.models().candidates


def test_no_column_name_changes_a_number(trial):
    def numbers(y, group, x):
        frame = trial.drop(columns="site").rename(columns={"y": y, "group": group, "x": x})
        mine = model(f"`{y}` ~ `{group}` + `{x}`", f"`{group}`", f"`{x}`")
        comparison = fitted(frame, outcome=y, group=group, models={"mine": mine})
        tree = draws_tree(comparison.ensemble, comparison, ["A", "B"], 1)
        assert tree.to_netcdf(engine="h5netcdf") and len(tree["posterior"].data_vars) == 6
        return comparison.ensemble.best.fit.log_ml, float(tree["posterior"]["difference"].mean())

    names = ["model", "level", "chain", "draw", "difference", "effect", "sigma", "mu", "nu", "Intercept", "rate"]
    names += ["x_offset", "two words", "a|b~c", "level_dim", "column0"]
    expected = numbers("y", "group", "x")
    for turn in range(len(names)):
        assert numbers(*np.roll(names, turn)[:3].tolist()) == expected


@pytest.mark.parametrize("text", ["group[A] - group[B]", "group[B] - group[A]"])
@pytest.mark.parametrize("baseline", [None, "B"])
def test_a_named_difference_is_the_group_less_the_baseline(trial, text, baseline):
    result = first(trial, models={"two": MEANS, "one": NULL}, difference=text, baseline=baseline)
    means = trial.groupby("group").y.mean()
    assert result["estimate"] == pytest.approx(means[result["group"]] - means[result["baseline"]], abs=0.02)


@pytest.mark.parametrize("text", ["x", "sigma_group[B]", "group[B]", "group[B] - group[B]", "group[C] - group[A]"])
def test_a_difference_that_the_page_would_misname_is_refused(trial, text):
    with pytest.raises(InputError, match="difference"):
        candidates(trial, models={"two": MEANS}, difference=text)


def test_a_difference_that_only_varies_between_sites_is_no_difference(trial):
    varying = {"1|site": SPREAD, "group|site": SPREAD}
    models = {
        "effect": model("y ~ group + (group|site)", "group", **varying),
        "none": model("y ~ 1 + (group|site)", **varying),
        "pooled": model("y ~ 1 + (1|group)", **{"1|group": SPREAD}),
    }
    built = candidates(trial, models=models)
    assert [each.has_difference for each in built] == [True, False, True]
    drawn = [each.target.quantities(np.linspace(0.1, 1, each.target.function.dimension)[None]) for each in built]
    gaps = [np.diff(each["level"]).item() for each in drawn]
    assert gaps == pytest.approx([drawn[0]["column1"].item(), 0, np.diff(drawn[2]["1|column1"]).item()])


@pytest.mark.parametrize("prior", ["Normal(50, HalfNormal(5))", "Normal(0, HalfNormal(5), lower=0)"])
def test_no_part_of_a_cluster_prior_is_dropped(trial, prior):
    with pytest.raises(InputError, match="vary around 0"):
        candidates(trial, models={"mine": model("y ~ group + (1|site)", "group", **{"1|site": prior})})


def test_levels_of_other_columns_are_numbered(trial):
    results = analysed(
        trial, models={"mine": model("y ~ C(group) * site", "C(group)", "site", "C(group):site")}
    ).results
    assert {"C(group)[B]", "site[#2]", "C(group):site[B, #3]"} <= {row["name"] for row in results["coefficients"]}
    assert "Chen" not in json.dumps(results)


def test_levels_average_over_every_row_under_a_log_link(rng):
    x = rng.normal(size=400)
    frame = two_groups(rng.random(200) < 0.2, rng.random(200) < 0.4, x=x).astype({"y": int})
    priors = dict.fromkeys(["Intercept", "group", "x"], "Normal(0, 1)")
    mine = {"formula": "y ~ group + x", "family": "bernoulli", "links": {"p": "log"}, "priors": priors}
    (candidate,) = candidates(frame, models={"mine": mine})
    assert np.isfinite(candidate.target.log_density(candidate.target.starts)).all()
    point = candidate.target.function.flatten({"Intercept": -2, "column1": 0.5, "column2": 0.3})
    level = candidate.target.quantities(point[None])["level"][0]
    assert level == pytest.approx(np.exp([-2, -1.5]) * np.exp(0.3 * x).mean())


@pytest.mark.parametrize(("prior", "expected"), [(WIDE, []), ("Normal(0, 0.05)", ["prior_conflict"])])
def test_prior_conflict_is_noticed_with_further_columns(trial, prior, expected):
    mine = model(["y ~ group + x", "sigma ~ 1"], "x", group=prior, sigma={"Intercept": "Normal(0, 1)"})
    comparison = fitted(trial, models={"mine": mine})
    assert [alarm.code for alarm in prior_findings(comparison, None, "group", Engine())] == expected


@pytest.mark.parametrize(("family", "kind"), [("bernoulli", "binary"), ("poisson", "count")])
def test_prior_conflict_is_noticed_through_a_link(rng, family, kind):
    frame = two_groups(rng.binomial(1, 0.1, 200), rng.binomial(1, 0.7, 200), x=rng.normal(size=400))
    priors = {"Intercept": "Normal(0, 2)", "x": "Normal(0, 1)", "group": "Normal(0, 0.02)"}
    comparison = fitted(
        frame, kind=kind, models={"mine": {"formula": "y ~ group + x", "family": family, "priors": priors}}
    )
    assert [alarm.code for alarm in prior_findings(comparison, None, "group", Engine())] == ["prior_conflict"]


def test_one_sided_beta_factor_in_the_wrong_direction_matches_quadrature():
    comparison = fitted(counts((30, 500), (110, 500)), trials="n", prior={"beta": [1, 1]})
    rate, step = np.linspace(0, 1, 20001, retstep=True)
    terms = stats.beta.logpdf(rate, 31, 471) + stats.beta.logcdf(rate, 111, 391)
    expected = special.logsumexp(terms) + np.log(step / 0.5)
    assert log_side_ratio(comparison.alternative, "lower", Engine()) == pytest.approx(expected, abs=0.02)


def test_one_sided_own_factor_in_the_wrong_direction_matches_quadrature(trial):
    comparison = fitted(trial, models={"two": MEANS})
    sigma = np.linspace(0.5, 8, 3000)[:, None]
    y = pd.DataFrame(trial.y.to_numpy().reshape(2, 30).T)
    variance = 1 / (30 / sigma**2 + 1 / 400)
    mean = variance * y.sum().to_numpy() / sigma**2
    fit = np.log(variance) / 2 + mean**2 / variance / 2 - 30 * np.log(sigma) - (y**2).sum().to_numpy() / sigma**2 / 2
    joint = fit.sum(axis=1) + stats.halfnorm.logpdf(sigma[:, 0], scale=10)
    lower = stats.norm.logcdf((mean[:, 0] - mean[:, 1]) / np.sqrt(2 * variance[:, 0]))
    expected = special.logsumexp(joint + lower) - special.logsumexp(joint) - np.log(0.5)
    assert log_side_ratio(comparison.alternative, "lower", Engine()) == pytest.approx(expected, abs=0.02)
