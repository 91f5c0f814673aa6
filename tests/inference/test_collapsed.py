"""Regressions with many coefficients, against closed forms and against the rows themselves."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import special
from support import difference, fitted, prepared

from bayesbrief.designs.points import to_points
from bayesbrief.evidence.comparison import Comparison
from bayesbrief.families.continuous.models import continuous_models
from bayesbrief.inference.collapsed import sample_collapsed
from bayesbrief.inference.engine import Engine
from bayesbrief.inference.importance import FULL, QUICK


def wide(rng, rows, columns, effect=0.3):
    frame = pd.DataFrame(rng.normal(size=(rows, columns))).add_prefix("x")
    is_b = rng.random(rows) < special.expit(frame.x0)
    linear = frame.to_numpy() @ rng.normal(0, 0.2, columns) + effect * is_b
    return frame.assign(group=np.where(is_b, "B", "A")), linear, {"covariates": list(frame)}


def normal_log_bf(setup):
    equal, separate = (
        Engine().fit(each.target) for each in setup.choosing(likelihoods=("normal",)).models().candidates[:2]
    )
    return separate.log_ml - equal.log_ml


@pytest.mark.parametrize("rows", [120, 5000])
def test_many_covariates_give_the_closed_form_whether_or_not_they_are_pooled(rng, rows):
    frame, linear, keys = wide(rng, rows, 14, effect=4 / np.sqrt(rows))
    setup = prepared(frame.assign(y=rng.normal(linear)), **keys)[0].setup
    assert (setup.linear().points.pooled is not None) == (rows == 5000)
    assert normal_log_bf(setup) == pytest.approx(setup.classical().jzs_log_bf10, abs=0.02)

    design = np.column_stack([setup.sample.group, np.ones(rows), setup.sample.covariates])
    assert setup.classical().estimate == pytest.approx(np.linalg.lstsq(design, setup.sample.y)[0][0])


def test_thirty_groups_give_the_closed_form(rng):
    group = np.arange(240) % 30
    frame = pd.DataFrame({"group": np.char.add("g", group.astype(str)), "y": rng.normal(group / 40)})
    setup = prepared(frame)[0].setup
    assert normal_log_bf(setup) == pytest.approx(setup.classical().jzs_log_bf10, abs=0.02)


def test_thirty_groups_with_spreads_and_tails_of_their_own_need_no_nuts(rng):
    group = np.arange(300) % 30
    frame = pd.DataFrame({"group": np.char.add("g", group.astype(str)), "y": group / 40 + rng.standard_t(8, 300)})
    largest = prepared(frame)[0].setup.models().candidates[-1].target
    assert largest.function.dimension == 61 and not Engine(nuts="never").fit(largest).problem


def test_both_samplers_agree_on_student_t_models(rng):
    """Eight groups give enough spreads for the warp, and few enough for the plain sampler."""
    group, x = np.arange(160) % 8, rng.normal(size=160)
    frame = pd.DataFrame({"group": np.char.add("g", group.astype(str)), "x": x, "y": x + rng.standard_t(4, 160)})
    target = prepared(frame, covariates="x")[0].setup.models().candidates[-1].target
    plain, collapsed = Engine().fit(replace(target, regression=None)), sample_collapsed(target, FULL, 1)
    assert not (plain.problem or collapsed.problem)
    assert collapsed.log_ml == pytest.approx(plain.log_ml, abs=0.03)


def test_pooling_keeps_the_evidence_of_student_t_models(rng):
    frame, linear, keys = wide(rng, 3500, 10, effect=0.1)
    setup = prepared(frame.assign(y=linear + rng.standard_t(4, 3500)), **keys)[0].setup.choosing(
        likelihoods=("student_t",)
    )
    every_row = to_points(setup.sample, setup.design, setup.family.link, compress=False)
    engine = Engine(effort=replace(QUICK, log_ml_error=0.01))
    pooled, exact = (
        np.array([engine.fit(each.target).log_ml for each in continuous_models(setup, points).candidates[:2]])
        for points in (None, every_row)
    )
    assert np.diff(pooled) == pytest.approx(np.diff(exact), abs=0.05) and pooled == pytest.approx(exact, abs=0.2)


def test_pooling_keeps_a_yes_or_no_answer(rng, monkeypatch):
    frame, linear, keys = wide(rng, 3500, 10)
    frame["y"] = rng.binomial(1, special.expit(linear - 1))
    pooled = fitted(frame, **keys)
    monkeypatch.setattr("bayesbrief.designs.points.FEW_DISTINCT", 10_000)
    exact = Comparison.fit(prepared(frame, **keys)[0].setup, Engine().quick)
    assert (
        "arm" in pooled.ensemble.best.candidate.target.data and "arm" not in exact.ensemble.best.candidate.target.data
    )
    assert pooled.log_bf10 == pytest.approx(exact.log_bf10, abs=0.08)
    assert difference(pooled).median == pytest.approx(difference(exact).median, abs=0.05 * difference(exact).normal_sd)
