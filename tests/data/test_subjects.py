import numpy as np
import pytest
from support import prepared, two_groups

from bayesbrief.results.data import Dropped


def test_rows_with_no_subject_are_not_one_subject(rng):
    frame = two_groups(*rng.normal(size=(2, 10)), who=[*(f"p{i}" for i in range(17)), "NA", "NA", "n/a"])
    assert prepared(frame, subject="who")[0].rows.dropped == [Dropped(cause="missing", column="who", n=3)]


def purchases(values):
    return two_groups(*np.reshape(values, (2, -1)), who=np.repeat(np.arange(12), 3))


@pytest.mark.parametrize(
    ("kind", "how", "expected"),
    [
        ("continuous", "sum", "continuous"),
        ("continuous", "max", "continuous"),
        ("binary", "mean", "continuous"),
        ("binary", "sum", "count"),
        ("binary", "max", "binary"),
        ("count", "sum", "count"),
        ("count", "max", "continuous"),
    ],
)
def test_rows_combine_as_asked_and_keep_their_kind_where_they_can(rng, kind, how, expected):
    frame = purchases(rng.binomial(1, 0.3, 36) if kind == "binary" else rng.poisson(4, 36))
    setup = prepared(frame, kind=kind, subject="who", per_subject=how)[0].setup
    assert setup.family.name == expected
    assert sorted(setup.sample.y) == pytest.approx(sorted(frame.groupby("who").y.agg(how)))


def test_a_sum_counts_repeated_rows_and_still_averages_covariates(rng):
    frame = purchases(rng.normal(size=36)).assign(n=rng.integers(1, 4, 36), age=rng.normal(size=36))
    sample = prepared(frame, subject="who", per_subject="sum", row_count="n", covariates=["age"])[0].setup.sample
    written_out = frame.loc[frame.index.repeat(frame.n)].groupby("who")
    assert sorted(sample.y) == pytest.approx(sorted(written_out.y.sum()))
    assert sorted(sample.covariates[:, 0]) == pytest.approx(sorted(written_out.age.mean()))
