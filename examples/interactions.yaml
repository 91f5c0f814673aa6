# Effects that depend on something. Run beside the default examples with:
#   ./run snakemake --cores 8 --configfile examples/interactions.yaml
analyses:
  seedlings: # slopes compared between groups, with each plant measured every week
    data: data/synthetic_growth.csv
    data_note: Synthetic data.
    outcome: height
    group: feed
    baseline: plain
    predictor: week
    cluster: plant
    outcome_name: height
    unit: cm
    better: higher

  loaves: # a two-way factorial, in which one segment is harmed
    data: data/synthetic_loaves.csv
    data_note: Synthetic data.
    rows_are: loaves
    outcome: volume
    group: proof
    baseline: short
    by: flour
    covariates: [flour]
    outcome_name: loaf volume
    unit: ml
    better: higher
