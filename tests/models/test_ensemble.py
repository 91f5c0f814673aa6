from dataclasses import replace

import numpy as np
import pytest
from support import analysed, counts, fitted, two_groups

from bayesbrief.inference.engine import Engine
from bayesbrief.inference.failure import failure
from bayesbrief.models.ensemble import Ensemble, Member


def spoilt(member, lost=60):
    return Member(
        member.candidate, replace(member.fit, log_ml=member.fit.log_ml - lost, problem=failure("pareto_k", 2))
    )


def test_a_failed_fit_is_not_dismissed_on_its_own_word(rng):
    ensemble = fitted(two_groups(*rng.normal(size=(2, 30)))).ensemble
    *others, largest = ensemble.members
    assert Ensemble.of(ensemble.models, [*others, spoilt(largest)]).problem.case == "pareto_k"


def test_a_failed_fit_that_cannot_matter_is_left_out(rng):
    ensemble = fitted(two_groups(*rng.normal([[0], [8]], 1, (2, 40)))).ensemble
    hopeless, *others = ensemble.members
    without = Ensemble.of(ensemble.models, [spoilt(hopeless), *others])
    assert without.problem is None and without.members == others


@pytest.mark.parametrize("failing", ["separate", "every", "of all groups"])
def test_failed_fits_leave_no_numbers_and_still_render(monkeypatch, failing):
    def fit(self, target, needs_nuts=False, real=Engine.fit):
        effects = target.function.parameters.get("effect")
        size = effects.columns.stop - effects.columns.start if effects else 0
        fails = {"separate": size == 1, "every": True, "of all groups": size == 2}[failing]
        return replace(real(self, target), engine="nuts", problem=failure("r_hat", 2)) if fails else real(self, target)

    monkeypatch.setattr(Engine, "fit", fit)
    groups = [(10, 100), (30, 100), (12, 100)][: 2 + (failing == "of all groups")]
    result = analysed(counts(*groups), trials="n", hypothesis="higher", criteria=["wbic", "kfold"])
    results, found = result.results, result.results["comparisons"][0]
    assert results["log_bf_any"] is None and not results["levels"] and not any(results["inclusion"].values())
    assert all(m["probability"] is None and (m["log_ml"] is None) == bool(m["problem"]) for m in results["models"])
    if failing == "of all groups":
        assert found["estimate"] == pytest.approx(0.2, abs=0.03) and results["alarms"][0]["code"] == "cross_check"
    else:
        assert found["verdict"] == "withheld" and [found[key] for key in ("estimate", "hdi", "log_bf10")] == [None] * 3
    assert "the chains disagree" in result.brief.document.html and ">None<" not in result.brief.document.html


def test_a_failed_refit_gives_no_criterion(monkeypatch):
    def fit(self, target, needs_nuts=False, real=Engine.fit):
        is_refit = not np.isclose(target.weights.sum(), 200)
        return replace(real(self, target), problem=failure("pareto_k", 2) if is_refit else None)

    monkeypatch.setattr(Engine, "fit", fit)
    models = analysed(counts((10, 100), (30, 100)), trials="n", criteria=["wbic", "kfold"]).results["models"]
    assert [(model.get("wbic"), model.get("elpd_kfold")) for model in models] == [(None, None)] * 2
