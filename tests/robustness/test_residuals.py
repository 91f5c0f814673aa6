import numpy as np
import pandas as pd
import pytest
from support import analysed, first, html_of, prepared

from bayesbrief.evidence.comparison import Comparison
from bayesbrief.inference.engine import Engine
from bayesbrief.robustness.residuals import Residuals


def test_a_count_model_that_misses_the_observed_levels_does_not_answer(rng):
    habit = rng.lognormal(1.5, 1.2, 1500)
    frame = pd.DataFrame({"y": rng.poisson(habit), "x": habit})
    results = analysed(frame, kind="count", predictor="x").results
    assert results["comparisons"][0]["estimate"] == pytest.approx(1, abs=0.03)

    priors = {"Intercept": "Normal(1, 3)", "x": "Normal(0, 0.2)", "alpha": "Gamma(2, 0.5)"}
    models = {"line": {"formula": "y ~ x", "family": "negativebinomial", "priors": priors}}
    found = first(frame[:500], kind="count", predictor="x", models=models)
    assert (found["verdict"], found["estimate"]) == ("withheld", None) and "far from those observed" in found[
        "headline"
    ]


def test_a_line_through_a_curve_is_said_not_to_fit(rng):
    x, noise = rng.uniform(0, 5, 60), rng.normal(0, 0.05, 60)
    curved, straight = (analysed(pd.DataFrame({"x": x, "y": y + noise}), predictor="x") for y in (x / (0.3 + x), x))
    assert [alarm["code"] for alarm in curved.results["alarms"]] == ["bent_line"] and not straight.results["alarms"]
    assert "The line does not fit" in html_of(curved)


@pytest.mark.parametrize("kind", ["binary", "count"])
def test_compression_neither_bends_a_flat_line_nor_hides_a_bend(rng, kind):
    x = np.linspace(-1.5, 1.5, 600)

    def bends(log_mean):
        y = rng.poisson(np.exp(log_mean))
        setup = prepared(
            pd.DataFrame({"x": x, "y": y if kind == "count" else y.clip(max=1)}), predictor="x", kind=kind
        )[0].setup
        return Residuals.of(Comparison.fit(setup, Engine().quick), 1).bends

    assert sum(bends(0 * x) for _ in range(10)) <= 1 and bends(-0.9 * x**2)
