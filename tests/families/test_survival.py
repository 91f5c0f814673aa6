"""Times to an event."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, special, stats
from support import (
    advice,
    alarms,
    analysed,
    codes,
    difference,
    fit_record,
    fitted,
    log_mls,
    prepared,
    printed_page_one,
    refusal,
    shared,
    table,
    two_groups,
)

from bayesbrief.families.survival import TIME_TO_EVENT, cells
from bayesbrief.families.survival.follow_up import log_hazard_ratio
from bayesbrief.inference.engine import Engine
from bayesbrief.inference.posterior import Posterior
from bayesbrief.robustness.refit import refit


def censored(first, second, followed):
    times = np.append(first, second)
    return two_groups(*np.split(np.minimum(times, followed), [len(first)]), died=(times <= followed).astype(int))


def trial(rng, size=60, longer=1.5):
    return censored(rng.exponential(10, size), rng.exponential(10 * longer, size), rng.uniform(8, 30, 2 * size))


def setup_of(frame, **keys):
    return prepared(frame, **{"status": "died"} | keys)[0].setup


def cox(times, seen, columns):
    """The first coefficient and its error, from the partial likelihood with Breslow's handling of ties."""
    columns = columns - columns.mean(axis=0)
    at_risk = times >= times[seen, None]

    def derivatives(slopes):
        shares = at_risk * np.exp(columns @ slopes)
        shares /= shares.sum(axis=1, keepdims=True)
        means = shares @ columns
        return (columns[seen] - means).sum(axis=0), means.T @ means - (columns.T * shares.sum(axis=0)) @ columns

    slopes = optimize.root(derivatives, np.zeros(columns.shape[1]), jac=True).x
    return slopes[0], np.sqrt(np.linalg.inv(-derivatives(slopes)[1])[0, 0])


def assert_matches(posterior, estimate, error):
    assert -1.5 < np.sign(estimate) * (posterior.median - estimate) / error < 0.6
    assert 0.75 < posterior.normal_sd / error < 1.35


def test_evidence_estimate_and_loo_match_quadrature():
    """With events at two times there are two pieces, and every probability can be written down."""
    rows = pd.DataFrame({"group": list("AAABBB"), "y": [1, 3, 4] * 2, "died": [1, 1, 0] * 2, "n": [9, 7, 6, 4, 6, 12]})
    comparison = fitted(rows, status="died", row_count="n", horizon=4)
    first, second, effect, change = np.ix_(*[np.linspace(-2.6, 2.6, 29)] * 3, np.linspace(-3.5, 3.5, 29))
    drift = comparison.ensemble.best.candidate.target.data["drift"][0]
    assert drift[1] - drift[0] == pytest.approx(1.5)

    def solve(has_effect, varies):
        chances, means = [], []
        for side in (0.5, -0.5):
            shifts = [side * (has_effect * effect + varies * change * each) for each in drift]
            early, late = (31 / 44) ** np.exp(first + shifts[0]), (18 / 31) ** np.exp(second + shifts[1])
            chances += [1 - early, early * (1 - late), early * late]
            means.append(1 + 2 * early + early * late)
        joint = np.exp(sum(n * np.log(chance) for n, chance in zip(rows.n, chances, strict=True)))
        joint = joint * stats.norm.pdf(first, 0, 5) * stats.norm.pdf(second, 0, 5) * (5.2 / 28) ** 2
        for values, is_used in ((effect, has_effect), (change, varies)):
            joint = joint * (stats.norm.pdf(values) * np.ptp(values) / 28 if is_used else 1 / 29)
        posterior = joint / joint.sum()
        loo = -sum(n * np.log((posterior / chance).sum()) for n, chance in zip(rows.n, chances, strict=True))
        return np.log(joint.sum()), (posterior * (means[1] - means[0])).sum(), loo

    log_ml, gaps, loo = np.array([solve(has_effect, varies) for varies in (0, 1) for has_effect in (0, 1)]).T
    assert log_mls(comparison) == pytest.approx(log_ml, abs=0.01)
    assert [row["elpd_loo"] for row in table(comparison)] == pytest.approx(loo, abs=0.15)
    draws, weights = comparison.estimating.draws(comparison.ensemble.models.units.difference)
    assert weights @ draws == pytest.approx(special.softmax(log_ml[1::2] + np.log([3, 1])) @ gaps[1::2], abs=0.005)


