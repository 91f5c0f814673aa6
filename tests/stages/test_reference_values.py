import json
from functools import cache
from itertools import product

import numpy as np
import pandas as pd
import pytest
from independent import linear_log_ml
from support import difference, fitted, log_mls, prepared, shared

from bayesbrief.config.prior import Prior
from bayesbrief.designs.linear import linear_design
from bayesbrief.designs.link import IDENTITY
from bayesbrief.evidence.model_table import model_table
from bayesbrief.families.continuous.jzs import Moments, jzs_log_bf10
from bayesbrief.inference.engine import Engine
from bayesbrief.inference.weights import normalised


def entries(*quantities, **fields):
    everything = json.loads(shared("reference/expected.json").read_text())
    found = [
        e for e in everything if e["quantity"] in quantities and all(e[key] == value for key, value in fields.items())
    ]
    assert found
    return found


def keys_for(entry):
    params = entry["params"]
    keys = {key: entry[key] for key in ("outcome", "group", "baseline") if entry[key]}
    keys |= {"subject": entry["pair_id"]} if entry["design"] == "paired" else {}
    keys |= {"target": params["mu0"]} if entry["design"] == "one_sample" else {}
    keys |= {"covariates": params["covariate"]} if "covariate" in params else {}
    keys |= (
        {"predictor": params["predictors"][0], "covariates": params["predictors"][1:]} if "predictors" in params else {}
    )
    return keys | {"data": shared(f"reference/data/{entry['dataset']}"), "independent_rows": True}


@cache
def _prepared(keys):
    return prepared(**json.loads(keys) | {"data": shared(json.loads(keys)["data"])})


def ready_for(entry):
    return _prepared(json.dumps(keys_for(entry), default=str))


def check(found, entry):
    assert found == pytest.approx(entry["value"], abs=entry["tolerance"]), (
        entry["id"],
        entry["quantity"],
        entry["params"],
    )


SIDES = {"two-sided": 0, "greater": 1, "less": -1}


def textbook_model(outcome, group, family, means, sigmas, m, s, a, b):
    terms = {"one": ("1", "Intercept"), "separate": (f"0 + {group}", group)}
    priors = {terms[means][1]: f"Normal({m}, {s})", "sigma": {terms[sigmas][1]: f"Normal({a}, {b})"}}
    return {
        "formula": [f"{outcome} ~ {terms[means][0]}", f"sigma ~ {terms[sigmas][0]}"],
        "family": "t" if family == "student_t" else "gaussian",
        "priors": priors | ({"nu": "Gamma(2, 0.1)"} if family == "student_t" else {}),
    }


def test_classical_tests():
    picks = {"t": "statistic", "df": "df", "p": "p_value", "ci95_low": 0, "ci95_high": 1}
    wanted = {f"{test}_{part}": pick for test in ("welch", "paired", "one_sample") for part, pick in picks.items()}
    wanted |= {"anova_F": "statistic", "ols_adjusted_diff": "estimate", "ols_adjusted_diff_ci95_low": 0}
    for entry in entries(*wanted):
        ready, _ = ready_for(entry)
        results, pick = (
            ready.setup.family.classical(ready.setup.on(ready.complete)).model_dump(),
            wanted[entry["quantity"]],
        )
        check(results[pick] if isinstance(pick, str) else results["ci95"][pick] + entry["params"].get("mu0", 0), entry)


def test_bayesfactor_package():
    for entry in entries("jzs_log_bf10", "anova_log_bf10", "regression_log_bf10", "ancova_log_bf_group"):
        params = entry["params"]
        if len(params.get("predictors", [])) > 1:
            continue  # several predictors tested jointly, which is not one of the designs
        scale = params.get("r") or params["r_fixed"]
        scale *= np.sqrt(2) if entry["design"] in ("k_groups", "covariate_adjusted") else 1
        ready, _ = ready_for(entry)
        moments = Moments.of(linear_design(ready.complete, ready.setup.design, IDENTITY, Prior(), scale))
        check(jzs_log_bf10(moments, scale, SIDES[params.get("alternative", "two-sided")]), entry)


