"""Limits that several checks share."""

FALSE_ALARM_RATE = 0.001
# Commoner faults get more of the 1% of clean tables that may be withheld.
CLUSTER_ALARM_RATE, DRIFT_ALARM_RATE = 0.005, 0.002
TOLERABLE_INFLATION = 1.5  # of the variance of the estimate
