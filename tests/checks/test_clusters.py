import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from support import advice, alarms, clustered, shared, two_groups, withholds

from bayesbrief.families import FAMILIES


def named(numbers):
    return [f"u{number}" for number in numbers]


def followed(frame, **keys):
    """The first setting that the first alarm advises, which must clear them all."""
    code = withholds(frame, **keys)[0]
    fix = advice(alarms(frame, **keys)[code].message)[0]
    assert not withholds(frame, **keys | fix)
    return code, fix


@pytest.mark.parametrize("column", ["subject", "userId", "Patient ID", "cage", "who"])
@pytest.mark.parametrize("spell", [named, np.array])
def test_repeated_units_withhold_until_named(rng, column, spell):
    unit, groups = clustered(rng)
    frame = two_groups(*groups, **{column: spell(unit)}).sample(frac=1, random_state=1)
    assert followed(frame) == ("repeated_identifier", {"cluster": column})
    assert not withholds(frame, independent_rows=True) and not withholds(frame, subject=column)


@pytest.mark.parametrize("family", [each for each in FAMILIES if each.has_single_values], ids=lambda each: each.name)
@pytest.mark.parametrize("varies", ["level", "difference", "slope"])
def test_every_family_and_design(rng, family, varies):
    if varies == "slope" and "slope" not in family.relations:
        pytest.skip("it has no slopes")
    site = rng.integers(30, size=1200)
    x = site % 2 if varies == "level" else rng.integers(2, size=1200) if varies == "difference" else rng.random(1200)
    shift = rng.normal(size=30)[site] * (1 if varies == "level" else 3 * (x - 0.5))
    compared = {"predictor": "x"} if varies == "slope" else {"group": "x"}
    for size, expected in ((0.7, ["repeated_identifier"]), (0, [])):
        made = family.simulate(size * shift, rng)
        frame = pd.DataFrame(made.columns | {"x": x, "zz": named(site)})
        assert withholds(frame, **made.keys, **compared) == expected


@pytest.mark.parametrize(
    ("study", "keys", "column"),
    [
        ("sleepstudy", {"outcome": "Reaction", "predictor": "Days"}, "Subject"),
        ("sleepstudy", {"outcome": "Reaction", "predictor": "Days", "covariates": "Subject"}, "Subject"),
        ("oats", {"outcome": "yield", "group": "Variety", "covariates": ["Block", "nitro"]}, "Block"),
        ("chickweight", {"outcome": "weight", "group": "Diet"}, "Chick"),
        ("meta_bcg_long", {"outcome": "cases", "trials": "total", "group": "arm"}, "trial"),
    ],
)
def test_published_studies(study, keys, column):
    assert followed(shared(f"reference/studies/{study}.csv"), **keys)[1] == {"cluster": column}


@pytest.mark.parametrize("column", ["id", "taster"])
@pytest.mark.parametrize("keys", [{}, {"covariates": "x"}])
def test_pairs_withhold(rng, column, keys):
    y = rng.normal(0, 3, 15) + rng.normal(size=(2, 15))
    frame = two_groups(*y, x=rng.normal(size=30), **{column: named(range(15)) * 2})
    assert followed(frame, **keys) == ("unmarked_pairs", {"cluster": column})
    assert not withholds(frame, categories=column)


def test_codes_with_gaps_show_by_keeping_to_one_group(rng):
    unit = rng.integers(30, size=600)
    y = 1e10 + rng.normal(size=30)[unit] + rng.normal(size=600)
    assert followed(pd.DataFrame({"group": unit % 2, "y": y, "zz": rng.permutation(9000)[unit]}))[1] == {
        "cluster": "zz"
    }


def test_an_identifier_that_repeats_harmlessly_only_warns(rng):
    frame = two_groups(*rng.normal(size=(2, 500)), user_id=[*range(998), 0, 1])
    assert alarms(frame)["repeated_identifier"].message.startswith("2 rows repeat") and not withholds(frame)


