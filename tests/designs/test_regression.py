import numpy as np
import pandas as pd
from support import analysed


def test_slope_resists_outliers_and_has_a_band(rng):
    x = rng.uniform(0, 100, 80)
    y = 3 + 0.2 * x + rng.normal(size=80) + np.where(np.argsort(np.argsort(x)) >= 76, -40, 0)
    results = analysed(pd.DataFrame({"x": x, "y": y}), predictor="x").results
    found = results["comparisons"][0]
    assert found["estimand"] == "slope" and found["hdi"][0] < 0.2 < found["hdi"][1] and found["average"]["hdi"][1] < 0.2
    truth = 3 + 0.2 * np.array(results["plots"]["x"])
    assert all(level["hdi"][0] < value < level["hdi"][1] for level, value in zip(results["levels"], truth, strict=True))
