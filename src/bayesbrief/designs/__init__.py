"""Layouts of a study, and the linear predictor that they share."""
