import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats

from bayesbrief.calibration.plans import CASES, planned, settles
from bayesbrief.cli import main
from bayesbrief.errors import InputError
from bayesbrief.families.prior_free import difference_interval
from bayesbrief.planning.request import Request

Z_80, Z_90, Z_975 = stats.norm.ppf([0.8, 0.9, 0.975])


def rows(plan):
    return {need.supposition: need.rows for need in plan.needs}


def z_for_odds(odds):
    """Under a Normal prior of eight standard errors."""
    return np.sqrt(2 * np.log(odds * np.sqrt(65)) * 65 / 64)


@pytest.fixture
def pilot(tmp_path):
    def saved(settings, **columns):
        pd.DataFrame(columns).to_csv(tmp_path / "pilot.csv", index=False)
        return Request({"outcome": "y"} | settings, file=str(tmp_path / "pilot.csv"))

    return saved


@pytest.mark.parametrize(("keys", "arms", "odds"), [({}, 2, 10), ({"odds_needed": 30}, 3, 30 / (2**0.5 - 1))])
def test_large_studies_match_the_power_formulas(keys, arms, odds):
    plan = Request({"rope": "0.1 points"} | keys, rate=0.5, arms=arms, per_day=1e5).plan()

    def settles_at_the_bar(bar):
        return stats.norm.sf(z_for_odds(odds) - bar) + 0.025 - 0.8

    bars = {
        "none": Z_975 + Z_90,
        "rope": optimize.brentq(settles_at_the_bar, 1, 9),
        "twice_rope": (z_for_odds(odds) + Z_80) / 2,
    }
    assert rows(plan) == pytest.approx({name: arms * 0.5 * (z / 0.001) ** 2 for name, z in bars.items()}, rel=0.012)
    leading = plan.needs[plan.leading]
    assert leading.supposition == "rope" and leading.days == np.ceil(leading.rows / 1e5)


def test_no_worse_needs_the_rows_of_a_one_sided_test():
    plan = Request({"rope": "0.1", "better": "lower", "goal": "no_worse"}, sd=3).plan()
    leading = plan.needs[plan.leading]
    assert (leading.effect, leading.verdict, plan.needs[1].effect) == (0, "no_worse", -0.1)
    assert leading.per_arm == pytest.approx(2 * (3 * (Z_975 + Z_80) / 0.1) ** 2, rel=0.012)


def test_an_uneven_split_costs_what_the_variance_of_the_difference_says():
    even, uneven = (
        Request({"rope": "0.02"} | keys, sd=1).plan() for keys in ({}, {"allocation": {"control": 9, "new": 1}})
    )
    assert rows(uneven)["rope"] / rows(even)["rope"] == pytest.approx((1 / 0.9 + 1 / 0.1) / 4, rel=0.015)


def test_without_a_better_side_the_harder_one_is_planned_for():
    assert Request({"rope": "1 point"}, rate=0.97).plan().needs[1].effect == pytest.approx(-0.01)


def test_a_pilot_without_groups_gives_the_plan_of_its_rate_and_its_pace(pilot):
    days = np.repeat(pd.date_range("2026-01-05", periods=10), 400)
    events = np.random.default_rng(0).permutation(4000) < 800
    plan = pilot({"rope": "5% of baseline"}, y=events.astype(int), date=days).plan()
    assert rows(plan) == pytest.approx(rows(Request({"rope": "5% of baseline"}, rate=0.2).plan()), rel=0.02)
    assert plan.per_day == 400


def test_a_covariate_in_the_pilot_saves_the_share_of_variance_that_it_explains(pilot, rng):
    earlier, noise = rng.normal(size=(2, 3000))
    settings = {"rope": "0.1", "focus": "average", "covariates": ["earlier"]}
    adjusted = pilot(settings, y=2 * earlier + noise, earlier=earlier).plan()
    assert rows(adjusted) == pytest.approx(rows(Request({"rope": "0.1"}, sd=noise.std()).plan()), rel=0.03)


def test_a_pilot_that_would_withhold_a_verdict_gives_no_plan(pilot, rng):
    customers = np.repeat(np.arange(100), 4)
    columns = {"y": rng.normal(size=100)[customers] + rng.normal(size=400), "customer_id": customers}
    with pytest.raises(InputError, match="cluster: customer_id"):
        pilot({"rope": "0.1"}, **columns).plan()
    by_subject, by_cluster = (
        pilot({"rope": "0.1", key: "customer_id"}, **columns).plan() for key in ("subject", "cluster")
    )
    assert (by_subject.pilot_size, by_cluster.pilot_size) == (100, 400)
    assert rows(by_cluster)["rope"] == pytest.approx(4 * rows(by_subject)["rope"], rel=0.1)


def test_studies_of_the_planned_size_settle_as_often_as_planned(rng):
    case = CASES["Rate 30%, 20 points"]
    plan = planned(case, rng)
    settled = [each for need in plan.needs[:2] for each in settles(case, need, plan.arms, 40, rng)]
    assert np.mean(settled) == pytest.approx(0.8, abs=0.12)


def test_the_command_prints_the_table_and_draws_the_curve(tmp_path, capsys):
    options = ["--rate", "12%", "--rope", "1 point", "--effect", "-25% of baseline", "--per-day", "900"]
    assert main(["plan", *options, "--out", str(tmp_path / "curve.png")]) == 0
    lead, table, *_ = capsys.readouterr().out.split("\n\n")
    _, none, at_bar, twice, stated = (line.split() for line in table.splitlines())
    assert lead.startswith(f"Plan for {at_bar[-4]} rows") and f"{at_bar[-2]} days" in lead
    assert (none[0], at_bar[0], twice[0], stated[0]) == ("none", "+1", "+2", "−3")
    assert (tmp_path / "curve.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("request_", "words"),
    [
        (Request({"rope": "1"}), "--rate, --mean and --sd, or a pilot"),
        (Request({"rope": "1"}, rate=0.1, sd=1), "in one way"),
        (Request({"rope": "1"}, mean=4), "needs --sd"),
        (Request(rate=0.1), "Give --rope"),
        (Request({"rope": "1"}, rate=0.1), "ambiguous for a rate"),
        (Request({"rope": "5% of baseline"}, sd=1), "--mean is needed"),
        (Request({"rope": "60 points"}, rate=0.5), "no effect could matter"),
        (Request(rate=0.9, effect="20 points"), "beyond what it can be"),
        (Request(rate=0.9, effect="0.02"), "--effect is '0.02'"),
        (Request({"rope": "1"}, sd=1, arms=1), "--arms is 1"),
        (Request({"rope": "1", "covariates": ["age"]}, sd=1), "`covariates` needs a pilot"),
    ],
)
def test_what_cannot_be_planned_is_refused_with_the_cause(request_, words):
    with pytest.raises(InputError, match=words):
        request_.plan()


def test_rare_events_need_rows_enough_for_the_interval_that_uses_no_prior():
    size = Request({"rope": "1 point"}, rate=0.01).plan().needs[0].per_arm
    events = np.arange(1, 60)
    wilson = np.array([stats.binomtest(each, size).proportion_ci(method="wilson") for each in events]).T
    first, second = np.ix_(range(len(events)), range(len(events)))
    low, high = difference_interval(
        [events[first] / size, events[second] / size], [wilson[:, first], wilson[:, second]], 0
    )
    masses = stats.binom.pmf(events, size, 0.01)
    assert masses @ ((low > -0.01) & (high < 0.01)) @ masses == pytest.approx(0.8, abs=0.02)
