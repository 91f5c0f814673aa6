"""The benchmarks time what they say."""

import sys

import pytest
from support import prepared

from bayesbrief.designs import DESIGNS
from bayesbrief.families import FAMILIES
from benchmarks.cases import CASES, case
from benchmarks.goals import faster_than, row
from benchmarks.measure import Cost, measure


def test_the_cases_reach_every_family_in_every_design(rng):
    reached = set()
    for outcome, design in CASES:
        table, keys = case(rng, outcome, design, 200)
        ready, _ = prepared(table, **keys)
        reached.add((ready.inferred.kind, ready.setup.design.name))
    wanted = {
        (family.name, design.name) for family in FAMILIES for design in DESIGNS if design.relation in family.relations
    }
    assert wanted <= reached


def test_a_run_that_is_stopped_or_fails_meets_no_goal(tmp_path):
    for code, limit, problem in (
        ("import time; time.sleep(60)", 0.1, "stopped"),
        ("raise SystemExit(1)", 60, "failed"),
    ):
        cost = measure([sys.executable, "-c", code], tmp_path, limit)
        *_, measured, _, met = row("Work", cost, faster_than("Bambi", 1000, cost, 2))
        assert measured.startswith(problem) and met == "no"


@pytest.mark.parametrize(
    ("peer", "measured", "met"),
    [(8, "2.0x JAGS (8 s)", "yes"), (7, "1.8x JAGS (7 s)", "no"), ("no R", "JAGS skipped (no R)", "")],
)
def test_a_goal_is_met_only_by_a_measurement(peer, measured, met):
    ours = Cost(seconds=4, gigabytes=1)
    assert row("Work", ours, faster_than("JAGS", peer, ours, 2))[-3:] == [measured, "2x JAGS", met]
