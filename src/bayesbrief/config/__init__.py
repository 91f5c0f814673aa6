"""One strict schema for config.yaml, checked before any job starts."""
