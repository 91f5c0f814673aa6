"""What the Snakefile calls: the plan of a run, its workers and their tasks."""
