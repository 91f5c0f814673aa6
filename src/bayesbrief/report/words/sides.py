"""Which way a number, an interval or the evidence points, as the catalogue's tags."""

from bayesbrief.results.base import Interval

EVEN_LOG_ODDS = 0.1  # closer to even, the odds would print as about 1 to 1


def direction(value: float) -> str:
    return "higher" if value > 0 else "lower"


def spans_zero(interval: Interval) -> bool:
    return interval[0] <= 0 <= interval[1]


def sidedness(interval: Interval) -> str:
    return "either_way" if spans_zero(interval) else "one_way"


def favoured_side(log_bf10: float) -> str:
    return "some" if log_bf10 > 0 else "none"


def favoured_if_any(log_bf10: float) -> str:
    return "neither" if abs(log_bf10) < EVEN_LOG_ODDS else favoured_side(log_bf10)
