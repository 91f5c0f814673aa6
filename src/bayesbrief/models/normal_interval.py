"""The log probability that a standard Normal variable falls in an interval."""

import numpy as np
import pymc as pm
import pytensor.tensor as pt
from pytensor.tensor.elemwise import Elemwise
from scipy import special

from bayesbrief.designs.design import Tensor
from bayesbrief.inference.function import NumpyOp

FURTHEST = 30  # in SDs; not far beyond, the distribution function underflows and only its logarithm is left


def log_probability(centre: np.ndarray, half_width: np.ndarray) -> np.ndarray:
    below = -np.abs(centre)  # by symmetry; the lower tail keeps its digits where the upper one rounds to 1
    upper, lower = np.asarray(below + half_width), np.asarray(below - half_width)
    found, is_far = np.asarray(np.log(special.ndtr(upper) - special.ndtr(lower))), upper < -FURTHEST
    log_upper, log_lower = special.log_ndtr(upper[is_far]), special.log_ndtr(lower[is_far])
    found[is_far] = log_upper + np.log(-np.expm1(log_lower - log_upper))
    return found


class NormalInterval(NumpyOp):
    nin = 2
    nfunc_spec = (f"{__name__}.log_probability", 2, 1)

    def differentiable(self, centre: Tensor, half_width: Tensor) -> Tensor:
        upper, lower = (pm.logcdf(pm.Normal.dist(), end - pt.abs(centre)) for end in (half_width, -half_width))
        return upper + pt.log(-pt.expm1(lower - upper))


normal_interval = Elemwise(NormalInterval())
