"""From a pm.Model to weighted draws, a marginal likelihood and diagnostics. Knows no designs."""
