from dataclasses import replace

import independent
import numpy as np
import pytest
from scipy import stats
from support import DATA, fitted, log_mls, prepared, two_groups

from bayesbrief.calibration.simulation import ranks_of_truth
from bayesbrief.inference import importance
from bayesbrief.inference.bridge import bridge
from bayesbrief.inference.engine import Engine
from bayesbrief.inference.weights import normalised
from bayesbrief.models.candidate import ModelSet
from bayesbrief.models.ensemble import Ensemble, Member

DARWIN = {"data": DATA / "darwin_maize.csv", "outcome": "height", "group": "fertilisation"}


def only_the_largest(data, **keys):
    ready, _ = prepared(data, **keys)
    models = ready.setup.models()
    return ModelSet(models.candidates[-1:], models.y, models.group, units=models.units)


def test_bridge_recovers_a_known_constant_with_an_honest_error(rng):
    def ratio(x):
        return 3.7 + stats.norm.logpdf(x) - stats.t.logpdf(x, 5, 0.5, 1.3)

    runs = [
        bridge(ratio(rng.normal(size=(8, 200))), np.zeros((8, 200)), ratio(0.5 + 1.3 * rng.standard_t(5, (8, 200))))
        for _ in range(100)
    ]
    estimates, errors = np.transpose(runs)
    assert estimates.mean() == pytest.approx(3.7, abs=0.004)
    assert errors.mean() == pytest.approx(estimates.std(), rel=0.25)


def test_log_evidence_matches_a_closed_form(rng):
    frame = two_groups(rng.normal(5, 2, 9), rng.normal(5, 2, 8))
    comparison = fitted(frame)
    units = comparison.ensemble.models.units
    expected = independent.normal_log_ml((frame.y.to_numpy() - units.centre) / units.scale)
    assert log_mls(comparison)[0] == pytest.approx(expected, abs=0.005)


def test_tight_clusters_are_found_where_one_start_misses_them():
    missed = []
    for core in (22, 24, 26):
        rng = np.random.default_rng(2027)
        y = np.append(rng.normal(10, 0.02, core), rng.normal(20, 2, 40 - core))
        ensemble = fitted(two_groups(y[::2], y[1::2])).ensemble
        units, member = ensemble.models.units, ensemble.members[4]
        expected = independent.student_log_ml((y - units.centre) / units.scale)
        assert member.fit.log_ml == pytest.approx(expected, abs=0.05)
        target = member.candidate.target
        missed.append(expected - Engine(nuts="never").fit(replace(target, starts=target.starts[:1])).log_ml)
    assert max(missed) > 5


def test_hdi_ends_are_within_three_percent_of_a_posterior_sd():
    """A Normal sample under a nearly flat prior has a Student-t posterior."""
    for seed in range(5):
        y = np.random.default_rng(seed).normal(1, 2, 14)
        frame = two_groups(y, []).drop(columns="group")
        ensemble = fitted(frame, target=0, seed=seed, prior={"effect_centre": 0, "effect_width": 1e4}).ensemble
        normal = Ensemble(ensemble.models, [ensemble.members[1]]).posterior(ensemble.models.units.difference)
        exact = stats.t(len(y) - 1, y.mean(), stats.sem(y))
        assert normal.hdi(0.95) == pytest.approx(exact.interval(0.95), abs=0.03 * exact.std())


def test_simulation_based_calibration(rng):
    ranks = [ranks_of_truth(rng) for _ in range(200)]
    for quantity in ranks[0]:
        assert stats.kstest([each[quantity] for each in ranks], "uniform").pvalue > 0.002, quantity


def test_nuts_agrees_with_the_fast_engine():
    models = only_the_largest(**DARWIN)
    fast, nuts = (Ensemble.fit(models, Engine(nuts=mode)) for mode in ("never", "always"))
    one, other = fast.best.fit, nuts.best.fit
    assert (one.engine, other.engine, other.problem) == ("importance", "nuts", None)
    assert other.diagnostics["r_hat"] < 1.01 and other.diagnostics["effective_draws"] > 1000
    assert one.log_ml == pytest.approx(other.log_ml, abs=4 * np.hypot(one.log_ml_error, other.log_ml_error))
    error = other.points.std(axis=0) / np.sqrt(other.diagnostics["effective_draws"])
    assert (np.abs(normalised(one.log_weights) @ one.points - other.points.mean(axis=0)) < 4 * error).all()


def test_a_fit_that_fails_its_check_falls_back_to_nuts(monkeypatch):
    models = only_the_largest(**DARWIN)
    healthy = Ensemble.fit(models, Engine()).best.fit

    def far_too_narrow(log_density, modes, effort, seed):
        return importance.Mixture(np.ones(1), modes[0].centre[None], 1e-4 * modes[0].covariance[None])

    monkeypatch.setattr(importance, "_adapt", far_too_narrow)
    assert "student_t" in Ensemble.fit(models, Engine(nuts="never")).problem.facts["model"]
    rescued = Ensemble.fit(models, Engine())
    assert (rescued.best.fit.engine, rescued.problem) == ("nuts", None)
    assert rescued.best.fit.log_ml == pytest.approx(healthy.log_ml, abs=0.02)


def test_chains_that_sit_in_different_modes_are_a_problem(rng):
    ready, _ = prepared(two_groups(rng.normal(0, 1, 60), rng.normal(200, 1, 60)))
    models = ready.setup.models()
    one_mean_two_spreads = models.candidates[2]
    fit = Engine().fall_back(one_mean_two_spreads.target)
    assert Ensemble.of(models, [Member(one_mean_two_spreads, fit)]).problem.case == "r_hat"
