import numpy as np
import pandas as pd
import pytest
from support import DATA, ROOT, advice, alarms, fitted, log_mls, prepared, two_groups, withholds

from bayesbrief.config.project import check_project
from bayesbrief.config.yaml_text import read_yaml
from bayesbrief.errors import InputError


def clustered(rng, units=10, rows=8):
    unit = np.repeat(np.arange(2 * units), rows)
    return unit, (rng.normal(0, 2, 2 * units)[unit] + rng.normal(size=len(unit))).reshape(2, -1)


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
    assert alarms(frame)["repeated_identifier"].level == "warning"


@pytest.mark.parametrize("values", ["continuous", "ratings", "binary"])
@pytest.mark.parametrize("how", ["whole", "last part", "sorted"])
def test_data_appended_twice_withhold(rng, values, how):
    y = {
        "continuous": rng.normal(size=300).round(2),
        "ratings": rng.integers(1, 6, 300),
        "binary": rng.integers(2, size=300),
    }
    frame = pd.DataFrame({"group": rng.choice(["A", "B"], 300), "y": y[values]})
    doubled = pd.concat([frame, frame[200:] if how == "last part" else frame])
    if how == "sorted":
        doubled = doubled.sort_values(["group", "y"])
    is_knowable = how != "sorted" or values == "continuous"
    assert withholds(doubled) == ["duplicated_rows"] * is_knowable


def test_ordinary_tied_data_raise_no_alarm(rng):
    for size in (20, 200, 5000, 50_000):
        for y in (
            rng.integers(1, 6, size),
            rng.random(size) < 0.05,
            rng.poisson(8, size),
            rng.normal(50, 9, size).round(1),
        ):
            extras = {
                "country": rng.choice(list("uvwxyz"), size),
                "age": rng.integers(18, 70, size),
                "week": rng.integers(1, 9, size),
            }
            frame = pd.DataFrame(
                {"group": rng.choice(["A", "B"], size), "y": y, "campaign_id": rng.integers(5, size=size), **extras}
            )
            for each in (frame, frame[["group", "y"]], frame[["group", "y"]].sort_values(["group", "y"])):
                assert not [alarm for alarm in alarms(each).values() if alarm.level == "withhold"]


def test_the_examples_raise_no_alarm():
    for config in (ROOT / "config.yaml", *ROOT.glob("examples/*.yaml")):
        project = check_project(read_yaml(config))
        assert not project.errors
        for name, analysis in project.analyses.items():
            found = alarms(**analysis.stated | {"data": ROOT / analysis.data})
            assert all(alarm.level == "note" for alarm in found.values()), name
    assert not alarms(DATA / "mtcars.csv", outcome="mpg", group="am")


@pytest.mark.parametrize("is_binary", [False, True])
def test_drifting_mix_withholds_and_the_advice_cures_it(rng, is_binary):
    day = np.repeat(np.arange(40), 50)
    level = rng.normal(size=2000) + 1.5 * (day >= 20)
    group = np.where(rng.random(2000) < np.where(day < 20, 0.1, 0.5), "B", "A")
    frame = pd.DataFrame(
        {
            "date": (np.datetime64("2026-01-01") + day).astype(str),
            "group": group,
            "y": level > 1 if is_binary else level,
        }
    )
    assert "`covariates: [date]`" in alarms(frame)["drifting_mix"].message and withholds(frame)
    assert fitted(frame).evidence()["log_bf10"] > 5
    assert not withholds(frame, covariates="date") and fitted(frame, covariates="date").evidence()["log_bf10"] < 0


def test_a_split_far_from_the_plan_raises_an_alarm(rng):
    frame = two_groups(rng.normal(size=560), rng.normal(size=440))
    assert "56.0% / 44.0%" in alarms(frame, allocation={"A": 1, "B": 1})["allocation"].message
    assert not alarms(frame, allocation={"A": 55, "B": 45})


def test_blank_labels_are_counted_and_na_is_a_group(rng):
    frame = pd.DataFrame({"group": ["NA", "None", ""] * 6, "y": rng.normal(size=18)})
    ready = prepared(frame, baseline="None")[0]
    assert ready.sample.labels == ("None", "NA") and ready.rows["dropped"] == [{"reason": "no value for group", "n": 6}]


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


