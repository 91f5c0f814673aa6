import numpy as np
import pandas as pd
import pytest
from support import (
    prepared,
    two_groups,
)

from bayesbrief import InputError


@pytest.mark.parametrize(
    ("columns", "setting"),
    [
        ({"group": ["A", "B"], "y": [100, 150], "reached": [10_000, 10_000]}, "trials: reached"),
        ({"group": [*"AAABBB"], "y": [9, 11, 10, 21, 19, 20], "visitors": [100] * 3 + [200] * 3}, "trials: visitors"),
        ({"group": [*"AABB"], "y": ["yes", "no"] * 2, "count": [10, 90, 30, 70]}, "row_count: count"),
    ],
)
def test_a_table_of_counts_is_not_read_as_single_cases(columns, setting):
    with pytest.raises(InputError, match=setting):
        prepared(pd.DataFrame(columns))
    assert prepared(pd.DataFrame(columns), **dict([setting.split(": ")]))[0].rows.observations >= 200


@pytest.mark.parametrize("means", [[8.5, 8.51], [3.21, 3.9, 3.4, 3.47, 3.02, 4.4]])
def test_means_are_not_read_as_repeated_observations(means):
    with pytest.raises(InputError, match="looks like the mean"):
        prepared(two_groups(*np.reshape(means, (2, -1)), n=500), row_count="n")
