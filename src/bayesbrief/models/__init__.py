"""Candidates, their weighing, and the adapter for the analyst's Bambi models."""
