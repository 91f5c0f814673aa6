"""Percentiles, asked for and unasked."""

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats
from support import difference, fitted, prepared, refusal, two_groups, with_typo

from bayesbrief.families.percentile.tail import suspect_tail
from bayesbrief.inference.engine import Engine
from bayesbrief.inference.posterior import Posterior
from bayesbrief.results.data import DataSource
from bayesbrief.robustness.influence import without_influential
from bayesbrief.stages.fit import fit_analysis

P95 = {"focus": "p95"}
SOURCE = DataSource(files=[], sha256="", empty_rows=0, runs_to=None, has_dates=False, date_problem=None)


def bootstrapped(values, subjects, probability, rng):
    """The Bayesian bootstrap, by brute force."""
    order = np.argsort(values)
    weights = np.cumsum(rng.exponential(size=(2000, subjects.max() + 1))[:, subjects[order]], axis=1)
    return values[order][np.argmax(weights >= probability * weights[:, -1:], axis=1)]


def slower_tail(rng, size=3000):
    """Quicker as a rule, but one request in twelve stalls."""
    stalls = np.where(rng.random(size) < 0.08, 3, 1)
    return two_groups(rng.lognormal(5, 0.3, size), stalls * rng.lognormal(4.85, 0.3, size))


@pytest.mark.parametrize("rows_each", [1, 6])
def test_its_interval_is_the_bayesian_bootstraps(rng, rows_each):
    subjects = np.arange(2400) // rows_each
    values = np.exp(rng.normal(size=(2, 2400))[:, subjects] + rng.normal([[0], [0.3]], 0.4, (2, 2400)))
    frame = two_groups(*values, id=np.append(subjects, subjects + 2400))
    found = difference(fitted(frame, subject="id", focus="p90"))
    first, second = (bootstrapped(each, subjects, 0.9, rng) for each in values)
    expected = np.quantile(second - first, [0.025, 0.5, 0.975])
    assert [found.quantile(p) for p in (0.025, 0.5, 0.975)] == pytest.approx(expected, abs=0.07 * np.ptp(expected))


def test_its_evidence_matches_quadrature(rng):
    values = rng.lognormal([[0], [0.4]], 1, (2, 400))
    comparison = fitted(two_groups(*values), **P95)
    events = (values > np.quantile(values, 0.95)).sum(axis=1)
    common, effect = np.meshgrid(np.linspace(-6, 0, 300), np.linspace(-4, 4, 401), sparse=True)
    width = float(comparison.ensemble.best.candidate.target.data["effect_scale"])
    log_joint = stats.norm.logpdf(common, scale=2.5)
    for count, side in zip(events, (-0.5, 0.5), strict=True):
        log_joint = log_joint + stats.binom.logpmf(count, 400, special.expit(common + side * effect))
    with_effect = special.logsumexp(log_joint + stats.norm.logpdf(effect, scale=width)) + np.log(0.02)
    assert comparison.log_bf10 == pytest.approx(with_effect - special.logsumexp(log_joint[200]), abs=0.02)


def test_copies_of_a_subjects_row_add_no_evidence(rng):
    frame = two_groups(*rng.lognormal([[0], [0.4]], 1, (2, 400)), id=np.arange(800))
    once, often = fitted(frame, **P95), fitted(pd.concat([frame] * 5), subject="id", **P95)
    assert often.log_bf10 == pytest.approx(once.log_bf10, abs=0.05)


