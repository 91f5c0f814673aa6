import os

# The tests run two at a time; a pool of BLAS threads in each would only fight over the cores.
os.environ.setdefault("OMP_NUM_THREADS", "1")
# Or each of the many processes that the tests start would compile the package anew.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

import numpy as np
import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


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
