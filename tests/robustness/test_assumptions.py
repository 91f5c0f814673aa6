import numpy as np
import pytest
from scipy import stats
from support import analysed, codes, counts, fitted, two_groups

from bayesbrief.inference.engine import Engine
from bayesbrief.robustness.assumptions import widened


def test_a_prior_that_the_data_rule_out_withholds_the_verdict():
    frame = two_groups(*stats.norm.ppf((np.arange(60) + 0.5) / 60, [[50], [42]], 10))
    clashing, agreeing = (analysed(frame, prior={"effect_centre": c, "effect_width": 1}).results for c in (5, -7))
    assert clashing["verdict"] == "withheld" and codes(clashing["alarms"]) == ["prior_conflict"]
    assert agreeing["verdict"] == "different" and codes(agreeing["notes"]) == ["informed_prior"]


@pytest.mark.parametrize("factor", [0.25, 4])
def test_reweighting_to_another_prior_equals_a_refit(leaning, factor):
    for frame, keys, default in ((leaning, {}, 2**-0.5), (counts((4, 40), (15, 40)), {"trials": "n"}, 1)):
        found = widened(fitted(frame, **keys), factor, Engine()).evidence().main.log_bf10
        assert found == pytest.approx(
            fitted(frame, **keys, prior={"effect_scale": factor * default}).evidence().main.log_bf10, abs=0.02
        )
