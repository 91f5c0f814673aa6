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


@pytest.mark.parametrize(
    ("first", "second"), [([7, 9, 8], [8, 11, 7]), ([7, 9, 8], [9, 8, 7]), (range(2, 8), range(3, 9))]
)
def test_a_small_study_of_whole_numbers_is_not_a_table_of_frequencies(rng, first, second):
    frame = two_groups(first, second, weight=rng.integers(20, 60, 2 * len(first)))
    assert prepared(frame)[0].rows.observations == len(frame)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ([0, 1], [1, 0]),
        ([3, 2, 1], [3, 2, 1]),
        ([1, 2, 3, 4, 5], [1, 3, 4, 5]),
        ([2, 1, 4, 3], [4, 2, 3, 1]),
        (range(14), range(2, 16)),
    ],
)
def test_a_table_of_frequencies_is_known_by_its_layout(rng, first, second):
    with pytest.raises(InputError, match="row_count: zz"):
        prepared(two_groups(first, second, zz=rng.integers(20, 90, len(first) + len(second))))


def test_a_column_named_like_trials_stops_only_if_it_acts_so(rng):
    total = rng.poisson(np.repeat([36, 46], 50))
    assert prepared(two_groups(*rng.poisson(8, (2, 50)), total=total))[0].rows.observations == 100
    total = rng.integers(100, np.repeat([600, 1200], 50))
    for rate in (0.2, 0.002):
        with pytest.raises(InputError, match="trials: total"):
            prepared(two_groups(*rng.binomial(total, rate).reshape(2, -1), total=total))
    assert prepared(two_groups(*rng.integers(1, 6, (2, 50)), total=total))[0].rows.observations == 100
