import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import fitted, prepared

NAMES = ["store", "outlet", "week", "date", "batch", "year", "id", "count", "n", "visit", "end_date", "region", "zz"]


def numbers_from(names):
    rng = np.random.default_rng(5)
    number, stamp = np.arange(48) % 4 + 1, 20260101 + rng.integers(20, size=48)
    columns = [number + rng.normal(size=48), np.repeat(["A", "B"], 24), number, stamp, rng.normal(size=48)]
    frame = pd.DataFrame(dict(zip(names, columns, strict=True)))
    evidence = fitted(frame, outcome=names[0], group=names[1], covariates=names[2:4]).evidence()
    return [evidence.main.log_bf10, *evidence.main.posterior.values[::40]]


@pytest.fixture(scope="module")
def under_plain_names():
    return numbers_from(list("abcde"))


@settings(max_examples=6)
@given(names=st.permutations(NAMES))
def test_renaming_columns_changes_no_estimate(under_plain_names, names):
    assert numbers_from(names[:5]) == under_plain_names


@given(names=st.permutations(NAMES), keys=st.sampled_from(["covariates", "by", "order_by", "subject", "before"]))
def test_renaming_columns_changes_no_input_of_the_models(names, keys):
    rng = np.random.default_rng(6)
    columns = [rng.normal(size=60), np.repeat(["A", "B"], 30), np.arange(60) // 3 + 20260101, rng.normal(size=60)]
    setups = []
    for each in (list("abcd"), names[:4]):
        frame = pd.DataFrame(dict(zip(each, columns, strict=True)))
        setups.append(prepared(frame, outcome=each[0], group=each[1], **{keys: each[2]})[0].setup)
    assert setups[0].choice == setups[1].choice
    for part in ("y", "weight", "group", "predictors"):
        assert np.array_equal(getattr(setups[0].sample, part), getattr(setups[1].sample, part))