@pytest.mark.parametrize("keys", [{"target": 0}, {"predictor": "x"}])
def test_clusters_withhold_without_groups(rng, keys):
    unit, y = clustered(rng, units=6, rows=20)
    frame = pd.DataFrame({"who": named(unit), "x": rng.normal(size=12)[unit] + rng.normal(0, 0.3, 240), "y": y.ravel()})
    assert followed(frame, **keys)[1] == {"cluster": "who"}


def test_clusters_that_cannot_mislead_a_slope_pass(rng):
    unit, y = clustered(rng, units=6, rows=20)
    within, between = rng.normal(size=240), rng.normal(size=12)[unit]
    mostly_tied = np.where(rng.random(240) < 0.8, 5, rng.integers(1, 5, 240))
    for x, outcome in ((within, y.ravel()), (between, 3 * between + within), (between, mostly_tied)):
        assert not withholds(pd.DataFrame({"school": unit, "x": x, "y": outcome}), predictor="x")


def test_traits_and_measurements_are_not_clusters(rng):
    age, origin = rng.integers(20, 60, 2000), rng.integers(12, size=2000)
    older = rng.random(2000) < expit((age - 40) / 10)
    frame = pd.DataFrame({"group": older, "age": age, "origin": named(origin), "y": age / 5 + origin})
    frame["y"] += rng.normal(size=2000)
    assert not withholds(frame) and not withholds(frame, target=0)
    arms = np.repeat(["0 mg", "5 mg", "10 mg", "20 mg"], [60, 20, 20, 20])
    assert not alarms(two_groups(rng.normal(size=60), rng.normal(np.repeat([0, 2, 4], 20)), arm=arms))


@pytest.mark.parametrize(("column", "count"), [("customer", 3), ("store_id", 20), ("name", 400)])
def test_a_name_alone_raises_nothing(rng, column, count):
    frame = two_groups(*rng.normal(size=(2, 150)), **{column: named(rng.integers(count, size=300))})
    assert not alarms(frame) and not alarms(frame, target=0)


def test_a_column_that_restates_the_outcome_is_no_cluster(rng):
    hours = rng.binomial(9, np.repeat([0.4, 0.6], 400))
    assert not alarms(two_groups(*(hours > 5).reshape(2, -1), slept=named(hours)))


def test_many_columns_raise_no_more_false_alarms(rng):
    columns = {f"c{index}": named(rng.integers(10, size=200)) for index in range(40)}
    assert sum(bool(withholds(two_groups(*y, **columns))) for y in rng.normal(size=(30, 2, 100))) <= 1


