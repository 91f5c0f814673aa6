# Snakemake loads this by itself. The workflow relies on each setting.
cores: all
keep-going: true # one bad analysis stops no other
force-use-threads: true # jobs hand their work to warm workers instead of starting Snakemake again
nolock: true # the workflow holds a lock of its own, which a killed run cannot leave behind
rerun-incomplete: true
rerun-triggers: [mtime] # the hashes in the outputs' names cover data, settings and code
scheduler: greedy
quiet: [rules, host]
