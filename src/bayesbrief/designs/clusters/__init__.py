"""Rows that belong together: any family's models, with an effect for each cluster."""
