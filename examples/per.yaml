# Rates, ratios of totals and totals per subject. Run beside the default examples with:
#   ./run snakemake --cores 8 --configfile examples/per.yaml
analyses:
  pump_leaks: # events per exposure: the budget seals leaked less in all, because they ran for less time
    data: data/synthetic_pumps.csv
    data_note: Synthetic data.
    rows_are: pumps
    outcome: leaks
    kind: count
    per: hours
    group: seal
    baseline: standard
    outcome_name: leaks
    better: lower
    rope: 10% of baseline

  revenue_per_order: # a ratio of totals, where customers and not orders were assigned to an offer
    data: data/synthetic_orders.csv
    data_note: Synthetic data.
    rows_are: orders
    outcome: value
    per: rows
    subject: customer
    group: offer
    baseline: usual
    labels: {rows: orders}
    outcome_name: revenue
    unit: "$"
    better: higher

  revenue_per_customer: # the same orders, added up for each customer
    data: data/synthetic_orders.csv
    data_note: Synthetic data.
    rows_are: orders
    outcome: value
    subject: customer
    per_subject: sum
    focus: average
    group: offer
    baseline: usual
    outcome_name: revenue per customer
    unit: "$"
    better: higher
