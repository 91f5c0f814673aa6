import numpy as np
import pandas as pd
from support import alarms


def test_a_rise_and_fall_is_not_called_no_link(rng):
    x, noise = rng.uniform(-3, 3, 150), rng.normal(0, 0.5, 150)
    assert alarms(pd.DataFrame({"x": x, "y": x**2 + noise}), predictor="x")["curved_link"].effect == "withhold"
    for steady in (np.exp(x), x, 0):
        assert set(alarms(pd.DataFrame({"x": x, "y": steady + noise}), predictor="x")) <= {"uneven_spread"}
