from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from support import SMART_DRUG, fitted

from bayesbrief.evidence.savage_dickey import nested_pairs, savage_dickey


@pytest.fixture(scope="module")
def smart_drug():
    return fitted(**SMART_DRUG, rounding="none")


def test_savage_dickey_agrees_with_bridge_or_declines(smart_drug):
    pairs = list(nested_pairs(smart_drug.ensemble))
    usable = [pair for pair in pairs if pair.log_bf10 is not None]
    assert len(pairs) == 8 and len(usable) >= 6
    for pair in usable:
        assert pair.log_bf10 == pytest.approx(pair.bridge_log_bf10, abs=4 * pair.error + 0.01)


def test_a_fit_that_rests_on_one_draw_is_left_blank(rng):
    member = fitted(pd.DataFrame({"group": list("ABC") * 20, "y": rng.normal(size=60)})).ensemble.members[1]
    log_weights = -1e4 * np.arange(len(member.fit.log_weights))
    collapsed = replace(member, fit=replace(member.fit, log_weights=log_weights))
    assert np.isfinite(savage_dickey(member, "effect")[1]) and savage_dickey(collapsed, "effect")[1] == np.inf