def test_normal_pair_of_the_ensemble_is_jzs():
    for entry in entries("jzs_log_bf10", design="two_independent"):
        is_default = entry["params"] == {"r": pytest.approx(2**-0.5), "alternative": "two-sided"}
        if is_default and entry["dataset"] != "cookie_cats.csv":  # its absurd value is left out of the models
            found = np.diff(log_mls(fitted(**keys_for(entry), rounding="none")))[0]
            assert found == pytest.approx(entry["value"], abs=0.01), entry["id"]


def test_rates_under_beta_priors():
    for entry in entries("log_bf_separate_vs_equal", design="two_proportions"):
        comparison = fitted(**keys_for(entry), prior={"beta": [1, 1]})
        check(comparison.evidence().main.log_bf10, entry)
        for higher in entries("prob_p2_gt_p1", **{key: entry[key] for key in ("dataset", "outcome", "group")}):
            assert difference(comparison).p_above(0) == pytest.approx(higher["value"], abs=5e-4)


@pytest.mark.parametrize("dataset", ["eprices.csv", "iqs2.csv"])
def test_textbook_models(dataset):
    example = entries("dic", dataset=dataset)[0]
    variants = list(product(("normal", "student_t"), ("one", "separate"), ("one", "separate")))
    priors = [example["params"][key] for key in "msab"]
    models = {"_".join(each): textbook_model(example["outcome"], example["group"], *each, *priors) for each in variants}
    ensemble = fitted(**keys_for(example), models=models).ensemble
    rows = [row.model_dump() for row in model_table(ensemble, [], Engine()).rows]

    def position(entry):
        return variants.index(tuple(entry["params"][key] for key in ("family", "means", "sigmas")))

    for entry in entries(
        "log_marginal_likelihood", "elpd_waic", "p_waic", "dic", "p_d", "p_v", "dic_pv", dataset=dataset
    ):
        check(rows[position(entry)][entry["quantity"].replace("log_marginal_likelihood", "log_ml")], entry)
    # Where plain PSIS is optimistic the product refits, so it must match one of the two.
    for plain, exact in zip(
        entries("elpd_loo", dataset=dataset), entries("elpd_loo_exact", dataset=dataset), strict=True
    ):
        row = rows[position(plain)]
        expected = exact if row["loo_refits"] else plain
        assert row["elpd_loo"] == pytest.approx(expected["value"], abs=plain["tolerance"]), plain["id"]

    largest, group = ensemble.members[-1], example["group"]
    drawn = {each.name: largest.quantities[variable] for variable, each in largest.candidate.coefficients.items()}
    means, scales = drawn[group], np.exp(drawn[f"sigma_{group}"])
    draws = {"nu": largest.quantities["nu"], "diff_sigmas": np.diff(scales)[:, 0]}
    draws |= {
        f"{name}_{side}": values[:, j]
        for name, values in (("mu", means), ("sigma", scales))
        for j, side in enumerate(("baseline", "treatment"))
    }
    draws["cohens_d"] = np.diff(means)[:, 0] / np.sqrt(np.mean(scales**2, axis=1))
    for entry in entries(*(f"{name}_mean" for name in draws), dataset=dataset):
        check(normalised(largest.fit.log_weights) @ draws[entry["quantity"].removesuffix("_mean")], entry)


@pytest.mark.parametrize(("group", "levels"), [("gender", ("F", "M")), ("workex", ("No", "Yes"))])
def test_competing_beliefs_about_salaries(group, levels):
    frame = pd.read_csv(shared("reference/data/placement.csv")).dropna(subset="salary")
    frame = frame.assign(salary=frame.salary / 1000)[["salary", group]]
    beliefs = {"same": (290, 290), "separate": (265, 305)}
    models = {
        name: {
            "formula": f"salary ~ 0 + {group}",
            "priors": {
                group: {level: f"Normal({mean}, 20)" for level, mean in zip(levels, means, strict=True)},
                "sigma": "HalfNormal(100)",
            },
        }
        for name, means in beliefs.items()
    }
    design = np.column_stack([frame[group] == level for level in levels]).astype(float)
    expected = [linear_log_ml(frame.salary.to_numpy(), design, means, [20, 20], 100) for means in beliefs.values()]
    assert log_mls(fitted(frame, outcome="salary", group=group, models=models)) == pytest.approx(expected, abs=0.01)