@pytest.mark.parametrize(
    ("study", "keys"),
    [
        ("gehan", {"outcome": "time", "status": "cens", "event": "1", "group": "treat", "baseline": "control"}),
        ("veteran", {"outcome": "time", "status": "status", "group": "trt"}),
        ("lung", {"outcome": "time", "status": "status", "event": "2", "group": "sex"}),
        ("rotterdam", {"outcome": "dtime", "status": "death", "group": "is_later", "baseline": "FALSE"}),
    ],
)
def test_the_hazard_ratio_matches_r(study, keys):
    expected = json.loads(shared("reference/studies/expected.json").read_text())[study]["references"][0]
    frame = pd.read_csv(shared(f"reference/studies/{study}.csv"))
    frame = frame.assign(is_later=frame.year >= 1990) if "year" in frame else frame
    setup = setup_of(frame, **keys)
    assert_matches(log_hazard_ratio(setup), expected["link_estimate"], expected["link_se"])
    if medians := expected.get("km_medians"):
        assert [each.median for each in TIME_TO_EVENT.summaries(setup)] == medians


def test_adjusted_and_steep_hazard_ratios_match_cox():
    frame = pd.read_csv(shared("reference/studies/rotterdam.csv"))
    # R's stored value takes nodes and age as straight lines, which fit 76 nats worse than the forms chosen here.
    covariates = ["age", "size", "nodes", "grade"]
    sample = (setup := setup_of(frame, outcome="dtime", status="death", group="hormon", covariates=covariates)).sample
    columns = np.column_stack([sample.group, sample.covariates])
    assert_matches(log_hazard_ratio(setup), *cox(sample.y, sample.response["seen"] == 1, columns))

    frame = pd.read_csv(shared("reference/studies/motors.csv"))
    setup = setup_of(frame, outcome="time", status="cens", event="1", predictor="temp")
    times, seen, columns = frame.time.to_numpy(), frame.cens.to_numpy() == 1, frame[["temp"]].to_numpy()
    assert_matches(log_hazard_ratio(setup), *cox(times, seen, columns))


def test_curves_and_the_log_rank_test_match_scipy(rng):
    frame = trial(rng).round()
    setup = setup_of(frame, horizon=12)
    samples = [stats.CensoredData.right_censored(each.y, each.died == 0) for _, each in frame.groupby("group")]
    p_value = pytest.approx(stats.logrank(*samples).pvalue)
    assert TIME_TO_EVENT.classical(setup).p_value == p_value
    as_trend = setup_of(frame.assign(x=1.0 * (frame.group == "B")), predictor="x")
    assert TIME_TO_EVENT.classical(as_trend).p_value == p_value
    curves, summaries = TIME_TO_EVENT.chart(setup).series, TIME_TO_EVENT.summaries(setup)
    for sample, curve, summary in zip(samples, curves, summaries, strict=True):
        survival = stats.ecdf(sample).sf.evaluate
        assert curve.y == pytest.approx(survival(np.array(curve.x) + 1e-9))
        assert np.diff(curve.x) == pytest.approx(curve.x[1])
        assert summary.level == summary.mean == pytest.approx(survival(np.arange(12)).sum())


def test_compression_keeps_the_answer(rng, monkeypatch):
    frame = trial(rng, 250).assign(age=rng.normal(size=500))
    frame["y"] *= np.exp(0.4 * frame.age)
    compressed = fitted(frame, status="died", covariates=["age"])
    monkeypatch.setattr(cells, "FEW_POINTS", 1000)
    whole = fitted(frame, status="died", covariates=["age"])
    assert len(compressed.ensemble.models.y) < len(whole.ensemble.models.y)
    assert log_mls(compressed) == pytest.approx(log_mls(whole), abs=0.1)
    assert difference(compressed).hdi(0.95) == pytest.approx(difference(whole).hdi(0.95), abs=0.03)


def test_adjusted_levels_are_averaged_over_all_rows(rng):
    is_b = np.arange(6000) >= 3000
    frail = rng.random(6000) < np.where(is_b, 0.8, 0.2)
    frame = two_groups(*np.split(rng.exponential(np.where(frail, 3, 12)), 2), frail=1 * frail)
    comparison = fitted(frame, kind="time", covariates=["frail"], horizon=10)
    truth = np.mean([scale * (1 - np.exp(-10 / scale)) for scale in (3, 12)])
    levels, weights = comparison.estimating.draws(comparison.ensemble.models.units.levels)
    assert weights @ levels == pytest.approx([truth, truth], abs=0.15) and comparison.log_bf10 < 0


