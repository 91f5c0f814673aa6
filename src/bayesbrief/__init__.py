"""Bayesian model comparison, from a data file to a one-page verdict."""
