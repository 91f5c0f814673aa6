"""The steps of one analysis, free of files and of Snakemake: fit, then compare."""
