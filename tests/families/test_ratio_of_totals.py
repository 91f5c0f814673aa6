import independent
import numpy as np
import pandas as pd
import pytest
from support import difference, fitted, log_mls, prepared, refusal, two_groups

from bayesbrief.evidence.comparison import Comparison
from bayesbrief.inference.engine import Engine


def orders(rng, users=600):
    """In group B those who order often spend less each time, and the others more."""
    counts = rng.geometric(0.3, 2 * users)
    user = np.repeat(np.arange(2 * users), counts)
    is_b = user >= users
    usual = rng.gamma(9, 50 / 9, 2 * users)[user] + is_b * np.where(counts[user] > 4, -18, 12)
    return pd.DataFrame({"group": np.where(is_b, "B", "A"), "user": user, "y": usual + rng.normal(0, 8, len(user))})


def by_user(frame):
    return frame.groupby(["group", "user"], as_index=False).agg(y=("y", "sum"), orders=("y", "size"))


def test_the_interval_is_that_of_a_bootstrap_over_subjects(rng):
    frame = orders(rng)
    users = by_user(frame)
    draws = []
    for _, group in users.groupby("group"):
        chosen = rng.integers(len(group), size=(4000, len(group)))
        draws.append(group.y.to_numpy()[chosen].sum(axis=1) / group.orders.to_numpy()[chosen].sum(axis=1))
    expected = np.quantile(draws[1] - draws[0], [0.025, 0.975])
    found = fitted(frame, subject="user", per="rows")
    assert difference(found).hdi(0.95) == pytest.approx(expected, abs=0.04 * np.ptp(expected))
    assert log_mls(found) == pytest.approx(log_mls(fitted(users, per="orders")))


def test_the_evidence_is_jzs_on_jackknife_values(rng):
    users = by_user(orders(rng, 25))
    values = []
    for _, group in users.groupby("group"):
        left_out = (group.y.sum() - group.y) / (group.orders.sum() - group.orders)
        values.append(group.y.sum() / group.orders.sum() + (len(group) - 1) * (left_out.mean() - left_out))
    found = np.diff(log_mls(fitted(users, per="orders")))[0]
    assert found == pytest.approx(independent.two_sample_jzs(*values), abs=0.01)


@pytest.mark.parametrize("keys", [{"covariates": ["x"]}, {"predictor": "x"}])
def test_adjusted_ratios_match_a_bootstrap_of_weighted_least_squares(rng, keys):
    x = rng.normal(np.repeat([0, 0.8], 500))
    views = np.ceil(rng.lognormal(1 + 0.5 * x, 0.5))
    frame = two_groups(*(views * rng.normal(30 + 4 * x, 5)).reshape(2, -1), views=views, x=x)
    design = np.column_stack([np.ones(1000), x] if "predictor" in keys else [np.ones(1000), x, frame.group == "B"])

    def estimate(counts):
        return np.linalg.solve((design.T * counts * views) @ design, (design.T * counts) @ frame.y.to_numpy())[-1]

    spread = np.std([estimate(counts) for counts in rng.multinomial(1000, np.full(1000, 0.001), 2000)])
    found = difference(fitted(frame, per="views", **keys))
    assert found.median == pytest.approx(estimate(1), abs=0.15 * spread)
    assert found.normal_sd == pytest.approx(spread, rel=0.08)


def test_a_refit_takes_the_ratio_of_its_own_rows(rng):
    users = by_user(orders(rng, 200))
    setup, is_frequent = prepared(users, per="orders")[0].setup, (users.orders > 4).to_numpy()
    part = Comparison.fit(setup.on(setup.sample.take(is_frequent)), Engine())
    assert log_mls(part) == pytest.approx(log_mls(fitted(users[is_frequent], per="orders")))


def test_rows_with_nothing_to_divide_by_stay_in_the_totals():
    frame = two_groups([4, 9, 0, 3, 8], [6, 5, 7, 0, 1], views=[2, 3, 0, 0, 3, 4, 2, 3, 0, 1])
    setup = prepared(frame, per="views")[0].setup
    assert [(each.n, each.level) for each in setup.family.summaries(setup)] == [(5, 3), (5, 1.9)]


def test_yeses_per_row_are_a_share(rng):
    frame = orders(rng, 40)
    ready, _ = prepared(frame.assign(y=np.where(frame.y > 50, "yes", "no")), subject="user", per="rows")
    setup = ready.setup
    assert (setup.family.scale, ready.inferred.kind) == ("proportion", "binary")
    shares = (frame.y > 50).groupby(frame.group).mean().tolist()
    assert [each.level for each in setup.family.summaries(setup)] == pytest.approx(shares)


@pytest.mark.parametrize(
    ("views", "keys", "message"),
    [
        ([1, 2, 3, 0, 0, 0], {}, "is 0 in every row of group 'B'"),
        ([1, 2, 3, 0, 0, 5], {}, "above 0 only once"),
        ([1, 2, 3, 4, 5, 6], {"focus": "typical"}, "no typical case"),
    ],
)
def test_refusals(views, keys, message):
    assert message in refusal(two_groups([3, 5, 4], [8, 2, 6], views=views), per="views", **keys)
