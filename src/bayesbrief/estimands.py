"""What a verdict is about."""

from dataclasses import dataclass

from bayesbrief.results.fit import EstimandKey, Statistic


@dataclass(frozen=True)
class Estimand:
    key: EstimandKey
    statistic: Statistic  # of the observations, that it is quoted beside


TYPICAL = Estimand("typical", "median")
AVERAGE = Estimand("average", "mean")
RATE = Estimand("rate", "mean")
SLOPE = Estimand("slope", "mean")
SLOPES = Estimand("slopes", "mean")