def test_shorter_follow_up_is_withheld_and_the_advice_gives_the_right_answer(rng):
    followed = np.append(rng.uniform(30, 60, 400), rng.uniform(6, 14, 400))
    frame = censored(rng.exponential(15, 400), rng.exponential(28, 400), followed).rename(columns={"y": "months"})
    assert frame.months[400:].mean() < frame.months[:400].mean()
    alarm = alarms(frame, outcome="months")["censoring"]
    assert alarm.effect == "withhold" and advice(alarm.message) == [{"status": "died"}, {"ignore": "censoring"}]

    result = analysed(frame, outcome="months", status="died", unit="months")
    (comparison,) = result.results["comparisons"]
    assert result.verdict == "different" and "months longer for “B”" in result.headline
    assert comparison["ratio"]["hdi"][0] < 15 / 28 < comparison["ratio"]["hdi"][1] < 1
    page_one = printed_page_one(result)
    assert "“1” in “died” means that it happened" in page_one and "times as likely" in page_one


def test_crossing_curves_with_equal_average_times_are_noticed_and_not_claimed():
    evenly = -np.log((np.arange(1500) + 0.5) / 1500)
    steady = 10 * evenly
    scale = optimize.brentq(lambda s: np.minimum(s * evenly**0.4, 15).mean() - np.minimum(steady, 15).mean(), 1, 50)
    result = analysed(two_groups(steady, scale * evenly**0.4), kind="time", horizon=15, independent_rows=True)
    (comparison,), (alarm,) = result.results["comparisons"], result.results["alarms"]
    assert alarm["code"] == "crossing_curves" and "at first 'B' has had fewer events" in alarm["message"]
    assert result.verdict == "unsettled" and comparison["log_bf10"] < 0
    assert comparison["hdi"][0] < 0 < comparison["hdi"][1]


def test_a_late_effect_is_noted_and_counts_only_within_the_horizon():
    steady = -10 * np.log((np.arange(400) + 0.5) / 400)
    frame = two_groups(steady, np.where(steady < 6, steady, 6 + 3 * (steady - 6)))
    early, _ = fit_record(frame, kind="time", horizon=6, independent_rows=True)
    assert [each.code for each in early.findings] == ["effect_varies"]
    assert early.contrasts[0].evidence.main.log_bf10 < 0
    assert Posterior.from_stored(early.contrasts[0].ratio.log_posterior).hdi(0.95)[1] < 0
    assert fitted(frame, kind="time", horizon=22).log_bf10 > 5


def test_curves_are_drawn_without_single_values(rng, tmp_path):
    result = analysed(trial(rng), status="died", report={"show_values": False})
    plots = result.results["plots"]
    assert plots["dots"] is None and [each["label"] for each in plots["chart"]["series"]] == ["A", "B"]
    assert "Still without the event" in result.to_html(tmp_path / "report.html").read_text()


def test_one_huge_time_changes_nothing(rng):
    frame = trial(rng)
    typo = frame.assign(y=frame.y.where(frame.y < frame.y.max(), 1e9))
    assert log_mls(fitted(typo, status="died")) == pytest.approx(log_mls(fitted(frame, status="died")), abs=1e-6)


def test_the_horizon_is_inferred_and_kept_while_the_data_support_it():
    frame = two_groups(np.arange(100.0), np.arange(0.0, 300, 10), died=np.arange(130) % 2)
    inferred = prepared(frame, status="died")[0].inferred
    assert inferred.horizon == 90
    assert prepared(frame.assign(y=2 * frame.y), inferred, status="died")[0].inferred.horizon == 90
    assert prepared(frame.assign(y=frame.y / 2), inferred, status="died")[0].inferred.horizon == 45
    assert "nobody in group 'A' was followed" in refusal(frame.assign(died=1 - frame.died), status="died", horizon=120)


def test_rows_that_do_not_reach_the_horizon_give_no_answer(rng):
    setup = setup_of(trial(rng), horizon=15)
    is_short = (setup.sample.y < 14) & ((setup.sample.y < 5) | (setup.sample.response["seen"] == 0))
    assert refit(setup.on(setup.sample.take(is_short)), Engine()) is None


def test_zeros_ties_and_a_group_without_events(rng):
    frame = two_groups([0] * 6 + [2] * 10 + [5] * 14, [5] * 30, died=[1] * 16 + [0] * 44)
    comparison = fitted(frame, status="died")
    low, high = difference(comparison).hdi(0.95)
    assert low < 5 - (10 * 2 + 14 * 5) / 30 < high and comparison.log_bf10 > 5


