# Time to an event, where some customers have not had it yet. Run with:
#   ./run snakemake --cores 8 --configfile examples/time_to_event.yaml
analyses:
  subscriptions:
    data: data/synthetic_subscriptions.csv
    data_note: Synthetic data.
    rows_are: customers
    question: Do customers who get an onboarding call stay longer?
    outcome: days # until the customer cancelled, or until the export
    status: status
    event: cancelled
    horizon: 365
    group: welcome
    baseline: standard
    outcome_name: time as a customer
    unit: days
    better: higher
    rope: 10
    rope_reason: Ten more days pay for the call.
