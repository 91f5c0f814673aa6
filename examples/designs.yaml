# More designs and priors. Run beside the default examples with:
#   ./run snakemake --cores 8 --configfile examples/designs.yaml
# Files named synthetic_* hold simulated data.
analyses:
  exercise_beta: # a Beta prior on each rate, with exact answers
    data: data/exercise_counts.csv
    outcome: successes
    trials: trials
    group: group
    baseline: women
    prior: {beta: [1, 1]} # or per group: {beta: {women: [2, 3], men: [3, 2]}}

  exercise_grid: # the discrete testing prior
    data: data/exercise_counts.csv
    outcome: successes
    trials: trials
    group: group
    baseline: women
    prior: {grid: {low: 0.1, high: 0.9, points: 9, p_equal: 0.5}}

  blood_pressure: # before and after in two arms: the arms are compared adjusted for the earlier value
    data: data/synthetic_blood_pressure.csv
    data_note: Synthetic data.
    outcome: after
    before: before
    group: arm
    baseline: usual care
    outcome_name: blood pressure
    unit: mmHg
    better: lower
    rope: 2
    rope_reason: Smaller changes would not alter treatment.
    hypothesis: lower

  blood_pressure_change: # before and after in one arm
    data: data/synthetic_blood_pressure.csv
    data_note: Synthetic data.
    outcome: after
    before: before
    where: {arm: coaching}
    outcome_name: blood pressure
    unit: mmHg

  gearbox: # a group difference adjusted for a covariate
    data: data/mtcars.csv
    outcome: mpg
    group: am
    baseline: automatic
    covariates: [wt]
    criteria: [wbic, kfold]

  shop: # several outcomes, each with a report of its own, and segments
    data: data/synthetic_shop.csv
    data_note: Synthetic data.
    group: page
    order_by: date
    by: device
    allocation: {current: 1, redesign: 1}
    outcomes:
      bought: {outcome_name: buying, better: higher, rope: 1 points}
      spend: {unit: "$", better: higher, rope: 5% of baseline}
      help_clicks: {kind: count, better: lower}

  shop_first_half:
    data: data/synthetic_shop.csv
    data_note: Synthetic data.
    outcome: bought
    group: page
    where: {date: {max: 2026-03-15}}

  shop_second_half: # the first half's posterior is this one's prior
    data: data/synthetic_shop.csv
    data_note: Synthetic data.
    outcome: bought
    group: page
    where: {date: {min: 2026-03-16}}
    prior: {from: shop_first_half}

  darwin_informed: # an informed prior, in the outcome's units
    data: data/darwin_maize.csv
    outcome: height
    group: fertilisation
    baseline: self
    prior: {effect_centre: 2, effect_width: 1.5}
    hypothesis: higher
