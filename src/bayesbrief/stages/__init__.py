"""The steps of one analysis, free of Snakemake: load, fit, compare."""
