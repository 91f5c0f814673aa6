"""Layouts that resemble a fault. `tests/guard_rates.py` measures the rates."""

import guard_rates
import numpy as np
import pytest
from support import alarms, withholds


@pytest.mark.parametrize(
    ("make", "settings"),
    [
        (guard_rates.rotation, (18, 9, 6)),
        (guard_rates.rotation, (45, 9, 0)),
        (guard_rates.rounds, (500, 0.1)),
        (guard_rates.batches, (40, 30)),
        (guard_rates.ramp, (500, 0)),
        (guard_rates.segments, (200, 0)),
    ],
)
def test_clean_tables_pass(rng, make, settings):
    assert not any(guard_rates.stopped_by(*make(rng, *settings)) for _ in range(8))


def test_equal_clusters_with_few_events_are_not_copies(rng):
    frame, keys = guard_rates.schools(rng, 18, 100, 0)
    frame.loc[[3, 40, 120, 170], "y"] = 1
    assert "duplicated_rows" not in alarms(frame, **keys)


def test_units_that_could_be_alike_by_chance_draw_a_caution(rng):
    frame, _ = guard_rates.units(rng, 20, 10, 0)
    within = frame.y - frame.groupby("zz").y.transform("mean")
    within /= np.sqrt(np.sum(within**2) / 180)
    signs = np.repeat(np.resize([1, 1, -1, -1], 20), 10)

    def with_f_ratio(ratio):
        return frame.assign(y=within + signs * np.sqrt(ratio * 18 / 200))

    assert not alarms(with_f_ratio(1.2))
    caution = alarms(with_f_ratio(1.9))["repeated_identifier"]
    assert caution.effect == "warn" and "`cluster: zz`" in caution.message
    assert withholds(with_f_ratio(3)) == ["repeated_identifier"]
