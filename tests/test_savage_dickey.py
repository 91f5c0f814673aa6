from dataclasses import replace

import numpy as np
import pandas as pd
from support import fitted

from bayesbrief.evidence.savage_dickey import savage_dickey


def test_a_fit_that_rests_on_one_draw_is_left_blank(rng):
    member = fitted(pd.DataFrame({"group": list("ABC") * 20, "y": rng.normal(size=60)})).ensemble.members[1]
    log_weights = -1e4 * np.arange(len(member.fit.log_weights))
    collapsed = replace(member, fit=replace(member.fit, log_weights=log_weights))
    assert np.isfinite(savage_dickey(member, "effect")[1]) and savage_dickey(collapsed, "effect")[1] == np.inf
