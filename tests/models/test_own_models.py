import numpy as np
import pandas as pd
import pytest
from independent import linear_log_ml
from scipy import special, stats
from support import DATA, ROOT, analysed, counts, difference, fitted, log_mls, prepared, two_groups

from bayesbrief import InputError
from bayesbrief.config.yaml_text import read_yaml

EXAMPLES = read_yaml(ROOT / "examples/own_models.yaml")["analyses"]


def example(name):
    return EXAMPLES[name] | {"data": ROOT / EXAMPLES[name]["data"]}


SIGMA = {"sigma": "HalfNormal(10)"}


TWO_MEANS = {"formula": "y ~ 0 + group", "priors": {"group": "Normal(0, 5)"} | SIGMA}


def build(frame, model, **keys):
    ready, _ = prepared(frame, models={"mine": model}, **keys)
    return ready.setup.models()


def test_a_log_odds_coefficient_is_not_reported_as_a_rate():
    priors = {"Intercept": "Normal(0, 2)", "group": "Normal(0, 1)"}
    models = {"logit": {"formula": "y ~ group", "family": "bernoulli", "priors": priors}}
    with pytest.raises(InputError, match="logit scale"):
        analysed(counts((10, 100), (20, 100)), trials="n", models=models, difference="group")


def test_competing_beliefs_match_a_closed_form():
    frame = pd.read_csv(DATA / "synthetic_salaries.csv")
    y, groups = frame.salary.to_numpy(), np.column_stack([frame.gender == "women", frame.gender == "men"]) * 1.0
    beliefs = [(groups, [43, 43], [5, 5]), (groups, [41, 45], [2, 2]), (np.ones((len(y), 1)), [43], [5])]
    assert log_mls(fitted(**example("salary_beliefs"))) == pytest.approx(
        [linear_log_ml(y, *each, 10) for each in beliefs], abs=0.01
    )


def test_textbook_model_reproduces_the_published_table():
    results = analysed(**example("textbook")).results
    means = {row["name"]: row["mean"] for row in results["coefficients"] if row["model"] == "two_means"}
    assert [means["group[treat]"], means["group[ctrl]"], means["nu"]] == pytest.approx(
        [101.539, 100.523, 1.862], abs=0.03
    )
    assert [note["code"] for note in results["notes"]] == ["tie_spike"]


def test_best_priors_give_kruschkes_difference():
    comparison = fitted(**example("best"))
    assert difference(comparison).median == pytest.approx(1.02, abs=0.03)
    assert comparison.estimating.best.quantities["nu"].min() > 1


def test_difference_is_averaged_over_the_other_terms(rng):
    sex = rng.choice(["f", "m"], 400, p=[0.25, 0.75])
    frame = two_groups(rng.normal(size=200), rng.normal(size=200) + 4 * (sex[200:] == "m"), sex=sex)
    priors = dict.fromkeys(["Intercept", "group", "sex", "group:sex"], "Normal(0, 10)") | SIGMA
    models = {"interaction": {"formula": "y ~ group * sex", "priors": priors}}
    assert difference(fitted(frame, models=models)).median == pytest.approx(4 * np.mean(sex == "m"), abs=0.3)
    assert difference(fitted(frame, models=models, difference="group[B]")).median == pytest.approx(0, abs=0.5)


def test_without_a_model_of_no_difference_the_verdict_says_so(rng):
    result = analysed(two_groups(rng.normal(size=20), rng.normal(3, 1, 20)), models={"only": TWO_MEANS})
    assert result.verdict == "withheld" and "y ~ 1" in result.headline and result.brief.document.pdf


