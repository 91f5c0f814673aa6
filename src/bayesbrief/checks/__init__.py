"""Faults in the data that no model can mend."""
