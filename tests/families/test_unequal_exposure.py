import numpy as np
import pytest
from support import advice, alarms, difference, fitted, two_groups, withholds


def depots(rng, usual=(900, 300), power=1.0, spread=0.5, name="miles"):
    """B has fewer breakdowns, and more of them per mile."""
    miles = rng.lognormal(np.log(usual)[:, None], spread, (2, 40)).round()
    expected = np.array([[0.01], [0.015]]) * np.array(usual)[:, None] ** (1 - power) * miles**power
    return two_groups(*rng.poisson(expected), **{name: miles.ravel()})


@pytest.mark.parametrize("keys", [{}, {"kind": "count"}])
@pytest.mark.parametrize(("name", "spread"), [("miles", 0.5), ("PersonYears", 0.5), ("days_observed", 0)])
def test_unequal_exposure_withholds_and_its_advice_turns_the_answer_round(rng, keys, name, spread):
    frame = depots(rng, name=name, spread=spread)
    alarm = alarms(frame, **keys)["unequal_exposure"]
    assert alarm.effect == "withhold" and advice(alarm.message) == [{"per": name}, {"ignore": "unequal_exposure"}]
    assert not withholds(frame, **keys, per=name)
    assert difference(fitted(frame, **keys, per=name)).hdi(0.95)[0] > 0


@pytest.mark.parametrize(
    "changes", [{"usual": (600, 600)}, {"power": 0}, {"power": 2.5}, {"name": "age_years"}, {"name": "weight"}]
)
def test_it_takes_the_name_the_gap_and_the_proportion(rng, changes):
    assert "unequal_exposure" not in alarms(depots(rng, **changes))


def test_measurements_and_adjusted_counts_are_quiet(rng):
    frame = depots(rng)
    assert "unequal_exposure" not in alarms(frame.assign(y=frame.y + rng.random(80)))
    assert "unequal_exposure" not in alarms(frame, kind="count", covariates=["miles"])
