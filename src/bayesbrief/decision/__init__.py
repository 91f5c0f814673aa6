"""The one place that decides: the verdict, its nuance, what follows and which comparison leads. Writes no prose."""
