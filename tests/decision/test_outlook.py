import numpy as np
import pandas as pd
import pytest
from scipy import stats
from support import counts, difference, fitted, prepared, two_groups

from bayesbrief.decision.judge import Judge
from bayesbrief.decision.outlook import across_ropes, chance_of_settling, forecast
from bayesbrief.evidence.comparison import Comparison
from bayesbrief.inference.engine import Engine
from bayesbrief.inference.posterior import Posterior
from bayesbrief.results.verdict import SETTLED


def test_rope_tipping_points_are_where_the_verdict_turns(leaning):
    evidence = fitted(leaning.assign(y=leaning.y + (leaning.group == "B"))).evidence()
    tips = across_ropes(evidence, Judge(), (-0.1, 0.1))
    widths = np.outer([tips.matters_below, tips.negligible_above], [0.99, 1.01]).ravel()
    assert [Judge(rope=(-w, w))(evidence).verdict for w in widths] == [
        "matters",
        "different",
        "different",
        "negligible",
    ]


@pytest.mark.parametrize("rope", [None, (-0.3, 0.3)])
def test_forecast_agrees_with_real_refits(leaning, rng, rope):
    comparison, judge, settled = fitted(leaning), Judge(rope=rope), []
    outlook = forecast(comparison.evidence(), judge, len(leaning))
    assert outlook.is_enough
    for probability in (np.arange(80) + 0.5) / 80:
        half = difference(comparison).quantile(probability) / 2
        more = two_groups(*rng.normal([[0.25 - half], [0.25 + half]], 1, (2, outlook.more // 2)))
        ready, _ = prepared(pd.concat([leaning, more]))
        settled.append(judge(Comparison.fit(ready.setup, Engine().quick).evidence()).verdict in SETTLED)
    assert np.mean(settled) == pytest.approx(outlook.chance, abs=0.1)


def large_trial(z):
    gap = z * np.sqrt(2 * 0.09 * 100_000)
    return counts((10_000, 100_000), (round(10_000 + gap), 100_000))


@pytest.mark.parametrize("odds", [3, 30])
def test_forecast_uses_the_capped_prior_and_the_odds_needed(odds):
    """With the cap, a claim takes the same z at any size."""
    needed, growth = np.sqrt(2 * np.log(odds * np.sqrt(65)) * 65 / 64), 3
    evidence, judge = fitted(large_trial(2), trials="n").evidence(), Judge(log_odds_needed=np.log(odds))
    posterior = Posterior.from_stored(evidence.main.posterior)
    z_then = stats.norm(posterior.median / posterior.normal_sd * np.sqrt(1 + growth), np.sqrt(growth))
    expected = z_then.sf(needed) + z_then.cdf(-needed)
    assert chance_of_settling(evidence, judge, growth) == pytest.approx(expected, abs=0.01)


def test_forecast_counts_no_worse_as_settled():
    evidence, error = fitted(large_trial(0), trials="n").evidence(), np.sqrt(2 * 0.09 / 100_000)
    judge = Judge(rope=(-1.5 * error, 1.5 * error), good_side=1, asks_no_worse=True)
    z_then = stats.norm(0, np.sqrt(3))  # with four times the rows, when the margin is three standard errors
    expected = z_then.sf(1.96 - 3) + z_then.cdf(-2.985)
    assert chance_of_settling(evidence, judge, 3) == pytest.approx(expected, abs=0.015)