@pytest.mark.parametrize("keys", [{}, {"predictor": "x"}])
def test_a_reversal_across_segments_withholds_and_the_advice_cures_it(rng, keys):
    """The segments are numbered in an order that no straight line follows."""
    is_b = np.arange(600) >= 300
    is_rich = rng.random(600) < np.where(is_b, 0.8, 0.2)
    shelf, x = np.where(is_rich, 2, rng.choice([1, 3], 600)), is_b + rng.normal(0, 0.1, 600)
    frame = two_groups(*(20 * is_rich - 3 * x + rng.normal(0, 5, 600)).reshape(2, -1), shelf=shelf, x=x)
    fix, _ = advice(alarms(frame, by="shelf", **keys)["drifting_mix"].message)
    assert withholds(frame, by="shelf", **keys) and not withholds(frame, by="shelf", **keys, **fix)
    assert prepared(frame, by="shelf", **keys, **fix)[0].sample.covariates.shape[1] == 3
    assert not alarms(frame.assign(shelf=rng.permutation(shelf)), by="shelf", **keys)


def test_numbered_subjects_are_categories_as_a_covariate(rng):
    unit, groups = clustered(rng)
    frame = two_groups(*groups, subject=unit).assign(group=["A", "B"] * 80)
    assert prepared(frame, covariates="subject")[0].sample.covariates.shape[1] == 20


def refusal(frame, **keys):
    with pytest.raises(InputError) as caught:
        prepared(frame, **keys)
    return str(caught.value)


def test_three_conditions_per_subject_get_advice_that_works(rng):
    frame = pd.DataFrame({"subject": np.arange(60) // 3, "group": list("ABC") * 20, "y": rng.normal(size=60)})
    subject, where, _ = advice(alarms(frame)["unmarked_pairs"].message)
    assert advice(refusal(frame, **subject)) == [where]
    assert prepared(frame, **subject, **where)[0].sample.design == "paired"


def test_a_predictor_that_varies_within_subjects_gets_advice_that_works(rng):
    frame = pd.DataFrame({"subject": np.arange(120) // 10, "x": np.arange(120) % 10 / 7, "y": rng.normal(size=120)})
    fix, _ = advice(alarms(frame, predictor="x")["repeated_identifier"].message)
    assert advice(refusal(frame, predictor="x", subject="subject")) == [fix]
    assert not withholds(frame, predictor="x", **fix)


def test_a_stray_group_can_be_left_out_as_advised(rng):
    frame = pd.DataFrame({"group": ["A", "B"] * 9 + ["Other"], "y": rng.normal(size=19)})
    assert prepared(frame, **advice(refusal(frame))[0])[0].sample.labels == ("A", "B")


@pytest.mark.parametrize(
    ("columns", "setting"),
    [
        ({"group": ["A", "B"], "y": [100, 150], "reached": [10_000, 10_000]}, "trials: reached"),
        ({"group": [*"AAABBB"], "y": [9, 11, 10, 21, 19, 20], "visitors": [100] * 3 + [200] * 3}, "trials: visitors"),
        ({"group": [*"AABB"], "y": ["yes", "no"] * 2, "count": [10, 90, 30, 70]}, "row_count: count"),
    ],
)
def test_a_table_of_counts_is_not_read_as_single_cases(columns, setting):
    with pytest.raises(InputError, match=setting):
        prepared(pd.DataFrame(columns))
    assert prepared(pd.DataFrame(columns), **dict([setting.split(": ")]))[0].rows["observations"] >= 200


def test_a_date_that_the_treatment_moves_is_not_drift(rng):
    days = rng.exponential([[90], [60]], (2, 1000)).round()
    dates = pd.Timestamp("2025-01-01") + pd.to_timedelta(days.ravel(), unit="D")
    assert not alarms(two_groups(*days, end_date=dates))
    assert not alarms(two_groups(*days, date=dates))
    start = dates.min() - pd.to_timedelta(rng.integers(60, size=2000), unit="D")
    assert not alarms(two_groups(*days, a=start, b=start + pd.to_timedelta(days.ravel(), unit="D")))


def test_kinds_and_subdivisions_are_not_subjects(rng):
    assert not alarms(two_groups(*rng.normal(size=(2, 300)), client=rng.choice(["iOS 17", "Android 14", "Web"], 600)))
    arms = np.repeat(["0 mg", "5 mg", "20 mg"], [40, 20, 20])
    assert not alarms(two_groups(rng.normal(size=40), rng.normal(np.repeat([0, 4], 20)), arm=arms))


def test_a_balanced_breakdown_is_not_overdispersed():
    rows = [
        {"group": group, "country": country, "dose": dose, "n": 5000, "y": round(dose * rate * lift)}
        for group, lift in (("A", 1), ("B", 1.2))
        for country, rate in (("US", 100), ("UK", 40))
        for dose in (1.5, 2.5, 4, 6, 9)
    ]
    assert not alarms(pd.DataFrame(rows), trials="n")
