"""Integrated likelihoods against dense algebra and plain quadrature."""

import numpy as np
import pandas as pd
import pytest
from numpy.polynomial.hermite_e import hermegauss
from scipy import special, stats
from support import fitted, prepared

from bayesbrief.inference.engine import Engine
from bayesbrief.inference.weights import resample

NODES, WEIGHTS = hermegauss(80)
LOG_WEIGHTS = np.log(WEIGHTS / WEIGHTS.sum())


def layout(rng, sites=7, rows=90):
    site = rng.integers(sites, size=rows)
    frame = pd.DataFrame({"site": site, "ward": rng.integers(3, size=rows), "rater": rng.integers(5, size=rows)})
    frame = frame.assign(group=rng.choice(["A", "B"], rows), x=rng.normal(size=rows))
    return frame.assign(shift=rng.normal(size=sites)[site] + 0.5 * (frame.group == "B"))


def model(frame, name, **keys):
    models = prepared(frame, **keys)[0].setup.models()
    (target,) = (each.target for each in models.candidates if each.name == name)
    return target, models.units


def log_likelihood(target, point):
    priors = sum(target.function.prior_terms(point[None], target.data).values())
    return (target.log_density(point[None]) - priors)[0]


def same(*columns):
    return np.all([np.equal.outer(*[column.to_numpy()] * 2) for column in columns], axis=0)


@pytest.mark.parametrize("cluster", ["site", "site/ward", ["site", "rater"]])
@pytest.mark.parametrize("compared", [{"group": "group"}, {"predictor": "x"}])
def test_normal_models_equal_the_multivariate_normal(rng, cluster, compared):
    frame = layout(rng)
    frame["y"] = frame["shift"] + rng.normal(size=len(frame))
    target, units = model(frame, "normal_separate_means_equal_spreads_varying", cluster=cluster, **compared)
    point = target.starts[0] + 0.5 * rng.normal(size=target.function.dimension)
    drawn = {name: values.ravel()[0] for name, values in target.quantities(point[None]).items()}

    x = stats.zscore(frame.x) if "predictor" in compared else (frame.group == "B") - 0.5
    factors = [same(frame.site), same(frame.site, frame.ward) if "/" in cluster else same(frame.rater)]
    covariance = drawn["spread"] ** 2 * np.eye(len(frame))
    for index, shared in enumerate(factors):
        covariance += drawn.get(f"level_sd_{index}", 0) ** 2 * shared
        covariance += drawn.get(f"slope_sd_{index}", 0) ** 2 * shared * np.outer(x, x)
        covariance += drawn.get(f"difference_sd_{index}", 0) ** 2 * shared * same(frame.group)
    residuals = (frame.y - units.centre) / units.scale - drawn["common"] - drawn["effect"] * x
    exact = stats.multivariate_normal(cov=covariance).logpdf(residuals)
    assert log_likelihood(target, point) == pytest.approx(exact, abs=1e-6)
    rest, pointwise = target.function.log_densities(point[None], target.data)
    assert pointwise.shape == (1, 7) and rest + pointwise.sum() == pytest.approx(target.log_density(point[None]))


def by_quadrature(frame, log_pmf, common, effect, level_sd, arm_sd=0.0):
    """Over each site's effect and, within that, each arm's."""
    total = 0.0
    for _, site in frame.groupby("site"):
        given_site = 0.0
        for label, arm in site.groupby("group"):
            linear = common + effect * (0.5 if label == "B" else -0.5) + level_sd * NODES[:, None] + arm_sd * NODES
            at_nodes = log_pmf(arm.y.to_numpy()[:, None, None], linear).sum(axis=0)
            given_site += special.logsumexp(at_nodes + LOG_WEIGHTS, axis=1)
        total += special.logsumexp(given_site + LOG_WEIGHTS)
    return total


def bernoulli(y, linear):
    return y * linear - np.logaddexp(0, linear)


