"""Fit one two-group model with Bambi's NUTS and print its LOO score. A whole comparison takes eight runs."""

import argparse
import math

import arviz
import bambi
import pandas as pd

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("file", help="CSV with a column named group")
parser.add_argument("outcome")
parser.add_argument("--family", choices=["gaussian", "t"], default="gaussian")
parser.add_argument("--differ", nargs="*", choices=["mu", "sigma"], default=[], help="what each group has its own of")
options = parser.parse_args()

data = pd.read_csv(options.file, dtype={"group": "category", options.outcome: float})
values = data[options.outcome]


def predictor(parameter: str, prior: bambi.Prior) -> tuple[str, dict[str, bambi.Prior]]:
    """The right-hand side of the parameter's formula, and the prior of its one term."""
    if parameter in options.differ:
        return "0 + group", {"group": prior}
    return "1", {"Intercept": prior}


mu_terms, mu_priors = predictor("mu", bambi.Prior("Normal", mu=values.mean(), sigma=5 * values.std()))
sigma_terms, sigma_priors = predictor("sigma", bambi.Prior("Normal", mu=math.log(values.std()), sigma=2))
formula = bambi.Formula(f"{options.outcome} ~ {mu_terms}", f"sigma ~ {sigma_terms}")

# The t family's degrees of freedom keep Bambi's default prior.
model = bambi.Model(formula, data, family=options.family, priors=mu_priors | {"sigma": sigma_priors})
posterior = model.fit(draws=1000, tune=1000, chains=4, cores=1, progressbar=False, random_seed=0)
model.compute_log_likelihood(posterior)
print(arviz.loo(posterior))
