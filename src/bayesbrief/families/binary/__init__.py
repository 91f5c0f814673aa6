"""Yes-or-no outcomes."""