def pupils(rng, school_sd):
    row = np.arange(1440)
    school, room = row // 60, row // 15
    y = school_sd * rng.normal(size=24)[school] + rng.normal(size=96)[room] + rng.normal(size=1440)
    return pd.DataFrame({"group": school % 2, "y": y, "aa": named(room), "bb": named(school), "cc": named(row // 5)})


def test_the_column_that_covers_the_others_is_advised(rng):
    assert followed(pupils(rng, 2))[1] == {"cluster": "bb"}
    assert followed(pupils(rng, 0))[1] == {"cluster": "aa"}


def test_given_clusters_are_checked_for_larger_ones(rng):
    frame = pupils(rng, 2)
    assert followed(frame, cluster="aa")[1] == {"cluster": "bb/aa"}
    assert followed(frame, subject="aa")[1] == {"cluster": "bb"}


def test_given_clusters_are_checked_for_crossed_ones(rng):
    reader, word = np.divmod(np.arange(600), 20)
    y = 3 * rng.normal(size=30)[reader] + rng.normal(size=600)
    frame = pd.DataFrame({"group": word % 2, "reader": named(reader), "word": named(word), "y": y})
    assert not withholds(frame, cluster="reader")
    frame["y"] += rng.normal(size=20)[word]
    assert followed(frame, cluster="reader")[1] == {"cluster": ["reader", "word"]}


def test_own_models_are_told_the_term_to_add(rng):
    unit, groups = clustered(rng)
    frame = two_groups(*groups, pen=named(unit), copy=named(unit))[["group", "y", "pen", "copy"]]

    def models(formula):
        return {"only": {"formula": formula, "priors": {}}}

    assert "Add `(1|pen)`" in alarms(frame, models=models("y ~ group"))["repeated_identifier"].message
    assert not withholds(frame, models=models("y ~ group + (1|pen)"))


def test_numbered_units_are_not_taken_for_periods(rng):
    village = np.arange(2400) // 30
    lean = rng.normal(size=80)[village]
    frame = pd.DataFrame({"zz": village, "group": rng.random(2400) < expit(2 * lean), "y": rng.normal(lean)})
    assert followed(frame)[1] == {"cluster": "zz"}


def test_tables_of_frequencies(rng):
    unit = np.arange(400) // 100
    frame = two_groups(*(2 * (unit % 2) + rng.normal(size=400)).round().reshape(2, -1), zz=named(unit))
    table = frame.value_counts().reset_index()
    assert followed(table, row_count="count")[1] == {"cluster": "zz"}
    assert not withholds(table.assign(zz=named(table.index)), row_count="count")


def rates(rng, chances, trials=5000, **columns):
    group = ["A", "B"] * (len(chances) // 2)
    return pd.DataFrame({"group": group, "y": rng.binomial(trials, chances), "n": trials, **columns})


@pytest.mark.parametrize("keys", [{}, {"target": 0.1}])
def test_rows_of_trials_that_vary_beyond_chance_withhold(rng, keys):
    keys, stores = keys | {"trials": "n"}, {"region": list("NNSS") * 10, "store": named(range(40))}
    frame = rates(rng, rng.beta(20, 180, 40), **stores)
    assert followed(frame, **keys) == ("overdispersed", {"cluster": "store"})
    assert "Add a column" in alarms(frame.drop(columns="store"), **keys)["overdispersed"].message
    assert not withholds(rates(rng, np.full(40, 0.1), **stores), **keys)


def test_ups_and_downs_that_the_groups_share_pass(rng):
    day, chances = np.arange(60) // 2, rng.beta(20, 180, 60)
    shared = rates(rng, chances[day], day=day)
    assert not withholds(shared, trials="n") and not withholds(shared, trials="n", covariates="day")
    assert followed(rates(rng, chances, day=day), trials="n") == ("overdispersed", {"cluster": "day"})


def test_rates_that_follow_the_predictor_pass(rng):
    dose = np.linspace(-2, 2, 20)
    assert not withholds(rates(rng, expit(dose), dose=dose), trials="n", predictor="dose")


def test_stores_show_across_many_small_rows_of_trials(rng):
    store = np.arange(1200) % 20
    frame = rates(rng, rng.beta(20, 180, 20)[store], trials=30, store=store)
    assert followed(frame, trials="n") == ("repeated_identifier", {"cluster": "store"})


def test_segments_with_differences_of_their_own_are_not_overdispersed(rng):
    segment = np.arange(20) // 2
    chances = np.linspace(0.02, 0.3, 10)[segment] * np.where(np.arange(20) % 2, rng.uniform(1.2, 2.5, 10)[segment], 1)
    frame = rates(rng, chances, trials=50_000, country=named(segment))
    assert withholds(frame, trials="n") == ["overdispersed"] and not withholds(frame, trials="n", by="country")


def test_a_balanced_breakdown_is_not_overdispersed():
    rows = [
        {"group": group, "country": country, "dose": dose, "n": 5000, "y": round(dose * rate * lift)}
        for group, lift in (("A", 1), ("B", 1.2))
        for country, rate in (("US", 100), ("UK", 40))
        for dose in (1.5, 2.5, 4, 6, 9)
    ]
    assert not alarms(pd.DataFrame(rows), trials="n")
