import json

import independent
import numpy as np
import pytest
from scipy import stats
from support import alarms, analysed, difference, fitted, log_mls, prepared, refusal, shared, two_groups

from bayesbrief.designs import exposure
from bayesbrief.evidence.comparison import Comparison
from bayesbrief.inference.engine import Engine
from bayesbrief.inference.posterior import Posterior
from bayesbrief.results.data import Dropped

PER_HOUR = {"kind": "count", "per": "hours"}


def watched(rng, size, rates=(0.002, 0.003), usual_hours=(2000, 500), **columns):
    hours = rng.lognormal(np.log(usual_hours)[:, None], 0.7, (2, size))
    return two_groups(*rng.poisson(hours * np.array(rates)[:, None]), hours=hours.ravel(), **columns)


def log_ratio(comparison):
    ratio = comparison.setup.family.ratio(comparison.setup, comparison.estimating)
    return Posterior.from_stored(ratio.log_posterior)


def test_poisson_pair_matches_quadrature(rng):
    frame = watched(rng, 25)
    totals = frame.groupby("group")[["y", "hours"]].sum().to_numpy()
    offset = np.log((frame.y.sum() + 0.5) / frame.hours.sum())

    def log_likelihood(*logs):
        return sum(y * (offset + z) - hours * np.exp(offset + z) for (y, hours), z in zip(totals, logs, strict=True))

    found = np.diff(log_mls(fitted(frame, **PER_HOUR)))[0]
    assert found == pytest.approx(independent.grid_log_bf10(log_likelihood), abs=0.01)


def test_negative_binomial_evidence_matches_quadrature(rng):
    hours = rng.uniform(1, 9, 16)
    frame = two_groups(*rng.poisson(hours * rng.gamma(2, 1, 16)).reshape(2, -1), hours=hours)
    level, variation = np.linspace(-4, 4, 401)[:, None, None], np.linspace(0.005, 4, 400)[:, None]
    mean, shape = hours * (frame.y.sum() + 0.5) / hours.sum() * np.exp(level), variation**-2
    density = stats.nbinom.pmf(frame.y.to_numpy(), shape, shape / (shape + mean)).prod(axis=2, keepdims=True)
    density *= stats.norm.pdf(level, 0, 2.5) * stats.gamma.pdf(variation, 2, scale=0.5)
    expected = np.log(density.sum() * 0.02 * (variation[1, 0] - variation[0, 0]))
    assert log_mls(fitted(frame, **PER_HOUR))[2] == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize(
    ("study", "keys", "terms"),
    [
        (
            "insurance",
            {"outcome": "Claims", "group": "District", "per": "Holders", "covariates": ["Group", "Age"]},
            {"4": 0},
        ),
        (
            "ships",
            {"outcome": "incidents", "group": "type", "per": "service", "categories": ["year", "period"]},
            {"B": 0, "C": 1, "E": 2},
        ),
    ],
)
def test_rate_ratios_agree_with_r(study, keys, terms):
    references = json.loads(shared("reference/studies/expected.json").read_text())[study]["references"]
    setup = prepared(shared(f"reference/studies/{study}.csv"), kind="count", **keys)[0].setup
    for label, index in terms.items():
        pair = setup.contrast(setup.sample.labels.index(label) - 1)
        found, reference = log_ratio(Comparison.fit(pair, Engine())), references[index]
        assert found.median == pytest.approx(reference["link_estimate"], abs=0.6 * reference["link_se"])
        assert 0.75 < found.normal_sd / reference["link_se"] < 1.35


def test_the_unit_of_exposure_changes_only_the_scale(rng):
    frame = watched(rng, 30)
    hourly, yearly = fitted(frame, **PER_HOUR), fitted(frame.assign(hours=frame.hours / 8766), **PER_HOUR)
    assert yearly.log_bf10 == pytest.approx(hourly.log_bf10, abs=1e-3)
    assert difference(yearly).median == pytest.approx(8766 * difference(hourly).median, rel=1e-3)


def test_compression_leaves_the_answer_alone(rng, monkeypatch):
    frame = watched(rng, 700, rates=(0.002, 0.0022), age=rng.normal(size=1400))
    frame["y"] = rng.binomial(frame.y, stats.norm.cdf(frame.age / 2))
    setup = prepared(frame, **PER_HOUR, covariates=["age"])[0].setup
    compressed = setup.models()
    monkeypatch.setattr(exposure, "FEW_POINTS", 10_000)
    whole = setup.models()
    assert len(compressed.y) < len(whole.y)
    for few, every in zip(compressed.candidates, whole.candidates, strict=True):
        points = np.median(Engine().quick.fit(few.target).points, axis=0, keepdims=True)
        assert few.target.log_density(points) == pytest.approx(every.target.log_density(points), abs=0.05)


def test_adjusted_rates_count_each_row_by_its_exposure(rng):
    is_old = rng.random(400) < 0.5
    hours = np.where(is_old, 100.0, 2000.0)
    frame = two_groups(*rng.poisson(hours * np.where(is_old, 0.1, 0.01)).reshape(2, -1), hours=hours, old=is_old)
    comparison = fitted(frame, **PER_HOUR, covariates=["old"])
    levels, weights = comparison.estimating.draws(comparison.estimating.models.units.levels)
    assert (weights @ levels).mean() == pytest.approx(frame.y.sum() / hours.sum(), rel=0.01)


