"""Amounts on a log scale, with and without detection limits."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, special, stats
from support import advice, difference, fitted, log_mls, prepared, refusal, shared, table, two_groups

from bayesbrief.inference.posterior import Posterior

POSITIVE = {"kind": "positive"}


def log_ratio(comparison):
    return Posterior.from_stored(comparison.setup.family.ratio(comparison.setup, comparison.estimating).log_posterior)


def written(values, lowest=0, highest=np.inf):
    """As a laboratory reports them."""
    return np.where(values < lowest, f"<{lowest}", np.where(values > highest, f">{highest}", values.astype(str)))


def tobit_log_likelihood(values, lowest, highest, mu, sigma):
    """Of the amounts themselves. The last axis is summed."""
    amount = stats.lognorm(sigma, scale=np.exp(mu))
    terms = np.where(values < lowest, amount.logcdf(lowest), amount.logpdf(values))
    return np.where(values > highest, amount.logsf(highest), terms).sum(axis=-1)


def test_its_evidence_is_that_of_the_logarithms(rng):
    logs = two_groups(rng.normal(0, 1, 25), rng.normal(0.7, 1, 25))
    plain, positive = fitted(logs), fitted(logs.assign(y=np.exp(logs.y)), **POSITIVE)
    assert log_mls(positive) == pytest.approx(log_mls(plain), abs=1e-6)
    assert log_ratio(positive).hdi(0.95) == pytest.approx(difference(plain).hdi(0.95), abs=1e-6)


@pytest.mark.parametrize(("lowest", "highest"), [(0, np.inf), (20, 90)])
def test_its_evidence_matches_quadrature_in_the_outcomes_units(rng, lowest, highest):
    first, second = rng.lognormal(3.3, 0.8, 14), rng.lognormal(4, 0.8, 11)
    comparison = fitted(two_groups(written(first, lowest, highest), written(second, lowest, highest)), **POSITIVE)
    axes = np.linspace(2, 5.5, 50), np.linspace(-1.5, 1.2, 40), np.linspace(-2, 3.5, 60)
    common, log_scale, effect = np.meshgrid(*axes, indexing="ij", sparse=True)
    sigma, steps = np.exp(log_scale), [axis[1] - axis[0] for axis in axes]

    def log_likelihood(gap):
        sides = (first, common - gap / 2), (second, common + gap / 2)
        return sum(tobit_log_likelihood(y, lowest, highest, mu[..., None], sigma[..., None]) for y, mu in sides)

    # The common level's flat prior is on the standardised scale.
    area = np.log(steps[0] * steps[1] / comparison.ensemble.models.units.scale)
    prior = stats.cauchy.logpdf(effect, scale=sigma / np.sqrt(2)) + np.log(steps[2])
    expected = [special.logsumexp(each) + area for each in (log_likelihood(0), log_likelihood(effect) + prior)]
    rows = {row["name"]: row["log_ml"] for row in table(comparison)}
    found = [rows[f"lognormal_{means}_means_equal_spreads"] for means in ("equal", "separate")]
    assert found == pytest.approx(expected, abs=0.02)


def test_it_agrees_with_survreg_on_ozone():
    (expected,) = json.loads(shared("reference/studies/expected.json").read_text())["ozone_lod"]["references"]
    keys = {"outcome": "Ozone", "group": "Month", "baseline": "May"}
    found = log_ratio(fitted(shared("reference/studies/ozone_lod.csv"), **keys, **POSITIVE))
    assert found.median == pytest.approx(expected["link_estimate"], abs=0.6 * expected["link_se"])
    assert 0.75 < np.ptp(found.hdi(0.95)) / np.ptp(np.log(expected["ci95"])) < 1.35


def test_many_censored_rows_with_a_covariate_give_the_maximum_likelihood_ratio(rng):
    treated, age = np.repeat([0, 1], 2000), rng.normal(size=4000)
    values = rng.lognormal(0.5 * treated + 0.8 * age)
    frame = two_groups(*np.split(written(values, 1.2), 2), age=age)
    comparison = fitted(frame, covariates="age", **POSITIVE)

    def deviance(point):
        return -tobit_log_likelihood(
            values, 1.2, np.inf, point[0] + point[1] * treated + point[2] * age, np.exp(point[3])
        )

    best, found = optimize.minimize(deviance, np.zeros(4)).x[1], log_ratio(comparison)
    assert found.median == pytest.approx(best, abs=0.3 * found.normal_sd)
    assert len(comparison.ensemble.models.y) < 2000 and comparison.setup.sample.adjusted[0].form == "line"


def test_summaries_allow_for_what_lies_below_the_limit(rng):
    values = rng.lognormal([[0], [0.5]], 1, (2, 3000))
    setup = prepared(two_groups(*written(values, 1.5)), **POSITIVE)[0].setup
    summaries = setup.family.summaries(setup)
    assert [each.median for each in summaries] == pytest.approx(np.median(values, axis=1), rel=0.06)
    assert [each.mean for each in summaries] == pytest.approx(values.mean(axis=1), rel=0.03)


def test_limits_are_read_from_a_column_for_each_group(rng):
    cells = written(rng.lognormal([[0], [1]], 1, (2, 30)), 1, 6)
    wide = fitted(pd.DataFrame({"A": cells[0], "B": cells[1]}), group_columns=["A", "B"], **POSITIVE)
    assert log_mls(wide) == pytest.approx(log_mls(fitted(two_groups(*cells), **POSITIVE)), abs=1e-6)


def test_counted_limits_equal_repeated_ones():
    frame = two_groups(["<1", "1.5", "2.2", "4", "9"], ["<1", "1.9", "3", "7", "12"], n=[6, 2, 1, 2, 1, 2, 1, 2, 2, 2])
    weighted, repeated = (
        fitted(frame, row_count="n", **POSITIVE),
        fitted(frame.loc[frame.index.repeat(frame.n)], **POSITIVE),
    )
    assert weighted.log_bf10 == pytest.approx(repeated.log_bf10, abs=0.02)


def test_the_average_comes_from_the_amounts_as_they_stand(rng):
    frame = two_groups(rng.lognormal(0, 0.5, 2000), rng.lognormal(-0.2, 1.2, 2000))
    evidence = fitted(frame, **POSITIVE).evidence()
    median, average = (Posterior.from_stored(each.posterior) for each in (evidence.main, evidence.average))
    assert average.median == pytest.approx(np.diff(frame.groupby("group").y.mean())[0], abs=0.1 * average.normal_sd)
    assert median.hdi(0.95)[1] < 0 < average.hdi(0.95)[0]


def test_pairs_give_the_ratio_of_after_to_before(rng):
    before = rng.lognormal(4, 1, 60)
    ratios = rng.lognormal(0.05, 0.15, 60)
    comparison = fitted(pd.DataFrame({"y": before * ratios, "old": before}), before="old", **POSITIVE)
    interval = np.exp(stats.ttest_1samp(np.log(ratios), 0).confidence_interval(0.9))
    assert Posterior.from_stored(comparison.evidence().main.relative).hdi(0.9) == pytest.approx(interval, abs=0.01)


def test_a_pile_is_named_as_it_was_recorded(rng):
    frame = two_groups(*np.maximum(1, rng.lognormal(-0.2, 1, (2, 60))))
    (finding,) = prepared(frame, **POSITIVE)[0].findings
    assert (finding.case, finding.facts) == ("pile_of_amounts", {"value": 1})


@pytest.mark.parametrize("lowest", [0.3, 3])
def test_a_limit_with_no_kind_gets_advice_that_works(rng, lowest):
    frame = two_groups(*written(rng.lognormal(0, 1, (2, 80)), lowest))
    message = refusal(frame)
    assert advice(message) == [POSITIVE] and "empty" not in message
    assert [each.code for each in prepared(frame, **POSITIVE)[0].findings] == ["detection_limit"]


def test_two_bands_stay_a_yes_or_no_outcome():
    frame = two_groups(["<50", ">=50"] * 10, ["<50", ">=50"] * 10)
    assert prepared(frame, event=">=50")[0].inferred.kind == "binary"


@pytest.mark.parametrize(
    ("cell", "keys", "expected"),
    [
        ("0", {}, "holds 0 in row"),
        ("-9", {}, "holds a negative number"),
        ("1", {"target": 0}, "must be above 0"),
        ("1", {"rounding": 0.5}, "`rounding`"),
        ("<1", {"focus": "average"}, "their average is unknown"),
        ("<1", {"subject": "id"}, "cannot be averaged"),
        ("<1", {"outcome": "id", "before": "y"}, "a change from an unknown value"),
    ],
)
def test_what_it_cannot_answer_is_refused(cell, keys, expected):
    frame = two_groups([cell, "2", "3", "5"], ["2", "4", "6", "9"], id=[1, 1, 2, 3, 4, 5, 6, 7])
    assert expected in refusal(frame, **POSITIVE, **keys)


def test_a_group_of_limits_alone_is_refused():
    assert "Group 'A' has fewer than 2" in refusal(two_groups(["<1"] * 5, ["2", "3", "<1", "5", "7"]), **POSITIVE)
