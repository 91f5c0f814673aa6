"""Which of the analyst's models is best, from the settings to the pages."""

import json
from datetime import date

import numpy as np
import pandas as pd
import pytest
from independent import linear_log_ml
from scipy import special, stats
from support import pdf_page_one, shared

from bayesbrief import compare
from bayesbrief.config.project import ReportStyle
from bayesbrief.data.fingerprint import Overlap
from bayesbrief.publish.stored import open_results
from bayesbrief.report.kinds.choice import ChoiceVoice
from bayesbrief.report.overview import render_index, summary_csv
from bayesbrief.report.words.choice import changes_sentences, how_they_differ
from bayesbrief.stages.changes import with_changes


def formulas(family="gaussian", **named):
    return {name: {"formula": formula, "family": family} for name, formula in named.items()}


@pytest.fixture(scope="module")
def arch():
    rng = np.random.default_rng(4)
    x = rng.uniform(0, 4, 60).round(3)
    return pd.DataFrame({"x": x, "y": (3 - (x - 1.5) ** 2 + rng.normal(0, 0.7, 60)).round(3)})


@pytest.fixture(scope="module")
def best(arch):
    return compare(arch, outcome="y", models=formulas(line="y ~ x", bend="y ~ poly(x, 2)"))


@pytest.fixture(scope="module")
def tied(arch):
    models = formulas(line="y ~ x", bend="y ~ poly(x, 2)", wiggle="y ~ bs(x, df=4)")
    return compare(arch, outcome="y", predictor="x", models=models, report={"show_values": False})


def test_without_priors_the_models_are_ranked_by_loo_and_get_no_evidence(arch, best):
    assert (best.verdict, best.results["choice"]) == ("best_model", {"best": "bend", "tied_with": []})
    assert best.models[["log_ml", "probability"]].isna().all(axis=None)
    assert best.models.stacking_weight["bend"] > 0.9 and "poly(x, 2)" in best.draws["posterior"]

    # Under a flat prior, each left-out residual is Student-t.
    design, freedom = np.vander(arch.x, 3), len(arch) - 4
    hat = design @ np.linalg.pinv(design)
    residuals, leverage = arch.y - hat @ arch.y, np.diag(hat)
    variance = (residuals @ residuals - residuals**2 / (1 - leverage)) / freedom / (1 - leverage)
    exact = stats.t.logpdf(residuals / (1 - leverage), freedom, scale=np.sqrt(variance)).sum()
    assert best.models.elpd_loo["bend"] == pytest.approx(exact, abs=0.3)
    miss = best.typed.ranking.fit_of("bend").typical_miss
    assert miss == pytest.approx(np.abs(residuals / (1 - leverage)).mean(), rel=0.02)


def test_with_stated_priors_the_probabilities_match_a_closed_form(arch):
    priors = {"Intercept": "Normal(0, 5)", "x": "Normal(0, 5)", "sigma": "HalfNormal(3)"}
    models = {
        name: {"formula": "y ~ x + I(x**2)", "priors": priors | {"I(x**2)": f"Normal(0, {sd})"}}
        for name, sd in {"near": 1, "wide": 3, "vague": 100}.items()
    }
    result = compare(arch, outcome="y", models=models)
    design = np.vander(arch.x, 3, increasing=True)
    exact = special.softmax([linear_log_ml(arch.y.to_numpy(), design, [0] * 3, [5, 5, sd], 3) for sd in (1, 3, 100)])
    assert result.models.probability.to_numpy() == pytest.approx(exact, abs=0.005)
    assert 1 < exact[0] / exact[1] < 3 and result.results["choice"] == {"best": "near", "tied_with": ["wide"]}
    assert "only in their priors" in how_they_differ(ChoiceVoice(result.typed))[0]


def test_page_one_says_which_how_it_differs_and_how_sure(best, tmp_path):
    page = pdf_page_one(best.to_pdf(tmp_path / "best.pdf"))
    assert "“bend” is the best" in page and "a curve of degree 2 in x, where “line” has a straight line in x" in page
    assert "How sure is that?" in page and "Does it fit? Yes" in page and "Do not act" not in page


def test_a_predictor_that_every_model_has_is_no_contrast(tied):
    assert tied.verdict == "tied_models" and set(tied.typed.standings) == {"bend", "wiggle"}
    assert tied.typed.ranking.simplest == "bend" and tied.results["comparisons"] == []


def test_single_values_stay_out_on_request(arch, best, tied):
    ends = [repr(float(value)) for value in (*arch.min(), *arch.max())]
    shown, hidden = (json.dumps(result.results) for result in (best, tied))
    assert [end for end in ends if f"{end}," in shown or f"{end}]" in shown] == ends
    assert not [end for end in ends if f"{end}," in hidden or f"{end}]" in hidden]


def test_the_best_of_bad_models_is_said_not_to_fit(arch):
    result = compare(arch, outcome="y", models=formulas(line="y ~ x", flat="y ~ 1"))
    assert result.results["choice"]["best"] == "line" and result.typed.ranking.adequacy == "pattern"
    assert "a pattern in 'x'" in repr(result)


def test_a_fault_in_the_data_withholds_the_choice(arch):
    result = compare(pd.concat([arch] * 2), outcome="y", models=formulas(line="y ~ x"))
    assert (result.verdict, result.results["choice"]["best"]) == ("withheld", None)
    assert result.typed.alarms[0].message in result.headline


def test_a_change_of_leaders_is_a_change_of_verdict(best, tied):
    before, same_rows = open_results(best.results), Overlap(60, 0, 0, 0)
    assert not with_changes(best.typed, before, same_rows).changes.verdict_moved
    assert "before, “bend” was the best" in changes_sentences(ChoiceVoice(with_changes(tied.typed, before, same_rows)))


def test_the_index_and_the_spreadsheet_name_the_best(best):
    assert "<b>1</b> Answered" in render_index([best.typed], ReportStyle(), date.today()).html
    assert ",bend,,,best_model," in summary_csv([best.typed]).decode()


def test_loo_tracks_rs_aic_on_the_motorcycle_data():
    aic = json.loads(shared("reference/studies/expected.json").read_text())["mcycle"]["aic"]
    models = formulas(line="accel ~ times", cubic="accel ~ poly(times, 3)", bs10="accel ~ bs(times, df=10)")
    result = compare(shared("reference/studies/mcycle.csv"), outcome="accel", models=models)
    assert (-2 * result.models.elpd_loo).to_dict() == pytest.approx(aic, abs=2)
    assert (result.results["choice"]["best"], result.typed.ranking.adequacy) == ("bs10", "uneven")
