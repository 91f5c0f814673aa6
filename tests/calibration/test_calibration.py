import io
from collections import defaultdict
from dataclasses import replace
from datetime import date

import numpy as np
import pytest
from support import pdf_pages

from bayesbrief import compare
from bayesbrief.calibration import shapes
from bayesbrief.calibration.grid import CELLS
from bayesbrief.calibration.pipeline import analyse, scored
from bayesbrief.calibration.rates import rate
from bayesbrief.calibration.scenarios import METHODS, SCENARIOS, SHAPES, Scenario
from bayesbrief.calibration.simulation import SOURCES, planned_runs
from bayesbrief.calibration.summary import summarise
from bayesbrief.calibration.tables import LAYOUTS, as_exported, of_arms, two_groups
from bayesbrief.config.project import ReportStyle
from bayesbrief.designs import DESIGNS
from bayesbrief.families import FAMILIES
from bayesbrief.families.binary import BINARY
from bayesbrief.report.study import render_study, worded_study

CLEAN = {"weight": 1, "claims": False, "covers": True, "claims_segment": None, "withheld_for": [], "cautions": []}


@pytest.mark.parametrize("shape", SHAPES)
def test_the_stated_truth_is_the_population_difference(rng, shape):
    for shift in (0, 0.6):
        scenario = Scenario(shape, shift, (2_000_000, 2_000_000), 3)
        first, second = shapes.draw_groups(scenario, rng)
        assert second.mean() - first.mean() == pytest.approx(shapes.true_mean_difference(scenario), abs=0.025)


def test_every_family_is_simulated_in_every_design_that_it_takes():
    taken = {(family, design.relation) for family in FAMILIES for design in DESIGNS}
    simulated = {(cell.family, LAYOUTS[cell.layout].relation) for cell in CELLS if not cell.clusters}
    assert simulated == {(family, relation) for family, relation in taken if relation in family.relations}


def test_every_method_sees_a_large_shift(rng):
    run = shapes.scenario_run(Scenario("normal", 2, (30, 30), 1), 1, rng)
    assert run["claims"] and all(claims for claims, _ in run["methods"].values())


@pytest.mark.parametrize("layout", ["several_groups", "covariates"])
def test_a_run_is_judged_as_the_product_judges_it(rng, layout):
    trial = as_exported(LAYOUTS[layout].draw(BINARY, 1, 200, rng), rng)
    analysed, reported = analyse(trial, rng), compare(trial.frame, outcome="y", **trial.keys).typed
    for ours, theirs in zip(analysed.judgements, reported.comparisons, strict=True):
        assert ours.verdict == theirs.verdict and ours.log_bf10 == pytest.approx(theirs.log_bf10, abs=0.1)
        assert ours.hdi == pytest.approx(theirs.hdi, abs=0.01)
    assert scored(analysed, trial.truth)["claims"] and not scored(analysed, -trial.truth)["claims"]


def test_alarms_and_refusals_are_counted(rng):
    trial = two_groups(BINARY, 2, 200, rng)
    repeated = trial.frame.assign(user_id=np.arange(400)).loc[np.repeat(np.arange(400), 3)]
    run = scored(analyse(replace(trial, frame=repeated), rng), trial.truth)
    assert run["withheld_for"] and run["covers"] is None and not run["claims"]
    assert analyse(of_arms([rng.normal(size=9), rng.normal(size=1)], {}), rng).withheld_for == ["refused"]


def test_thinning_keeps_a_rate_and_its_error_true(rng):
    """An event of 2% that the screen misses a tenth of the time."""
    found = []
    for _ in range(400):
        score = rng.random(3000)
        weights = np.where(score < 0.1, 1, 15 * (np.arange(3000) % 15 == 0))
        flags = (score < 0.018) | (score > 0.998)
        found.append(rate(list(flags[weights > 0]), list(weights[weights > 0])))
    values = [each.value for each in found]
    assert np.mean(values) == pytest.approx(0.02, abs=0.0006)
    assert np.sqrt(np.mean([each.error**2 for each in found])) == pytest.approx(np.std(values), rel=0.1)


def test_the_full_size_plans_every_table_and_a_share_its_share():
    tables = sum(count for count, _ in SOURCES.values())
    assert len(set(planned_runs(1))) == tables
    assert len(list(planned_runs(1 / 30))) == pytest.approx(tables / 30, abs=1)


def test_the_summary_finds_the_worst_rows_and_renders(rng):
    runs = defaultdict(list, looks=[False] * 100, ranks=[{"nu": rank} for rank in rng.random(200)])
    for cell in CELLS:
        runs[cell.name] = [CLEAN | {"covers": index > 0, "claims": bool(cell.shift)} for index in range(20)]
    runs["survival_slope_shift0"] += [CLEAN | {"covers": None, "withheld_for": ["censoring"]}] * 20
    for scenario in SCENARIOS:
        claims = {"ratings_shift0_n60v20_ratio3": 30, "skewed_shift0_n30v30_ratio1": 22}.get(scenario.name, 5)
        for index, score in enumerate(rng.normal(size=1000) + 1.645 * bool(scenario.shift)):
            answers = {"claims": index < claims, "covers": index >= 50, "covers_average": True}
            runs[scenario.name].append(CLEAN | answers | {"methods": dict.fromkeys(METHODS, (index < claims, score))})
    study = worded_study(summarise([runs], "full", date.today()))

    unmet = [(each.measure, each.data.name, each.standing) for each in study.targets if each.standing != "met"]
    assert unmet == [
        ("false_claims", "Ratings, 60 and 20 rows, spread × 3", "missed"),
        ("false_claims_skewed", "Skewed, 30 and 30 rows", "within_error"),
        ("withheld_by_outcome", "Times to an event", "missed"),
        ("withheld_by_design", "A slope", "missed"),
        ("detection", "Outliers, 30 and 30 rows, shift of 0.6 SD", "missed"),
    ]
    worst = next(each.worst for each in study.targets if each.measure == "false_claims")
    assert (worst.value, worst.error) == pytest.approx((0.03, np.sqrt(0.03 * 0.97 / 1000)))
    assert (study.overall.coverage.value, study.overall.power.value) == (0.95, 1)
    assert [(each.code, each.runs) for each in study.alarms] == [("censoring", 20)]
    assert study.detection[0].detects["welch"].value == pytest.approx(0.5, abs=0.08)
    pages = pdf_pages(io.BytesIO(render_study(study, ReportStyle())[0].pdf))
    assert "14 of 18 targets are met" in pages[0] and "Times to an event, a slope" in " ".join(pages)


def test_the_study_is_outside_the_default_target(study):
    study.configure({"a": {"data": "d.csv", "outcome": "y", "group": "group"}})
    assert "simulate" not in study.run("--dry-run") and "simulate" in study.run("calibration", "--dry-run")
