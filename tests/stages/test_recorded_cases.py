import independent
import numpy as np
import pandas as pd
import pytest
from support import analysed, fitted, shared

from bayesbrief.models.ensemble import has_difference


@pytest.mark.parametrize(
    ("case", "verdict", "alarm"),
    [
        ("skew_revenue", "mixed", None),
        ("skew_latency_timeouts", "mixed", None),
        ("likert_dominant_mode", "different", None),
        ("revenue_90pct_zeros", "leaning", None),
        ("constant_group", "unsettled", "constant_group"),
        ("typo_1e6", "different", "absurd_value"),
        ("tiny_n3", "unsettled", None),
        ("null_rerun", "unsettled", None),
        ("repeated_rows", "withheld", "repeated_identifier"),
        ("paired", "withheld", "unmarked_pairs"),
        ("ramp_up", "withheld", "drifting_mix"),
        ("iq_appended_twice", "withheld", "duplicated_rows"),
    ],
)
def test_recorded_cases(case, verdict, alarm):
    path = shared(f"traps/cases/{case}.csv")
    results = analysed(path, outcome=pd.read_csv(path).columns[-1]).results
    assert (results["verdict"], [each["code"] for each in results["alarms"]]) == (verdict, [alarm] if alarm else [])


@pytest.mark.parametrize("case", ["core_plus_cluster", "two_clusters", "far_apart_groups"])
def test_recorded_cases_with_several_modes(case):

    frame = pd.read_csv(shared(f"traps/cases/{case}.csv"))
    ensemble = fitted(frame).ensemble
    y = (frame.y.to_numpy() - ensemble.models.units.centre) / ensemble.models.units.scale
    assert ensemble.members[4].fit.log_ml == pytest.approx(independent.student_log_ml(y), abs=0.05)
    assert ensemble.members[0].candidate.priors["log_scale_ratio"][1] == "Normal(0, 1)" and not ensemble.problem
    if case == "core_plus_cluster":
        assert np.exp(ensemble.log_bf(has_difference)) == pytest.approx(0.31, abs=0.01)
