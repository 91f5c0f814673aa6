"""Figures, each as SVG with its text alternative."""
