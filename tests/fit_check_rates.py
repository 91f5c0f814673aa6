"""How often the checks of an own model's fit speak up. Run `python tests/fit_check_rates.py`; it takes minutes."""

from collections import Counter

import numpy as np
import pandas as pd
from scipy.special import expit

from bayesbrief import compare

rng = np.random.default_rng(7)

# Rows, formula, family, and the outcome given the columns x and z.
RIGHT = [
    (20, "y ~ x", "gaussian", lambda x, z: rng.normal(x)),
    (150, "y ~ x + z", "gaussian", lambda x, z: rng.normal(x + z)),
    (40, "y ~ bs(x, df=7)", "gaussian", lambda x, z: rng.normal(np.sin(2 * x), 0.3)),
    (100, "y ~ x", "t", lambda x, z: x + rng.standard_t(3, len(x))),
    (100, "y ~ x", "lognormal", lambda x, z: rng.lognormal(x)),
    (100, "y ~ x + z", "poisson", lambda x, z: rng.poisson(np.exp(x + z / 2 - 1.5))),
    (200, "y ~ x + z", "bernoulli", lambda x, z: rng.binomial(1, expit(1.5 * x + z - 3))),
    (40, "y ~ x", "binomial", lambda x, z: rng.binomial(20, expit(1.5 * x - 3))),
]
WRONG = [
    (50, "y ~ x", "gaussian", lambda x, z: rng.normal((x - 2) ** 2 / 2)),
    (200, "y ~ x", "bernoulli", lambda x, z: rng.binomial(1, expit(1 - 0.8 * (x - 2) ** 2))),
    (100, "y ~ x", "poisson", lambda x, z: rng.poisson(1 + 3 * x)),
    (100, "y ~ x", "gaussian", lambda x, z: rng.normal(x, 0.3 + x)),
    (100, "y ~ 1", "gaussian", lambda x, z: np.exp(0.8 * z)),
]


def adequacy(rows, formula, family, outcome):
    x, z = rng.uniform(0, 4, rows), rng.normal(size=rows)
    frame = pd.DataFrame({"x": x, "z": z, "y": outcome(x, z), "n": 20})
    models, trials = {"only": {"formula": formula, "family": family}}, "n" if family == "binomial" else None
    return compare(frame, outcome="y", trials=trials, independent_rows=True, models=models).typed.ranking.adequacy


if __name__ == "__main__":
    for name, scenarios, runs in (("right", RIGHT, 75), ("wrong", WRONG, 30)):
        for scenario in scenarios:
            print(name, *scenario[:3], dict(Counter(adequacy(*scenario) for _ in range(runs))), flush=True)
