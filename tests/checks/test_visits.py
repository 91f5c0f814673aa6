import numpy as np
import pandas as pd
import pytest
from support import (
    DATA,
    alarms,
    classical,
    fitted,
    log_mls,
    two_groups,
    withholds,
)


def test_visits_are_known_by_their_values(rng):
    moment = np.tile([1, 2], 80)
    frame = two_groups(*rng.normal(size=(2, 80)), who=np.arange(160) // 2, zz=moment)
    assert not withholds(frame, subject="who")
    assert withholds(frame.assign(y=frame.y + 3 * (moment == 2) * (frame.group == "B")), subject="who") == [
        "pooled_visits"
    ]


def test_visits_are_never_pooled():
    wide = pd.read_csv(DATA / "synthetic_blood_pressure.csv")
    long = wide.melt(["patient", "arm"], var_name="visit", value_name="y")
    assert withholds(long, group="arm", subject="patient") == ["pooled_visits"]
    visit = {"column": "visit", "before": "before", "after": "after"}
    from_long = fitted(long, group="arm", subject="patient", visit=visit)
    assert log_mls(from_long) == pytest.approx(
        log_mls(fitted(wide, outcome="after", before="before", group="arm")), abs=0.01
    )
    design = np.column_stack([np.ones(len(wide)), wide.before, wide.arm == "usual care"])
    assert classical(from_long)["estimate"] == pytest.approx(np.linalg.lstsq(design, wide.after)[0][-1])


@pytest.mark.parametrize("labels", [["on time", "late"], ["2026-03-01", "2026-03-02"], ["pre-paid", "post-paid"]])
def test_labels_that_fall_by_chance_are_not_visits(rng, labels):
    frame = two_groups(*rng.normal(size=(2, 180)), who=np.arange(360) // 6, zz=rng.choice(labels, 360))
    assert not withholds(frame, subject="who")
    moved = frame.y + 3 * (frame.zz == labels[1]) * (frame.group == "B")
    assert withholds(frame.assign(y=moved), subject="who") == ["pooled_visits"]


@pytest.mark.parametrize("labels", [["pre", "post"], ["Time 1", "Time 2"], ["baseline", "week 4", "week 8"]])
def test_scheduled_visits_withhold_even_if_the_change_is_unclear(rng, labels):
    frame = two_groups(*rng.normal(size=(2, 30)), who=np.arange(60) // len(labels), zz=np.resize(labels, 60))
    assert "look like before and after" in alarms(frame, subject="who")["pooled_visits"].message
