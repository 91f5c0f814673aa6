import numpy as np
import pandas as pd
import pytest
from scipy import integrate, stats
from support import DATA, prepared

from bayesbrief.inference.engine import Engine
from bayesbrief.models.ensemble import Ensemble


def zellner_siow(y, columns):
    """Against the intercept alone, as in Liang et al. (2008)."""
    n, p = len(y), len(columns)
    left = np.linalg.lstsq(np.column_stack([np.ones(n), *columns]), y)[1][0] / (n * y.var())

    def joint(log_g):
        g = np.exp(log_g)
        return (
            g
            * stats.invgamma.pdf(g, 0.5, scale=n / 16)
            * (1 + g) ** ((n - 1 - p) / 2)
            / (1 + g * left) ** ((n - 1) / 2)
        )

    return np.log(integrate.quad(joint, -10, 25, points=[0, 3, 6, 9])[0])


def test_the_jzs_factor_of_an_adjusted_slope_is_that_of_bayesfactor(rng):
    x, other = rng.normal(size=(2, 40))
    y = 0.4 * x + 5 * other + rng.normal(size=40)
    frame, sides = pd.DataFrame({"x": x, "other": other, "y": y}), []
    for hypothesis in ("higher", "lower"):
        ready, _ = prepared(frame, predictor="x", covariates="other", hypothesis=hypothesis)
        found = ready.setup.family.classical(ready.setup).model_dump()
        sides.append(np.exp(found["jzs_one_sided_log_bf10"]))
    assert found["jzs_log_bf10"] == pytest.approx(zellner_siow(y, [x, other]) - zellner_siow(y, [other]), abs=1e-4)
    assert np.mean(sides) == pytest.approx(np.exp(found["jzs_log_bf10"])) and sides[0] > sides[1]


@pytest.mark.parametrize(
    ("keys", "from_r"),
    [
        ({"data": DATA / "plantgrowth.csv", "outcome": "weight"}, 1.36021),
        ({"data": DATA / "mtcars.csv", "outcome": "mpg", "predictor": "wt"}, 17.63669),
        ({"data": DATA / "mtcars.csv", "outcome": "mpg", "group": "am", "covariates": "wt"}, -0.83176),
    ],
)
def test_normal_pair_matches_r_bayesfactor(keys, from_r):
    ready, _ = prepared(**keys)
    ensemble = Ensemble.fit(ready.setup.models(), Engine())
    assert ensemble.members[1].fit.log_ml - ensemble.members[0].fit.log_ml == pytest.approx(from_r, abs=0.01)
    assert ready.setup.family.classical(ready.setup).model_dump()["jzs_log_bf10"] == pytest.approx(from_r, abs=0.005)
