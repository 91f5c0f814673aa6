"""Families, offsets, curves and automatic priors of the analyst's own models."""

import bambi as bmb
import numpy as np
import pandas as pd
import pytest
from scipy import special, stats

from bayesbrief import InputError
from bayesbrief.config.analysis import Analysis
from bayesbrief.config.messages import validate
from bayesbrief.evidence.stacking import stacking_weights
from bayesbrief.inference.engine import Engine
from bayesbrief.models.custom_automatic import automatic_priors
from bayesbrief.sources.reading import table_from_frame
from bayesbrief.stages.prepare import prepare

X = np.linspace(1, 3, 12)
SHARES = np.linspace(0.15, 0.7, 12)
COUNTS = np.array([0, 2, 1, 4, 3, 3, 7, 5, 9, 6, 8, 11])


def built(y, models, columns=None, **keys):
    analysis = validate(Analysis, {"data": "data", "outcome": "y", "models": models, **keys})
    frame = pd.DataFrame({"y": y, "x": X, "n": np.arange(12, 24), "arm": list("ab") * 6} | (columns or {}))
    return prepare(table_from_frame(frame, analysis.read), analysis).setup.models()


def one(formula, family="gaussian", **priors):
    return {"formula": formula, "family": family, "priors": priors}


LINE = 0.2 + 0.3 * X
MEAN = special.expit(LINE)


@pytest.mark.parametrize(
    ("y", "model", "keys", "expected"),
    [
        (SHARES, one("y ~ x", "beta"), {}, stats.beta.logpdf(SHARES, MEAN, 1 - MEAN)),
        (SHARES, one("y ~ x", "lognormal"), {}, stats.norm.logpdf(np.log(SHARES), LINE) - np.log(SHARES)),
        (SHARES, one("log(y) ~ x"), {}, stats.norm.logpdf(np.log(SHARES), LINE) - np.log(SHARES)),
        (COUNTS, one("p(y, n) ~ x", "binomial"), {"trials": "n"}, stats.binom.logpmf(COUNTS, range(12, 24), MEAN)),
        (
            COUNTS,
            one("y ~ x + offset(log(n))", "poisson"),
            {},
            stats.poisson.logpmf(COUNTS, np.arange(12, 24) * np.exp(LINE)),
        ),
    ],
)
def test_each_likelihood_is_of_the_outcome_as_recorded(y, model, keys, expected):
    target = built(y, {"mine": model}, **keys).candidates[0].target
    point = target.function.flatten({"Intercept": 0.2, "column2": 0.3})
    _, pointwise = target.function.log_densities(point[None], {})
    assert pointwise[0] @ target.weights == pytest.approx(expected.sum())


def test_the_evidence_of_an_ordinal_model_matches_quadrature():
    answers = np.repeat([1, 2, 5], [3, 5, 4])
    (candidate,) = built(answers, {"mine": one("y ~ 1", "ordinal", threshold="Normal(0, 2)")}).candidates
    grid, step = np.linspace(-10, 10, 801, retstep=True)
    low, high = special.expit(np.meshgrid(grid, grid))
    prior = 2 * np.outer(*[stats.norm.pdf(grid, 0, 2)] * 2)
    evidence = np.sum(prior * low**3 * (high - low).clip(0) ** 5 * (1 - high) ** 4) * step**2
    assert Engine().fit(candidate.target).log_ml == pytest.approx(np.log(evidence), abs=0.01)


@pytest.mark.parametrize(
    ("y", "formula", "family", "keys", "point", "expected"),
    [
        (COUNTS, "y ~ arm + offset(log(n))", "poisson", {}, {"Intercept": -1}, 17.5 * np.exp([-1, -0.5])),
        (SHARES, "y ~ arm", "lognormal", {}, {"Intercept": -1}, np.exp([-1, -0.5])),
        (COUNTS % 3, "y ~ arm", "ordinal", {"at_least": 2}, {"threshold": [1, 0]}, special.expit([-2, -1.5])),
    ],
)
def test_levels_are_in_the_outcomes_units(y, formula, family, keys, point, expected):
    target = built(y, {"mine": one(formula, family)}, group="arm", **keys).candidates[0].target
    assert target.quantities(target.function.flatten(point | {"column1": 0.5})[None])["level"][0] == pytest.approx(
        expected
    )


