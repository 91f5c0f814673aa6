"""The catalogue: whole sentences with named values. A new kind of outcome adds its own to `outcomes.py`."""
