"""A table's columns by role, as observations."""
