import io
from datetime import date

import numpy as np
import pytest
from support import pdf_pages

from bayesbrief.calibration import simulation
from bayesbrief.calibration.scenarios import CLUSTER_PARTS, FAMILY_PARTS, LOOK_PARTS, METHODS, SCENARIOS, Scenario
from bayesbrief.calibration.summary import summarise
from bayesbrief.config.project import ReportStyle
from bayesbrief.report.study import render_study, worded_study


@pytest.mark.parametrize("shape", ["normal", "outliers", "skewed", "ratings"])
def test_the_stated_truth_is_the_population_difference(rng, shape):
    for shift in (0, 0.6):
        scenario = Scenario(shape, shift, (2_000_000, 2_000_000), 3)
        first, second = simulation.draw_groups(scenario, rng)
        assert second.mean() - first.mean() == pytest.approx(simulation.true_mean_difference(scenario), abs=0.025)


def test_every_method_sees_a_large_shift(rng):
    run = simulation.compare_methods(Scenario("normal", 2, (30, 30), 1), rng)
    assert run["verdict"] == "different" and all(claims for claims, _ in run["methods"].values())


def test_the_summary_finds_the_worst_scenario_and_renders(rng):
    def runs(scenario):
        false_claims = 30 if scenario.name == "ratings_shift0_n60v20_ratio3" else 5
        scores = rng.normal(size=1000) + 1.645 * bool(scenario.shift)
        covers = [dict.fromkeys(("named", "average"), i >= 50) for i in range(1000)]
        return [
            {"methods": dict.fromkeys(METHODS, (i < false_claims, scores[i])), "verdict": "x", "covers": covers[i]}
            for i in range(1000)
        ]

    parts = [{"part": name, "runs": runs(scenario)} for name, scenario in SCENARIOS.items()]
    parts += [{"part": part, "runs": [{"claims": False}] * 10} for part in LOOK_PARTS]
    rates = [
        {"family": "Count", "shift": i % 2, "claims": i < 2, "covers": i >= 10 if i < 90 else None} for i in range(100)
    ]
    parts += [{"part": part, "runs": rates} for part in (*FAMILY_PARTS, *CLUSTER_PARTS)]
    parts.append({"part": "ranks", "runs": [{"nu": rank} for rank in rng.random(200)]})
    study = worded_study(summarise(parts, "full", date.today()))
    symmetric, *others = study.targets
    assert (symmetric.scenario, symmetric.value) == ("ratings_shift0_n60v20_ratio3", 0.03)
    assert symmetric.error == pytest.approx(np.sqrt(0.03 * 0.97 / 1000))
    assert [target.is_met for target in study.targets] == [False, *[True] * 5, *[False] * 6]
    assert [target.value for target in study.targets[-2:]] == pytest.approx([80 / 90, 80 / 90])
    assert [target.value for target in study.targets[-5:-2]] == pytest.approx([1 / 50, 80 / 90, 1 / 50])
    assert study.power[0].detects["welch"].value == pytest.approx(0.5, abs=0.08) and others[-6].value == 1
    assert "5 of 12 targets are met" in pdf_pages(io.BytesIO(render_study(study, ReportStyle())[0].pdf))[0]


def test_the_study_is_outside_the_default_target(study):
    study.configure({"a": {"data": "d.csv", "outcome": "y", "group": "group"}})
    assert "simulate" not in study.run("--dry-run") and "simulate" in study.run("calibration", "--dry-run")