def test_automatic_priors_of_a_normal_regression_are_bambis():
    draft = built(SHARES, {"mine": one("y ~ x + arm")}).drafts["mine"]
    theirs = bmb.Model(
        "y ~ x + arm", pd.DataFrame({"y": SHARES, "x": X, "arm": pd.Categorical(list("ab") * 6)})
    ).parameters
    for slot, prior in automatic_priors(draft).items():
        expected = theirs["mu"].terms[slot.key[0]].prior if slot.term else theirs["sigma"].prior
        assert prior.distribution.name == expected.name
        assert prior.distribution.arguments == pytest.approx(
            {key: np.ravel(each)[0] for key, each in expected.args.items()}
        )


@pytest.mark.parametrize("model", [one("y ~ x", "laplace"), one(["y ~ x", "sigma ~ x"]), one("y ~ I(1 / x)", "gamma")])
def test_automatic_priors_do_not_depend_on_the_unit(model):
    y = SHARES + 0.02 * COUNTS % 0.1
    small, large = (Engine().quick.fit(built(y * unit, {"mine": model}).candidates[0].target) for unit in (1, 1e6))
    assert large.log_ml + 12 * np.log(1e6) == pytest.approx(small.log_ml, abs=0.15)


def test_a_prior_left_out_on_both_sides_cancels_in_the_bayes_factor():
    models = {"line": one("y ~ x", x="Normal(0, 1)"), "flat": one("y ~ 1")}
    line, flat = built(SHARES, models, {"x": X + 2000}, predictor="x").candidates
    assert line.priors["Intercept"] == flat.priors["Intercept"] and line.priors["sigma"] == flat.priors["sigma"]


@pytest.mark.parametrize(
    ("y", "models", "keys", "message"),
    [
        (SHARES, [one("y ~ arm"), one("y ~ 1")], {"group": "arm"}, "nothing for 'arm'.*arbitrary"),
        (SHARES, [one("y ~ arm + x", arm="Normal(0, 1)"), one("y ~ 1")], {"group": "arm"}, "nothing for 'x'"),
        (COUNTS, [one("y ~ x"), one("y ~ x", "poisson")], {}, "a density.*a probability"),
        (COUNTS, [one("y ~ x", "binomial"), one("y ~ 1", "bernoulli")], {"trials": "n"}, "single trials"),
        (COUNTS, [one("p(y, n) ~ x", "binomial")], {}, "set `trials: n`"),
        (COUNTS, [one("log(y) ~ x")], {}, "above 0.*1 of 12 rows"),
        (COUNTS, [one("log(y) ~ x", "t")], {}, "only the gaussian"),
        (COUNTS + 1, [one("y ~ x", "beta")], {}, "between 0 and 1"),
        (SHARES, [one("y ~ log(x - 1)")], {}, "no finite value"),
        (SHARES, [one("y ~ C(x)")], {}, "11 coefficients for 12"),
        (SHARES, [one("y ~ x + x**2")], {}, r"Write a curve as"),
        (SHARES, [one("y ~ log(x, 2)")], {}, "not allowed"),
        (SHARES, [one("y ~ bs(x, df=open(x))")], {}, "not allowed"),
        (SHARES, [one("y ~ I(x**9**9)")], {}, "not allowed"),
        (SHARES, [one("y ~ I(x.real)")], {}, "not allowed"),
    ],
)
def test_mistakes_are_named(y, models, keys, message):
    with pytest.raises(InputError, match=message):
        built(y, dict(zip("ab", models, strict=False)), **keys)


def test_stacking_weights_match_a_closed_form():
    """With two kinds of cell, the best mixture gives each kind its observed share."""
    elpd = np.log([[0.9, 0.2, 0.05], [0.1, 0.8, 0.05]])
    assert stacking_weights(elpd, np.array([55.0, 45.0])) == pytest.approx([0.5, 0.5, 0], abs=1e-5)
