"""From fits to evidence: posteriors, criteria, Bayes factors and their averages."""
