import pandas as pd
import pytest
from support import SMART_DRUG, difference, fitted

from bayesbrief.evidence.comparison import Comparison
from bayesbrief.inference.engine import Engine
from bayesbrief.inference.posterior import Posterior
from bayesbrief.robustness.influence import without_influential


def test_leaving_out_the_named_rows_equals_a_refit():
    frame = pd.read_csv(SMART_DRUG["data"])
    comparison = fitted(frame, outcome="iq", focus="average")
    one, three = without_influential(comparison, str, Engine())
    assert frame.iq[int(one.rows[0])] == 124
    refit = fitted(frame.drop(index=list(map(int, three.rows))), outcome="iq", focus="average")
    assert three.evidence.main.log_bf10 == pytest.approx(refit.evidence().main.log_bf10, abs=0.05)
    assert Posterior.from_stored(three.evidence.main.posterior).median == pytest.approx(
        difference(refit).median, abs=0.05
    )


def test_an_average_that_is_tempered_apart_loses_whole_rows(rng):
    x = rng.uniform(0, 3, 150)
    frame, keys = pd.DataFrame({"x": x, "y": rng.lognormal(x, 0.3)}), {"predictor": "x", "kind": "positive"}
    comparison = fitted(frame, **keys, focus="average")
    assert comparison.setup.choice.power_of_average < 0.8 < comparison.setup.choice.power
    _, three = without_influential(comparison, str, Engine())
    setup = comparison.setup
    refit = Comparison.fit(setup.on(setup.sample.without_one_each(list(map(int, three.rows)))), Engine())
    found = Posterior.from_stored(three.evidence.main.posterior)
    assert found.median == pytest.approx(difference(refit).median, abs=0.1 * found.normal_sd)
