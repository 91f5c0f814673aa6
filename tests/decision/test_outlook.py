import numpy as np
import pandas as pd
import pytest
from support import difference, fitted, prepared, two_groups

from bayesbrief.decision.judge import Judge
from bayesbrief.decision.outlook import across_ropes, forecast
from bayesbrief.evidence.comparison import Comparison
from bayesbrief.inference.engine import Engine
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
