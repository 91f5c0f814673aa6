# Rows that belong together. Run with:
#   ./run snakemake --cores 8 --configfile examples/clusters.yaml
analyses:
  schools: # whole schools were given a programme
    data: data/synthetic_schools.csv
    data_note: Synthetic data.
    question: Does the phonics programme improve reading?
    outcome: reading
    group: programme
    baseline: usual
    cluster: school/class
    outcome_name: reading score
    unit: points
    rows_are: pupils
    better: higher

  trials: # several trials of one question
    data: data/synthetic_trials.csv
    data_note: Synthetic data.
    question: Does the drug prevent relapses?
    outcome: relapses
    trials: patients
    group: arm
    baseline: placebo
    cluster: trial
    rows_are: patients
    better: lower
