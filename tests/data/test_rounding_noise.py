import numpy as np
import pandas as pd
import pytest
from support import analysed, prepared

from bayesbrief import InputError


def test_rounding_noise_is_not_variation(rng):
    before = rng.uniform(5, 500, 12).round(1)
    for frame in (
        pd.DataFrame({"y": (before - 0.3).round(1), "first": before}),
        pd.DataFrame({"y": before + 0.1, "first": before}),
    ):
        with pytest.raises(InputError, match="never varies"):
            analysed(frame, before="first")
    close = 1e9 + rng.normal(0, 0.01, 5000)
    assert np.abs(prepared(pd.DataFrame({"y": close}), target=1e9)[0].setup.sample.y - close).max() < 1e-4
