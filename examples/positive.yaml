# Skewed amounts, compared by ratios. Run beside the default examples with:
#   ./run snakemake --cores 8 --configfile examples/positive.yaml
analyses:
  river_lead: # cells such as <2 lie below the limit of detection
    data: data/synthetic_positive.csv
    data_note: Synthetic data.
    rows_are: samples
    outcome: lead
    kind: positive
    group: site
    baseline: upstream
    outcome_name: lead in the water
    unit: µg/L

  bioequivalence: # each person took both products
    data: data/synthetic_positive_pairs.csv
    data_note: Synthetic data.
    rows_are: people
    outcome: generic
    before: reference
    kind: positive
    outcome_name: exposure to the drug
    unit: ng·h/mL
    rope: 80% to 125% of baseline
    hdi_prob: 0.9
