"""Limits that several checks share."""

FALSE_ALARM_RATE = 0.001
FEW_REPEATS = 0.02  # a smaller share of repeated rows cannot sway an answer
MANY_UNITS = 8  # fewer labels than this are more often kinds than units
TOLERABLE_INFLATION = 1.5  # of the variance of the estimate
