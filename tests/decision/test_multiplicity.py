import numpy as np
import pytest
from support import counts, prepared

from bayesbrief.data.observations import Observations
from bayesbrief.decision.judge import Judge, log_multiplicity_odds
from bayesbrief.evidence.comparison import Comparison
from bayesbrief.inference.engine import Engine
from bayesbrief.results.verdict import CLAIMS

EXERCISE = counts((10, 20), (14, 20))


def test_the_guard_holds_false_alarms_down_over_many_comparisons(rng):
    assert (1 + np.exp(log_multiplicity_odds(11))) ** -11 == pytest.approx(0.5)
    setup, alone, guarded = prepared(EXERCISE, trials="n")[0].setup, 0, 0
    for _ in range(300):
        events = rng.binomial(60, 0.4, 12)
        furthest = events[[0, 1 + np.abs(events[1:] - events[0]).argmax()]]
        weights = np.append(furthest, 60 - furthest).astype(float)
        sample = Observations(
            ("A", "B"), np.array([1.0, 1, 0, 0]), weights, np.array([0, 1, 0, 1]), np.arange(4), has_groups=True
        )
        evidence = Comparison.fit(setup.on(sample), Engine().quick).evidence()
        alone += Judge()(evidence).verdict in CLAIMS
        guarded += Judge(log_prior_odds=log_multiplicity_odds(11))(evidence).verdict in CLAIMS
    assert alone / 300 > 0.02 and guarded / 300 <= 0.01
