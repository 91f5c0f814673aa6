"""When a pattern in a model's errors is worth a word."""

from bayesbrief.checks.thresholds import FALSE_ALARM_RATE
from bayesbrief.designs.lack_of_fit import LackOfFit

BEND_P = 10 * FALSE_ALARM_RATE
LEAST_SHARE = 0.02  # of the residual variation; in a large sample a fainter bend is real but beside the point


def stands_out(test: LackOfFit, level: float = BEND_P) -> bool:
    return test.is_clear(level) and test.share > LEAST_SHARE
