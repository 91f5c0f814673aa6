"""How many rows a study needs for a verdict, before it has any."""