def test_a_t_model_on_mostly_tied_values_is_withheld(rng):
    frame = two_groups(*rng.choice([3, 4, 5], (2, 40), p=[0.1, 0.8, 0.1]))
    priors = SIGMA | {"nu": "Gamma(2, 0.1, lower=5)"}
    models = {
        "two": {"formula": "y ~ 0 + group", "family": "t", "priors": priors | {"group": "Normal(4, 2)"}},
        "one": {"formula": "y ~ 1", "family": "t", "priors": priors | {"Intercept": "Normal(4, 2)"}},
    }
    assert "collapses" in analysed(frame, models=models).headline


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"priors": {"gruop": "Normal(0, 5)"} | SIGMA}, "'gruop'.*Did you mean 'group'"),
        ({"priors": {"group": "Flat()"} | SIGMA}, "flat prior makes the Bayes factor arbitrary"),
        ({"priors": {"group": "Nromal(0, 5)"} | SIGMA}, "Did you mean 'Normal'"),
        ({"priors": {"group": "Normal(0)"} | SIGMA}, r"must be written Normal\(mu, sigma\)"),
        ({"priors": {"group": "Normal(0, -1)"} | SIGMA}, "must be above 0"),
        ({"priors": {"group": {"A": "Normal(0, 1)"}} | SIGMA}, "one for each of A, B"),
        ({"formula": "y ~ 0 + groups"}, "'groups'.*not a column"),
        ({"formula": "z ~ group"}, "must start with the outcome"),
        ({"formula": "y ~ 1", "priors": {"Intercept": "Normal(0, 1)"} | SIGMA}, "no difference to report"),
        ({"family": "poisson"}, "must hold counts"),
    ],
)
def test_mistakes_are_named(rng, change, message):
    with pytest.raises(InputError, match=message):
        build(two_groups(rng.normal(size=9), rng.normal(size=9)), TWO_MEANS | change)


@pytest.mark.parametrize(
    "change",
    [
        {"formula": "y ~ group + open('MARK', 'w')"},
        {"formula": "y ~ group + {open('MARK', 'w')}"},
        {"formula": "y ~ group + np.save(group)"},
        {"formula": "y ~ group + `open`(group)"},
        {"formula": "y ~ group + log(exec(group))"},
        {"priors": {"group": "Normal(open('MARK', 'w').fileno(), 1)"} | SIGMA},
    ],
)
def test_config_text_is_never_run(rng, tmp_path, monkeypatch, change):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=r"not allowed in a formula|not a known distribution"):
        build(two_groups(rng.normal(size=9), rng.normal(size=9)), TWO_MEANS | change)
    assert not list(tmp_path.iterdir())


def test_hierarchical_models_get_nuts_jobs_of_their_own(study):
    study.configure({"sites": example("sites")})
    assert study.run().count("with NUTS") == 2
    results, frame = study.results("sites"), pd.read_csv(DATA / "synthetic_sites.csv")
    assert [model["engine"] for model in results["models"]] == ["nuts", "nuts"] and not results["alarms"]
    design = np.column_stack([np.ones(len(frame)), frame.method == "new", pd.get_dummies(frame.site)]).astype(float)
    taus = np.linspace(0.05, 20, 200)
    for model, effect_sd in zip(results["models"], (5, 0), strict=True):
        given_tau = [
            linear_log_ml(frame.score.to_numpy(), design, [50] + [0] * 9, [20, effect_sd] + [tau] * 8, 10)
            for tau in taus
        ]
        expected = special.logsumexp(given_tau + stats.halfnorm.logpdf(taus, scale=5)) + np.log(taus[1] - taus[0])
        assert model["log_ml"] == pytest.approx(expected, abs=0.02)


def test_the_group_that_a_difference_subtracts_is_the_baseline(rng):
    frame = pd.DataFrame({"arm": np.repeat(["drug", "usual"], 30), "y": rng.normal(np.repeat([55, 50], 30))})
    models = {"two": {"formula": "y ~ 0 + arm", "priors": {"arm": "Normal(50, 20)", "sigma": "HalfNormal(10)"}}}
    (found,) = analysed(frame, group="arm", models=models, difference="arm[drug] - arm[usual]").results["comparisons"]
    assert (found["group"], found["baseline"]) == ("drug", "usual") and found["estimate"] == pytest.approx(5, abs=0.6)