@pytest.mark.parametrize(("name", "allowed"), [("separate_rates", 0.01), ("separate_rates_varying", 0.1)])
def test_yes_or_no_models_agree_with_plain_quadrature(rng, name, allowed):
    """Tiny clusters that differ widely are the hardest case. With two effects a cluster, the method is approximate."""
    frame = layout(rng, sites=15, rows=120)
    frame["y"] = rng.binomial(1, special.expit(frame["shift"]))
    target, _ = model(frame, name, cluster="site")
    fit = Engine().quick.fit(target)
    errors = []
    for point in fit.points[resample(fit.log_weights, 8, rng)]:
        drawn = {name: values.ravel()[0] for name, values in target.quantities(point[None]).items()}
        spreads = drawn["level_sd_0"], drawn.get("difference_sd_0", 0)
        exact = by_quadrature(frame, bernoulli, drawn["common"], drawn["effect"], *spreads)
        errors.append(log_likelihood(target, point) - exact)
    assert np.mean(np.abs(errors)) < allowed


def test_identical_clusters_are_integrated_once(rng):
    frame = pd.DataFrame({"site": np.arange(180) // 3, "group": np.resize(["A", "B", "B"], 180)})
    frame["y"] = rng.binomial(1, special.expit(rng.normal(size=60)[frame.site]))
    target, _ = model(frame, "separate_rates", cluster="site")
    drawn = {name: values.ravel()[0] for name, values in target.quantities(target.starts).items()}
    exact = by_quadrature(frame, bernoulli, drawn["common"], drawn["effect"], drawn["level_sd_0"])
    assert len(target.weights) <= 8 and log_likelihood(target, target.starts[0]) == pytest.approx(exact, abs=0.01)


def test_the_errors_of_thousands_of_clusters_do_not_add_up(rng):
    frame = layout(rng, sites=3000, rows=120_000)
    frame["y"] = rng.binomial(1, special.expit(0.7 * frame["shift"]))
    target, _ = model(frame, "separate_rates", cluster="site")
    assert abs(np.sum(target.function.remainder)) > 0.02
    cells = frame.value_counts(["site", "group", "y"]).reset_index()
    fit = Engine().quick.fit(target)
    for point in fit.points[resample(fit.log_weights, 3, rng)]:
        drawn = {name: values.ravel()[0] for name, values in target.quantities(point[None]).items()}
        linear = drawn["common"] + drawn["effect"] * ((cells.group == "B").to_numpy() - 0.5)
        at_nodes = bernoulli(cells.y.to_numpy(), linear + drawn["level_sd_0"] * NODES[:, None]).T
        by_site = pd.DataFrame(at_nodes).mul(cells["count"], axis=0).groupby(cells.site).sum()
        exact = special.logsumexp(by_site + LOG_WEIGHTS, axis=1).sum()
        assert log_likelihood(target, point) == pytest.approx(exact, abs=0.01)


def test_the_evidence_equals_a_grid_over_the_stated_priors(rng):
    """Counts with no effect: a Normal(0, 2.5) level about the mean, and a half-t SD with two degrees of freedom."""
    frame = layout(rng, sites=8, rows=40)
    frame["y"] = rng.poisson(np.exp(0.5 * frame["shift"]))
    target, _ = model(frame, "poisson_equal_rates", kind="count", cluster="site")
    common, sd = np.meshgrid(np.linspace(-4, 4, 161), np.linspace(0.01, 3.99, 200))
    log_joint = stats.norm.logpdf(common, 0, 2.5) + np.log(2) + stats.t.logpdf(sd, 2)
    linear = np.log((frame.y.sum() + 0.5) / len(frame)) + common[..., None] + sd[..., None] * NODES
    for _, site in frame.groupby("site"):
        at_nodes = site.y.sum() * linear - len(site) * np.exp(linear) - special.gammaln(site.y + 1).sum()
        log_joint += special.logsumexp(at_nodes + LOG_WEIGHTS, axis=-1)
    assert Engine().fit(target).log_ml == pytest.approx(special.logsumexp(log_joint) + np.log(0.05 * 0.02), abs=0.02)


def test_nuts_on_every_random_effect_finds_the_same_posterior(rng):
    frame = layout(rng, sites=6, rows=120)
    frame["y"] = rng.binomial(1, special.expit(frame["shift"]))
    member = fitted(frame, cluster="site").ensemble.members[-1]
    sampled = Engine(nuts="always").fit(member.candidate.target)
    weights = special.softmax(member.fit.log_weights)
    assert sampled.engine == "nuts" and not sampled.problem
    assert sampled.points.mean(axis=0) == pytest.approx(weights @ member.fit.points, abs=0.06)
    assert sampled.log_ml == pytest.approx(member.fit.log_ml, abs=0.03)
