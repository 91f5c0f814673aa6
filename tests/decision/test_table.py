from math import log

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bayesbrief.decision.table import decide

ROPE = (-1, 1)
numbers = st.floats(-5, 5)
intervals = st.tuples(numbers, numbers).map(sorted).map(tuple)
ropes = st.none() | st.tuples(st.floats(-3, -0.01), st.floats(0.01, 3))
log_factors = st.floats(-20, 20)


@pytest.mark.parametrize(
    ("hdi", "factor", "rope", "others", "verdict"),
    [
        ((2, 3), 1000, ROPE, {"is_sound": False}, "withheld"),
        ((-3, -2), 1000, ROPE, {"average_hdi": (1, 9)}, "mixed"),
        ((-0.5, -0.1), 1000, ROPE, {"average_hdi": (0.1, 0.5)}, "mixed"),
        ((0.2, 0.6), 547, ROPE, {}, "negligible"),
        ((-0.2, 0.6), 0.01, ROPE, {}, "negligible"),
        ((-0.2, 0.6), 0.01, ROPE, {"average_hdi": (-0.2, 4)}, "unsettled"),
        ((-0.2, 0.6), 0.9, ROPE, {"prior_free": (-2, 2)}, "unsettled"),
        ((1.1, 3), 10, ROPE, {}, "matters"),
        ((1.1, 3), 9.9, ROPE, {}, "leaning"),
        ((1.1, 3), 50, ROPE, {"is_fragile": True}, "leaning"),
        ((0.5, 3), 10, ROPE, {}, "different"),
        ((1.1, 3), 1000, None, {}, "different"),
        ((0.1, 3), 1, ROPE, {}, "leaning"),
        ((0.1, 3), 0.99, ROPE, {}, "unsettled"),
        ((-0.1, 3), 50, ROPE, {}, "unsettled"),
        ((-0.01, 0.01), 0.001, None, {}, "unsettled"),
    ],
)
def test_the_table(hdi, factor, rope, others, verdict):
    assert decide(hdi, log(factor), rope, **others).verdict == verdict


def mirrored(interval):
    return interval and (-interval[1], -interval[0])


@given(intervals, log_factors, ropes, st.none() | intervals)
def test_direction_makes_no_difference(hdi, log_bf10, rope, average):
    flipped = decide(mirrored(hdi), log_bf10, mirrored(rope), average_hdi=mirrored(average))
    assert flipped == decide(hdi, log_bf10, rope, average_hdi=average)


@given(intervals, log_factors, st.none() | intervals)
def test_only_the_user_can_say_what_matters(hdi, log_bf10, average):
    assert decide(hdi, log_bf10, None, average_hdi=average).verdict not in ("matters", "negligible")


@given(intervals, log_factors, ropes)
def test_a_claim_needs_both_the_interval_and_the_factor(hdi, log_bf10, rope):
    if decide(hdi, log_bf10, rope).verdict in ("matters", "different"):
        assert log_bf10 >= log(10) and not hdi[0] <= 0 <= hdi[1]


@given(intervals, log_factors, st.floats(0, 10), ropes)
def test_more_evidence_never_weakens_a_verdict(hdi, log_bf10, more, rope):
    strength = {"unsettled": 0, "negligible": 0, "leaning": 1, "different": 2, "matters": 3}
    assert strength[decide(hdi, log_bf10 + more, rope).verdict] >= strength[decide(hdi, log_bf10, rope).verdict]
