import independent
import numpy as np
import pandas as pd
import pytest
from scipy import stats
from support import DATA, classical, fitted, log_mls, prepared

from bayesbrief.results.data import Dropped


def test_pairs_by_subject_or_by_column_are_the_one_sample_test():
    long = pd.read_csv(DATA / "sleep.csv")
    wide = long.pivot(index="ID", columns="group", values="extra")
    expected = independent.jzs_log_bf10(stats.ttest_rel(wide.drug2, wide.drug1).statistic, 10, 9)
    by_subject = fitted(long.sample(frac=1, random_state=1), outcome="extra", subject="ID", rounding="none")
    assert np.diff(log_mls(by_subject))[0] == pytest.approx(expected, abs=0.01)
    assert classical(by_subject)["p_value"] == pytest.approx(stats.ttest_rel(wide.drug2, wide.drug1).pvalue)
    assert log_mls(fitted(wide, outcome="drug2", before="drug1", rounding="none")) == pytest.approx(log_mls(by_subject))


def test_a_subject_without_a_pair_is_counted():
    rows = prepared(pd.read_csv(DATA / "sleep.csv").iloc[:-1], outcome="extra", subject="ID")[0].rows
    assert (rows.used, rows.observations, rows.dropped) == (18, 9, [Dropped(cause="no_pair", column="ID", n=1)])
