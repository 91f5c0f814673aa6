import numpy as np
import pandas as pd
import pytest
from support import advice, alarms, withholds


def rates(rng, chances, trials=5000, **columns):
    group = ["A", "B"] * (len(chances) // 2)
    return pd.DataFrame({"group": group, "y": rng.binomial(trials, chances), "n": trials, **columns})


@pytest.mark.parametrize("keys", [{}, {"target": 0.1}])
def test_rows_of_trials_that_vary_beyond_chance_withhold(rng, keys):
    keys, stores = keys | {"trials": "n"}, {"region": list("NNSS") * 10, "store": [f"s{i}" for i in range(40)]}
    frame = rates(rng, rng.beta(20, 180, 40), **stores)
    assert advice(alarms(frame, **keys)["overdispersed"].message)[0] == {"subject": "store"}
    assert not withholds(frame, subject="store", **keys)
    assert "Add a column" in alarms(frame.drop(columns="store"), **keys)["overdispersed"].message
    assert not withholds(rates(rng, np.full(40, 0.1), **stores), **keys)


def test_ups_and_downs_that_the_groups_share_pass(rng):
    day, chances = np.arange(60) // 2, rng.beta(20, 180, 60)
    shared = rates(rng, chances[day], day=day)
    assert not withholds(shared, trials="n") and not withholds(shared, trials="n", covariates="day")
    unshared = rates(rng, chances, day=day)
    assert advice(alarms(unshared, trials="n")["overdispersed"].message)[0] == {"subject": "day"}
    assert not withholds(unshared, trials="n", subject="day")


def test_rates_that_follow_the_predictor_pass(rng):
    dose = np.linspace(-2, 2, 20)
    assert not withholds(rates(rng, 1 / (1 + np.exp(-dose)), dose=dose), trials="n", predictor="dose")


def test_stores_show_across_many_small_rows_of_trials(rng):
    store = np.arange(1200) % 20
    frame = rates(rng, rng.beta(20, 180, 20)[store], trials=30, store=store)
    assert withholds(frame, trials="n") == ["repeated_identifier"]


def test_a_balanced_breakdown_is_not_overdispersed():
    rows = [
        {"group": group, "country": country, "dose": dose, "n": 5000, "y": round(dose * rate * lift)}
        for group, lift in (("A", 1), ("B", 1.2))
        for country, rate in (("US", 100), ("UK", 40))
        for dose in (1.5, 2.5, 4, 6, 9)
    ]
    assert not alarms(pd.DataFrame(rows), trials="n")
