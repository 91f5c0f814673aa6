import pandas as pd
from support import advice, alarms, analysed, withholds


def test_a_rare_group_spelt_as_missing_is_asked_about_until_it_is_named(rng):
    frame = pd.DataFrame({"group": ["A", "B"] * 40 + ["NA"] * 3, "y": rng.integers(2, size=83)})
    leave_out, name = advice(alarms(frame)["stray_group"].message)
    assert analysed(frame).verdict == "withheld"
    assert len(analysed(frame, **leave_out).results["groups"]) == 2 and analysed(frame, **name).verdict != "withheld"
    assert not withholds(frame, baseline="NA") and not withholds(frame[70:])