def test_a_horizon_long_after_one_group_ran_out(rng):
    frame = two_groups(rng.exponential(1, 50), 100 + rng.exponential(10, 50))
    low, high = difference(fitted(frame, kind="time", horizon=200)).hdi(0.95)
    assert 95 < low < np.diff(frame.groupby("group").y.mean())[0] < high < 120


def test_few_events_cannot_make_a_difference_negligible():
    frame = two_groups([50] + [100] * 19, [100] * 20, died=[1] + [0] * 39)
    record, _ = fit_record(frame, status="died")
    evidence = record.contrasts[0].evidence
    assert evidence.prior_free[0] < -10 < Posterior.from_stored(evidence.main.posterior).hdi(0.95)[0]
    assert "absurd_value" not in codes(each.model_dump() for each in record.findings)


def with_status(rng, name, happened, waiting):
    frame = trial(rng).rename(columns={"y": "days"})
    seen = frame.pop("died")
    return frame.assign(**{name: np.where(seen, happened, waiting)}), seen


@pytest.mark.parametrize(
    ("name", "happened", "waiting"),
    [
        ("status", 1, 0),
        ("status", "1.0", "0.0"),
        ("relapsed", "yes", "no"),
        ("churned", True, False),
        ("alive", "Dead", "Alive"),
        ("cens", "rejected", "censored"),
    ],
)
def test_an_event_that_the_values_make_plain_is_inferred(rng, name, happened, waiting):
    frame, seen = with_status(rng, name, happened, waiting)
    assert (setup_of(frame, outcome="days", status=name).sample.response["seen"] == seen).all()
    assert alarms(frame, outcome="days")["censoring"].fixes[0] == {"status": name}


@pytest.mark.parametrize(
    ("name", "happened", "waiting"),
    [("status", 2, 1), ("censored", 0, 1), ("CNSR", 0, 1), ("is_alive", "no", "yes"), ("state", "red", "green")],
)
def test_an_event_in_doubt_is_asked_for(rng, name, happened, waiting):
    frame, seen = with_status(rng, name, happened, waiting)
    assert "Set `event`" in refusal(frame, outcome="days", status=name)
    assert (setup_of(frame, outcome="days", status=name, event=str(happened)).sample.response["seen"] == seen).all()


def test_a_flag_that_marks_the_end_of_the_study_is_noticed_whatever_its_name(rng):
    frame = censored(rng.exponential(40, 60), rng.exponential(40, 60), 52)
    frame = pd.DataFrame({"group": frame.group, "weeks": frame.y, "flag": 1 - frame.died})
    assert "censoring" in alarms(frame, outcome="weeks")
    assert "as if that meant that the study ended" in refusal(frame, outcome="weeks", status="flag")


@pytest.mark.parametrize(
    ("change", "keys", "words"),
    [
        ({"y": lambda f: f.y - 1}, {}, "must hold times from 0 up"),
        ({"died": lambda f: f.died.where(f.died == 1)}, {}, "holds only '1' and blanks"),
        ({"died": lambda f: f.y}, {}, "120 different values"),
        ({}, {"event": "dead"}, "never holds"),
        ({}, {"horizon": 1e-6}, "Set a later `horizon`"),
        ({"id": np.arange(120) // 2}, {"subject": "id", "per_subject": "sum"}, "one row for each wait"),
        ({}, {"target": 5}, "`status` cannot be used in a one-sample design"),
        ({}, {"prior": {"beta": [1, 1]}}, "`prior.beta` is for"),
        ({}, {"status": None, "kind": "time", "event": "1"}, "`event` needs `status`"),
        ({"days": lambda f: f.y}, {"outcome": "days", "status": None, "kind": "time"}, "Set `status: died`"),
    ],
)
def test_refusals(rng, change, keys, words):
    assert words in refusal(trial(rng).assign(**change), **{"status": "died"} | keys)


@pytest.mark.parametrize(
    ("outcome", "name", "values"),
    [
        ("load_time", "status", [200, 404]),
        ("load_time", "status", ["ok", "slow"]),
        ("days", "smoker", [0, 1]),
        ("weight", "died", [0, 1]),
        ("days", "died", [1]),
    ],
)
def test_ordinary_files_raise_no_alarm(rng, outcome, name, values):
    frame = two_groups(*rng.exponential(size=(2, 50)), **{name: rng.choice(values, 100)})
    assert "censoring" not in alarms(frame.rename(columns={"y": outcome}), outcome=outcome)
