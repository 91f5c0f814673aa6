# The slowest cases. Run beside the default examples with:
#   ./run snakemake --cores 8 --configfile examples/percentile.yaml
analyses:
  latency_p95: # the verdict is about the 95th percentile
    data: data/synthetic_percentile.csv
    data_note: Synthetic data.
    rows_are: requests
    outcome: latency
    group: build
    baseline: current
    focus: p95
    outcome_name: response time
    unit: ms
    better: lower
    rope: 5% of baseline

  latency: # with no focus, page one still says that the tail got worse
    data: data/synthetic_percentile.csv
    data_note: Synthetic data.
    rows_are: requests
    outcome: latency
    kind: positive
    group: build
    baseline: current
    outcome_name: response time
    unit: ms
    better: lower
