import numpy as np
import pandas as pd
import pytest
from support import (
    DATA,
    classical,
    fitted,
    log_mls,
    prepared,
    two_groups,
    withholds,
)

from bayesbrief import InputError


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
    with pytest.raises(InputError, match="look like before and after"):
        prepared(long, group="arm", subject="patient")
    visit = {"column": "visit", "before": "before", "after": "after"}
    from_long = fitted(long, group="arm", subject="patient", visit=visit)
    assert log_mls(from_long) == pytest.approx(
        log_mls(fitted(wide, outcome="after", before="before", group="arm")), abs=0.01
    )
    design = np.column_stack([np.ones(len(wide)), wide.before, wide.arm == "usual care"])
    assert classical(from_long)["estimate"] == pytest.approx(np.linalg.lstsq(design, wide.after)[0][-1])
