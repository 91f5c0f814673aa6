import independent
import numpy as np
import pandas as pd
import pytest
from scipy import stats
from support import DATA, fitted, log_mls


def test_one_sample_against_a_target():
    y = pd.read_csv(DATA / "federer.csv").Time_to_Serve
    comparison = fitted(DATA / "federer.csv", outcome="Time_to_Serve", target=15)
    expected = independent.jzs_log_bf10(stats.ttest_1samp(y, 15).statistic, 20, 19)
    assert np.diff(log_mls(comparison))[0] == pytest.approx(expected, abs=0.01)
