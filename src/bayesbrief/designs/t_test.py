"""An estimate and its standard error as a classical result."""

import numpy as np
from scipy import special

from bayesbrief.results.models import Classical


def t_test(name: str, estimate: float, error: float, freedom: float) -> Classical:
    reach = special.stdtrit(freedom, 0.975) * error
    return Classical(
        test=name,
        estimate=estimate,
        statistic=estimate / error,
        df=freedom,
        p_value=2 * special.stdtr(freedom, -abs(estimate / error)),
        ci95=(estimate - reach, estimate + reach) if np.isfinite(reach) else None,
    )
