import pandas as pd
import pytest
from support import alarms, withholds

ROWS, COLUMNS = 400, 120


def dated(days):
    return pd.Timestamp("2025-01-01") + pd.to_timedelta(days, unit="D")


@pytest.fixture
def noise(rng):
    kinds = [
        lambda: rng.normal(size=ROWS),
        lambda: rng.integers(12, size=ROWS),
        lambda: [f"u{each}" for each in rng.integers(12, size=ROWS)],
        lambda: dated(rng.integers(90, size=ROWS)),
    ]
    return pd.DataFrame({f"c{index}": kinds[index % 4]() for index in range(COLUMNS)})


def test_unrelated_columns_raise_nothing(rng, noise):
    assert not alarms(noise.assign(group=rng.integers(2, size=ROWS), y=rng.normal(size=ROWS)))


@pytest.mark.parametrize("varies", ["level", "effect"])
def test_a_cluster_shows_among_many_columns(rng, noise, varies):
    site = rng.integers(20, size=ROWS)
    group = site % 2 if varies == "level" else rng.integers(2, size=ROWS)
    y = rng.normal(size=20)[site] * (1 if varies == "level" else 2 * group - 1) + rng.normal(size=ROWS)
    frame = noise.assign(group=group, y=y, zz=[f"u{each}" for each in site])
    assert alarms(frame)["repeated_identifier"].fixes[0] == {"cluster": "zz"}


def test_drift_shows_among_many_dates(rng, noise):
    day = rng.integers(40, size=ROWS)
    frame = noise.assign(group=rng.random(ROWS) < 0.1 + day / 50, y=day / 15 + rng.normal(size=ROWS), zz=dated(day))
    assert withholds(frame) == ["drifting_mix"] and alarms(frame)["drifting_mix"].facts["column"] == "zz"
