import gc
import os

# The tests run two at a time; a pool of BLAS threads in each would only fight over the cores.
os.environ.setdefault("OMP_NUM_THREADS", "1")
# Or each of the many processes that the tests start would compile the package anew.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
# pytest's workers inherit these. As in the workflow's, glibc then keeps the memory of NumPy's short-lived arrays.
os.environ.setdefault("MALLOC_MMAP_THRESHOLD_", str(32 << 20))
os.environ.setdefault("MALLOC_TRIM_THRESHOLD_", str(128 << 20))

import numpy as np
import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure():
    gc.set_threshold(50_000)  # the imported libraries hold no garbage, and are slow to sweep


def pytest_runtest_teardown():
    gc.unfreeze()  # the command freezes all that exists, and Hypothesis then takes its own generator for garbage


@pytest.fixture
def rng():
    return np.random.default_rng(2027)


@pytest.fixture
def study(tmp_path):
    from support import Study

    return Study(tmp_path)


@pytest.fixture
def leaning(rng):
    from scipy import stats
    from support import two_groups

    noise = stats.zscore(rng.normal(size=(2, 40)), axis=1)
    return two_groups(noise[0], noise[1] + 0.5)
