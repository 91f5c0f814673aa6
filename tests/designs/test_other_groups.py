"""With three or more groups, a contrast draws on the other groups' rows."""

import numpy as np
import pandas as pd
import pytest
from scipy import integrate, stats
from support import analysed, difference, fitted, prepared

from bayesbrief.evidence.comparison import Comparison
from bayesbrief.families import FAMILIES
from bayesbrief.families.lending import with_others
from bayesbrief.inference.engine import Engine

ADJUSTABLE = [family for family in FAMILIES if family.takes_covariates]


def arms(*values, **columns):
    labels = [f"g{index:02}" for index in range(len(values))]
    return pd.DataFrame({"group": np.repeat(labels, list(map(len, values))), "y": np.concatenate(values), **columns})


def contrast(frame, index=0, **keys):
    return prepared(frame, **keys)[0].setup.contrast(index)


def lenders(frame, index=0, **keys):
    return list(with_others(contrast(frame, index, **keys)).sample.labels[2:])


def normal_scores(count):
    return stats.norm.ppf((np.arange(count) + 0.5) / count)


@pytest.mark.parametrize("groups", [3, 30])
def test_the_normal_model_has_the_error_term_of_the_analysis_of_variance(groups, rng):
    sizes = [3, 4, *rng.integers(3, 7, groups - 2)]
    levels = [0, 2, *rng.normal(0, 30, groups - 2)]
    values = [level + rng.uniform(0.8, 1.2) * normal_scores(n) for level, n in zip(levels, sizes, strict=True)]
    ensemble = Comparison.fit(contrast(arms(*values)), Engine()).ensemble.having(likelihood="normal", spreads="equal")

    freedom, n = sum(sizes) - groups, 1 / (1 / 3 + 1 / 4)
    variance = sum(np.sum((each - each.mean()) ** 2) for each in values) / freedom
    t = (values[1].mean() - values[0].mean()) * np.sqrt(n / variance)

    def density(g):  # Rouder et al. 2009, equation 1
        return stats.t.pdf(t, freedom, scale=np.sqrt(1 + n * g)) * stats.invgamma.pdf(g, 0.5, scale=0.25)

    expected = np.log(integrate.quad(density, 0, np.inf)[0] / stats.t.pdf(t, freedom))
    assert ensemble.log_bf(lambda each: each.has_difference) == pytest.approx(expected, abs=0.02)


def test_other_groups_pin_down_a_covariate_that_the_pair_confounds(rng):
    age = np.concatenate([rng.normal(0, 0.3, 12), rng.normal(2, 0.3, 12), rng.normal(1, 2, 200)])
    group = np.repeat(np.arange(6), [12, 12, 50, 50, 50, 50])
    y = np.array([0, 3, 9, -9, 4, 0])[group] + 2 * age + rng.normal(size=len(age))
    frame = arms(*(y[group == index] for index in range(6)), age=age)
    design = np.column_stack([np.ones(len(y)), np.eye(6)[group, 1:], age])
    coefficients, (squares,), *_ = np.linalg.lstsq(design, y)
    error = np.sqrt(squares / (len(y) - 7) * np.linalg.inv(design.T @ design)[1, 1])

    found = difference(Comparison.fit(contrast(frame, covariates="age"), Engine().quick))
    assert found.median == pytest.approx(coefficients[1], abs=0.35 * error)
    assert found.normal_sd == pytest.approx(error, rel=0.12)
    assert difference(fitted(frame[group < 2], covariates="age")).normal_sd > 2 * error


def test_a_group_with_its_own_spread_shape_or_slope_neither_lends_nor_borrows(rng):
    usual = normal_scores(40)
    skewed = np.exp(1.2 * usual) / np.exp(1.2 * usual).std()
    for odd in (5 * usual, usual / 5, skewed, np.zeros(40)):
        frame = arms(usual, usual + 1, odd, usual + 50)
        assert (lenders(frame), lenders(frame, 1)) == (["g03"], [])
    age = rng.normal(size=160)
    frame["age"], frame["y"] = age, np.tile(usual, 4) + age * np.repeat([1, 1, 0, 1], 40)
    assert lenders(frame, covariates="age") == ["g03"]


@pytest.mark.parametrize("family", ADJUSTABLE, ids=lambda family: type(family).__name__)
def test_every_family_borrows_a_covariate(family, rng):
    group = np.repeat(np.arange(4), 80)
    age = rng.normal(np.array([-0.6, 0.6, 0, 0])[group], np.array([0.15, 0.15, 0.8, 0.8])[group])
    study = family.simulate(0.2 * age, rng)
    frame = pd.DataFrame(study.columns).assign(group=np.array(list("ABCD"))[group], age=age)
    keys = study.keys | {"covariates": "age"}
    borrowed, alone = (
        difference(Comparison.fit(contrast(rows, **keys), Engine().quick)) for rows in (frame, frame[group < 2])
    )
    assert abs(borrowed.median) < 3 * borrowed.normal_sd and borrowed.normal_sd < 0.7 * alone.normal_sd


def test_checks_and_looks_describe_the_two_groups(rng):
    frame = arms(*(level + rng.permutation(normal_scores(8)) for level in (0, 3, 0.2, 0.1)), day=np.tile(range(8), 4))
    results = analysed(frame, order_by="day").results
    assert [each["label"] for each in results["checks"]["predictive"]] == ["g00", "g01"]
    assert results["looks"][-1]["n"] == 16 and results["verdict"] == "different"


def test_other_groups_link_two_that_share_no_cluster(rng):
    """Each block holds two of three groups, and never the two that are compared."""
    block = np.repeat(np.arange(24), 2)
    group = np.ravel([(index % 2, 2) for index in range(24)])
    y = rng.normal(0, 10, 24)[block] + np.array([0, 3, 1])[group] + rng.normal(size=48)
    frame = pd.DataFrame({"y": y, "group": np.array(list("ABC"))[group], "block": block})
    gaps = (y[::2] - y[1::2]).reshape(12, 2)
    error = np.sqrt(gaps.var(axis=0, ddof=1).sum() / 12)
    found = difference(Comparison.fit(contrast(frame, cluster="block"), Engine().quick))
    assert found.median == pytest.approx(np.diff(gaps.mean(axis=0))[0], abs=0.5 * error)
    assert found.normal_sd == pytest.approx(error, rel=0.25)
