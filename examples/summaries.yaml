# Means, SDs and sizes in place of rows. Run beside the default examples with:
#   ./run snakemake --cores 8 --configfile examples/summaries.yaml
analyses:
  basket_value:
    data: data/synthetic_summaries.csv # one row for each week and variant
    data_note: Synthetic data.
    rows_are: orders
    outcome: mean
    sd: sd
    row_count: orders
    group: variant
    baseline: current
    categories: week
    outcome_name: basket value
    unit: $
    better: higher
