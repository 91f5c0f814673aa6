import numpy as np
import pandas as pd
import pytest
from support import (
    advice,
    alarms,
    clustered,
    fitted,
    log_mls,
    prepared,
    refusal,
    two_groups,
    withholds,
)


@pytest.mark.parametrize("column", ["subject", "userId", "Patient ID", "store_id", "cage", "who"])
def test_repeated_units_withhold_until_named(rng, column):
    unit, groups = clustered(rng)
    frame = two_groups(*groups, **{column: unit + 1 if column in ("cage", "userId") else [f"u{i}" for i in unit]})
    assert f"`subject: {column}`" in alarms(frame)["repeated_identifier"].message and withholds(frame)
    means = frame.groupby([column, "group"], as_index=False).y.mean()
    assert log_mls(fitted(frame, subject=column)) == pytest.approx(log_mls(fitted(means[["group", "y"]])), abs=1e-6)
    assert not withholds(frame, independent_rows=True)


@pytest.mark.parametrize("column", ["id", "taster"])
def test_subjects_in_both_groups_withhold(rng, column):
    own = rng.normal(0, 3, 15)
    frame = two_groups(
        own + rng.normal(size=15), own + rng.normal(size=15), **{column: [f"p{i}" for i in range(15)] * 2}
    )
    assert withholds(frame) == ["unmarked_pairs"]


def test_a_few_repeated_identifiers_only_warn(rng):
    frame = two_groups(*rng.normal(size=(2, 500)), user_id=[*range(998), 0, 1])
    assert alarms(frame)["repeated_identifier"].effect == "warn"


@pytest.mark.parametrize("column", ["school", "batch", "who"])
@pytest.mark.parametrize("keys", [{"target": 0}, {"predictor": "x"}])
def test_clusters_withhold_without_groups(rng, column, keys):
    unit, y = clustered(rng, units=6, rows=20)
    x = rng.normal(size=12)[unit] + rng.normal(0, 0.3, 240)
    frame = pd.DataFrame({column: [f"u{i}" for i in unit], "x": x, "y": y.ravel()})
    assert advice(alarms(frame, **keys)["repeated_identifier"].message)[0] == {"subject": column}
    assert not withholds(frame, subject=column, **keys)


def test_clusters_that_cannot_mislead_a_slope_pass(rng):
    unit, y = clustered(rng, units=6, rows=20)
    within, between = rng.normal(size=240), rng.normal(size=12)[unit]
    mostly_tied = np.where(rng.random(240) < 0.8, 5, rng.integers(1, 5, 240))
    for x, outcome in ((within, y.ravel()), (between, 3 * between + within), (between, mostly_tied)):
        assert not withholds(pd.DataFrame({"school": unit, "x": x, "y": outcome}), predictor="x")


@pytest.mark.parametrize(
    ("column", "levels", "order"), [("kind", 5, np.sort), ("origin", 12, np.array), ("region", 12, np.sort)]
)
def test_traits_that_move_the_outcome_are_not_clusters(rng, column, levels, order):
    trait = order(rng.integers(levels, size=300))
    frame = pd.DataFrame({column: [f"t{i}" for i in trait], "y": trait + rng.normal(size=300)})
    assert not withholds(frame, target=0)


@pytest.mark.parametrize(
    ("column", "labels"),
    [("customer", ["new", "returning", "vip"]), ("animal", list("uvwxyz")), ("name", [f"n{i}" for i in range(400)])],
)
def test_a_name_alone_does_not_withhold(rng, column, labels):
    frame = two_groups(*rng.normal(size=(2, 150)), **{column: rng.choice(labels, 300)})
    assert not alarms(frame) and not alarms(frame, target=0)


def test_named_individuals_still_withhold(rng):
    names = np.array(list("abcdefghijklmnopqrst"))
    unit, groups = clustered(rng)
    assert withholds(two_groups(*rng.normal(size=(2, 80)), name=names[unit])) == ["repeated_identifier"]
    assert withholds(two_groups(*rng.normal(size=(2, 20)), customer=np.tile(names, 2))) == ["unmarked_pairs"]
    crossed = two_groups(*groups, animal=names[unit]).assign(group=["A", "B"] * 80)
    assert withholds(crossed) == ["unmarked_pairs"]


def test_three_conditions_per_subject_get_advice_that_works(rng):
    frame = pd.DataFrame({"subject": np.arange(60) // 3, "group": list("ABC") * 20, "y": rng.normal(size=60)})
    subject, where, _ = advice(alarms(frame)["unmarked_pairs"].message)
    assert advice(refusal(frame, **subject)) == [where]
    assert prepared(frame, **subject, **where)[0].setup.design.name == "paired"


def test_a_predictor_that_varies_within_subjects_gets_advice_that_works(rng):
    frame = pd.DataFrame({"subject": np.arange(120) // 10, "x": np.arange(120) % 10 / 7, "y": rng.normal(size=120)})
    fix, _ = advice(alarms(frame, predictor="x")["repeated_identifier"].message)
    assert advice(refusal(frame, predictor="x", subject="subject")) == [fix]
    assert not withholds(frame, predictor="x", **fix)


def test_kinds_and_subdivisions_are_not_subjects(rng):
    assert not alarms(two_groups(*rng.normal(size=(2, 300)), client=rng.choice(["iOS 17", "Android 14", "Web"], 600)))
    arms = np.repeat(["0 mg", "5 mg", "20 mg"], [40, 20, 20])
    assert not alarms(two_groups(rng.normal(size=40), rng.normal(np.repeat([0, 4], 20)), arm=arms))


def test_clusters_show_in_a_table_of_frequencies_and_with_two_to_a_group(rng):
    unit = np.arange(400) // 100
    frame = two_groups(*(2 * (unit % 2) + rng.normal(size=400)).round().reshape(2, -1), zz=[f"u{i}" for i in unit])
    assert withholds(frame) == ["repeated_identifier"]
    assert withholds(frame.value_counts().reset_index(), row_count="count") == ["repeated_identifier"]


@pytest.mark.parametrize("column", ["zz", "region_id", "device_id"])
def test_a_column_named_like_a_key_withholds_only_if_its_rows_are_alike(rng, column):
    unit, groups = clustered(rng, units=20, rows=5)
    assert sum(bool(alarms(two_groups(*y, **{column: unit}))) for y in rng.normal(size=(20, 2, 100))) <= 1
    assert withholds(two_groups(*groups, **{column: unit})) == ["repeated_identifier"]


def adjusted_pairs(rng, count):
    patient = np.tile(np.arange(count), 2)
    y = 3 * rng.normal(size=count)[patient] + rng.normal(size=2 * count)
    return two_groups(*y.reshape(2, -1), patient=patient, x=rng.normal(size=2 * count))


@pytest.mark.parametrize("keys", [{"covariates": "x"}, {"before": "x", "group": "group"}])
def test_adjusted_pairs_get_advice_that_works(rng, keys):
    frame = adjusted_pairs(rng, 20)
    fix, _ = advice(alarms(frame, **keys)["unmarked_pairs"].message)
    assert fix == {"categories": ["patient"]} and not withholds(frame, **keys, **fix)


def test_many_adjusted_pairs_are_told_to_drop_the_covariates(rng):
    frame = adjusted_pairs(rng, 60)
    message = alarms(frame, covariates="x")["unmarked_pairs"].message
    assert "remove `covariates`" in message and not withholds(frame, **advice(message)[0])