def test_a_covariate_takes_its_form_from_the_rates(rng):
    size, hours = rng.lognormal(0, 1.5, 600), rng.lognormal(2, 1.5, 600)
    frame = two_groups(*rng.poisson(hours * size**0.5).reshape(2, -1), hours=hours, size=size)
    assert prepared(frame, **PER_HOUR, covariates=["size"])[0].setup.sample.adjusted[0].form == "log"


def test_rows_without_exposure(rng):
    frame = watched(rng, 10)
    frame.loc[[2, 15], ["y", "hours"]] = 0
    assert prepared(frame, **PER_HOUR)[0].rows.dropped == [Dropped(cause="zero_count", column="hours", n=2)]
    frame.loc[2, "y"] = 1
    assert "has events in 'y' although 'hours' is 0" in refusal(frame, **PER_HOUR)
    assert prepared(frame, **PER_HOUR, where={"hours": {"not": "0"}})[0].rows.used == 18
    assert "cannot be below 0" in refusal(frame.assign(hours=-1.0), **PER_HOUR)


def test_neither_a_long_nor_a_short_exposure_makes_a_value_absurd(rng):
    frame = watched(rng, 30, rates=(0.002, 0.002))
    frame.loc[0, ["y", "hours"]], frame.loc[1, ["y", "hours"]] = (2050, 1e6), (1, 3)
    assert "absurd_value" not in alarms(frame, **PER_HOUR)
    frame.loc[40, "y"] = 50_000
    assert "absurd_value" in alarms(frame, **PER_HOUR)


def test_a_subjects_events_and_exposure_add_up(rng):
    frame = watched(rng, 60, machine=np.repeat(np.arange(40), 3))
    added = frame.groupby(["group", "machine"], as_index=False).sum()
    assert log_mls(fitted(frame, **PER_HOUR, subject="machine")) == pytest.approx(log_mls(fitted(added, **PER_HOUR)))


def test_one_row_of_totals_a_group_is_a_poisson_comparison():
    frame = two_groups([120], [190], hours=[40_000, 41_000])
    found = log_ratio(fitted(frame, **PER_HOUR))
    assert found.normal_sd == pytest.approx(np.sqrt(1 / 120 + 1 / 190), rel=0.03)
    assert "extra_variation" in alarms(frame, **PER_HOUR)


def test_no_events_are_not_shown_to_be_negligible():
    frame = two_groups(np.zeros(20), np.zeros(20), hours=np.linspace(5, 15, 40))
    assert analysed(frame, **PER_HOUR, rope=0.01).verdict != "negligible"


@pytest.mark.parametrize("case", ["overdispersed", "rate_follows_exposure"])
def test_rates_that_fit_no_count_model_get_the_ratio_of_their_totals(rng, case):
    hours = rng.lognormal(2, 1, 2000)
    events = rng.poisson(hours**0.6 * rng.gamma(2, 1, 2000))
    if case == "overdispersed":
        hours = rng.uniform(2, 4, 2000)
        events = np.append([400, 500, 600], rng.poisson(hours[3:]))
    frame = two_groups(*events.reshape(2, -1), hours=hours)
    assert alarms(frame, **PER_HOUR)["uneven_counts"].case == case
    comparison = analysed(frame, **PER_HOUR).results["comparisons"][0]
    found, rates = comparison["hdi"], events.reshape(2, -1).sum(axis=1) / hours.reshape(2, -1).sum(axis=1)
    assert comparison["ratio"]["estimate"] == pytest.approx(rates[1] / rates[0], rel=0.02)
    assert found == pytest.approx(difference(fitted(frame, per="hours")).hdi(0.95), abs=0.02 * np.ptp(found))


def test_pairs_get_the_interval_of_a_bootstrap_over_pairs(rng):
    hours = rng.lognormal(3, 0.5, (2, 300))
    events = rng.poisson(hours * rng.gamma(2, 0.5, 300) * [[1], [1.1]])
    frame = two_groups(*events, hours=hours.ravel(), machine=np.tile(np.arange(300), 2))
    chosen = rng.integers(300, size=(4000, 300))
    before, after = events[:, chosen].sum(axis=2) / hours[:, chosen].sum(axis=2)
    expected = np.quantile(after - before, [0.025, 0.975])
    found = difference(fitted(frame, **PER_HOUR, subject="machine")).hdi(0.95)
    assert found == pytest.approx(expected, abs=0.04 * np.ptp(expected))


def test_the_most_influential_row_is_named_by_its_exposure():
    hours = np.linspace(400, 600, 40)
    hours[18] = 2500
    frame = two_groups(np.resize([0, 1, 2], 20), np.resize([2, 3], 20), hours=hours)
    variants = analysed(frame, **PER_HOUR).results["sensitivity"]["variants"]
    assert next(each for each in variants if each.get("count") == 1)["rows"] == ["row 19"]
