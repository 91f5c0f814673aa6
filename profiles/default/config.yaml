# Snakemake loads this by itself, unless the current folder has a profiles/default of its own.
# What a run cannot do without is set in src/bayesbrief/workflow/snakemake_quirks.py.
cores: all
scheduler: greedy
quiet: [rules, host]
# For commands that run no job, such as --report and --summary.
nolock: true
rerun-incomplete: true
rerun-triggers: [mtime]
