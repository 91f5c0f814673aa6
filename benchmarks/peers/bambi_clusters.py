"""Fit one model with an intercept for each site with Bambi's NUTS and print its LOO score."""

import argparse

import arviz
import bambi
import pandas as pd

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("file", help="CSV with columns named group and site")
parser.add_argument("outcome")
parser.add_argument("family", choices=["gaussian", "bernoulli"])
parser.add_argument("--null", action="store_true", help="leave out the difference between the groups")
options = parser.parse_args()

data = pd.read_csv(options.file, dtype={"group": "category", "site": "category"})
common_terms = "1" if options.null else "1 + group"

model = bambi.Model(f"{options.outcome} ~ {common_terms} + (1 | site)", data, family=options.family)
posterior = model.fit(draws=1000, tune=1000, chains=4, cores=1, progressbar=False, random_seed=0)
model.compute_log_likelihood(posterior)
print(arviz.loo(posterior))
