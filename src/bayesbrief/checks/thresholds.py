"""Limits that several checks share."""

FALSE_ALARM_RATE = 0.001
FOR_COMMON_FAULTS = 0.005  # the false-alarm rate of the checks for clusters and for drift
TOLERABLE_INFLATION = 1.5  # of the variance of the estimate
