"""The prior on the effect that a Bayes factor was computed under."""

from typing import Literal

from bayesbrief.results.base import Frozen

type PriorShape = Literal["cauchy", "normal"]

CAP_IN_ERRORS: dict[PriorShape, float] = {"cauchy": 5, "normal": 8}
"""The widest default prior, in standard errors of the effect. Under either, z = 3 gives odds of about 10 to 1."""


class EffectPrior(Frozen):
    """All three numbers are in the units of `prior.effect_scale`."""

    shape: PriorShape
    width: float
    """That the Bayes factor used."""
    default_width: float
    """That the estimate used."""
    standard_error: float

    @property
    def is_capped(self) -> bool:
        return self.width < self.default_width
