# One experiment, four outcomes, one decision: reports/checkout.pdf. docs/experiment.md goes through it.
#   ./run snakemake --cores 8 --configfile examples/experiment.yaml
analyses:
  checkout:
    data: data/synthetic_checkout.csv
    data_note: Synthetic data. Visitors were assigned at random to the current checkout or the new one.
    question: Should we ship the new checkout?
    group: checkout
    baseline: current
    allocation: {current: 1, new: 1} # a split that is off plan stops the decision
    order_by: date
    rows_are: visitors
    outcomes:
      bought:
        role: primary
        outcome_name: buying
        better: higher
        rope: 2 points
        impact: {times: 180000, unit: orders a year} # visitors a year
      load_ms:
        role: guardrail # harm beyond `rope` must be ruled out
        outcome_name: load time
        unit: ms
        better: lower
        rope: 5% of baseline
      asked_for_help:
        role: guardrail
        outcome_name: asking for help
        better: lower
        rope: 1.5 points
      pages_seen:
        role: secondary # shown, with no say
        outcome_name: pages seen
        focus: average