def test_with_per_subject_it_is_the_percentile_of_the_subjects(rng):
    frame = two_groups(*rng.lognormal(0, 1, (2, 900)), id=np.arange(1800) // 3)
    setup = prepared(frame, subject="id", per_subject="mean", **P95)[0].setup
    means = frame.groupby(["group", "id"]).y.mean()
    expected = [np.quantile(means[label], 0.95, method="averaged_inverted_cdf") for label in "AB"]
    assert [each.level for each in setup.family.summaries(setup)] == pytest.approx(expected)


def test_tied_values_widen_the_interval_by_a_step(rng):
    frame = two_groups(*rng.poisson(2, (2, 20_000)))
    comparison = fitted(frame, kind="count", focus="p90")
    low, high = difference(comparison).hdi(0.95)
    ready = prepared(frame, kind="count", focus="p90")[0]
    assert -1 < low < -0.7 and 0.7 < high < 1
    assert ready.inferred.kind == "count" and [each.code for each in ready.findings] == ["percentile_ties"]


def test_too_few_values_beyond_withhold_and_name_a_percentile_that_works(rng):
    frame = two_groups(rng.normal(size=120), rng.normal(size=900))
    problem = fitted(frame, **P95).evidence()
    assert (problem.code, problem.facts["beyond"], problem.fixes) == ("too_few_beyond", 6, [{"focus": "p90"}])
    assert fitted(frame, **problem.fixes[0]).sound_evidence()


def test_many_rows_of_a_few_subjects_are_too_few(rng):
    subjects = np.arange(4000) // 200
    frame = two_groups(*np.split(rng.normal(size=20)[subjects] + rng.normal(0, 0.3, 4000), 2), id=subjects)
    assert fitted(frame, subject="id", **P95).evidence().case == "subjects"


def test_no_value_is_set_aside_as_absurd(rng):
    ready = prepared(with_typo(slower_tail(rng, 300)), **P95)[0]
    assert ready.rows.used == 601 and not ready.findings


def test_leaving_out_rows_moves_the_estimate(rng):
    comparison = fitted(slower_tail(rng, 400), **P95)
    variants = without_influential(comparison, str, Engine())
    estimates = [Posterior.from_stored(each.evidence.main.posterior).median for each in variants]
    assert difference(comparison).median > estimates[0] > estimates[1]


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"covariates": "x"}, "`focus: p95` cannot be combined with `covariates`"),
        ({"predictor": "x"}, "`focus: p95` cannot be used in a regression design"),
        ({"prior": {"effect_centre": 1, "effect_width": 1}}, "uses no prior"),
    ],
)
def test_what_it_cannot_answer_is_refused(rng, keys, expected):
    assert expected in refusal(slower_tail(rng, 20).assign(x=rng.normal(size=40)), **P95, **keys)


def test_a_limit_matters_only_near_the_percentile(rng):
    frame = slower_tail(rng, 500)
    limited = frame.assign(y=np.where(frame.y > 200, ">200", frame.y.astype(str)))
    assert "beyond a detection limit" in refusal(limited, kind="positive", **P95)
    medians = [difference(fitted(each, kind="positive", focus="p50")).hdi(0.95) for each in (limited, frame)]
    assert medians[0] == pytest.approx(medians[1])


@pytest.mark.parametrize("kind", ["continuous", "positive"])
def test_a_worse_tail_is_found_unasked(rng, kind):
    frame = slower_tail(rng)
    ready, analysis = prepared(frame, kind=kind)
    (contrast,) = fit_analysis(ready, SOURCE, analysis).record.contrasts
    typical, tail = (Posterior.from_stored(each.main.posterior) for each in (contrast.evidence, contrast.tail))
    low, high = tail.hdi(0.95)
    assert typical.hdi(0.95)[1] < 0 < low < np.diff(frame.groupby("group").y.quantile(0.95))[0] < high
    assert contrast.tail.main.log_bf10 > np.log(10)


def test_the_screen_passes_every_tail_that_could_be_claimed(rng):
    frames = [two_groups(*rng.normal([[0], [shift]], 1, (2, 500))) for shift in np.linspace(0, 0.6, 25)]
    skipped = [frame for frame in frames if suspect_tail(prepared(frame)[0].setup) is None]
    assert 5 < len(skipped) < 20 and max(fitted(frame, **P95).log_bf10 for frame in skipped) < np.log(3)


@pytest.mark.parametrize(("size", "keys"), [(150, {}), (3000, {"focus": "typical"}), (3000, {"covariates": "x"})])
def test_no_tail_is_tried_with_few_values_a_focus_or_covariates(rng, size, keys):
    frame = slower_tail(rng, size).assign(x=rng.normal(size=2 * size))
    assert suspect_tail(prepared(frame, **keys)[0].setup) is None
