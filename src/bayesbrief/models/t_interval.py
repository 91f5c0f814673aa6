"""The log probability that a standard Student-t variable falls in an interval.

The distribution function is most of the cost of a fit to rounded values. Most intervals are narrow enough for
Gauss-Legendre quadrature of the density to give the same nine digits several times faster.
"""

import numpy as np
import pytensor.tensor as pt
from pytensor.gradient import disconnected_grad
from pytensor.tensor.elemwise import Elemwise
from scipy import special

from bayesbrief.designs.design import Tensor
from bayesbrief.inference.function import NumpyOp

NODES, WEIGHTS = np.polynomial.legendre.leggauss(7)
WIDEST = 0.65  # an interval's half-width, in units of the distance over which the density changes by a factor of e
NU_STEP = 1e-6


def log_probability(nu: np.ndarray, centre: np.ndarray, half_width: np.ndarray) -> np.ndarray:
    power, squares = (nu + 1) / 2, centre**2
    reach = half_width / (nu + squares)
    slope, curvature = 2 * centre * reach, half_width * reach
    mean_ratio = sum(
        weight / 2 * np.exp(-power * np.log(1 + node * slope + node**2 * curvature))
        for node, weight in zip(NODES, WEIGHTS, strict=True)
    )
    log_height = -special.betaln(nu / 2, 0.5) + nu / 2 * np.log(nu) - power * np.log(nu + squares)
    found = np.asarray(log_height + np.log(2 * half_width * mean_ratio))
    is_wide = 2 * power * curvature + (power * slope) ** 2 > WIDEST**2
    nu, centre, half_width = (each[is_wide] for each in np.broadcast_arrays(nu, centre, half_width))
    below = -np.abs(centre)  # by symmetry; the lower tail keeps its digits where the upper one rounds to 1
    found[is_wide] = np.log(special.stdtr(nu, below + half_width) - special.stdtr(nu, below - half_width))
    return found


class TInterval(NumpyOp):
    nin = 3
    nfunc_spec = (f"{__name__}.log_probability", 3, 1)

    def differentiable(self, nu: Tensor, centre: Tensor, half_width: Tensor) -> Tensor:
        """The derivative in `nu` is a finite difference, since the exact one is a series that is slow to compile."""
        fixed = disconnected_grad(nu)
        here, beside = (_from_tails(each, centre, half_width) for each in (fixed, fixed * (1 + NU_STEP)))
        return here + (nu - fixed) * disconnected_grad((beside - here) / (fixed * NU_STEP))


def _from_tails(nu: Tensor, centre: Tensor, half_width: Tensor) -> Tensor:
    ends = half_width - pt.abs(centre), -half_width - pt.abs(centre)
    upper, lower = (pt.betainc(nu / 2, nu / 2, 0.5 + end / (2 * pt.sqrt(nu + end**2))) for end in ends)
    return pt.log(upper - lower)


t_interval = Elemwise(TInterval())
