# Ordered answers. Run beside the default examples with:
#   ./run snakemake --cores 8 --configfile examples/ordinal.yaml
analyses:
  satisfaction:
    data: data/synthetic_ordinal.csv
    data_note: Synthetic data.
    rows_are: customers
    question: Are customers happier when we call them back?
    outcome: satisfaction
    levels: [Very dissatisfied, Dissatisfied, Neutral, Satisfied, Very satisfied] # lowest first
    at_least: Satisfied
    group: service
    baseline: phone queue
    better: higher
