# Which of several models is best? Run beside the default examples with:
#   ./run snakemake --cores 8 --configfile examples/which_model.yaml
analyses:
  bike_hires: # no priors, so the models are ranked by how well they predict
    data: data/synthetic_bike_hires.csv
    data_note: Synthetic data.
    question: How do bike hires depend on the temperature?
    outcome: hires
    outcome_name: daily hires
    rows_are: days
    labels: {hours_open: hours open}
    models:
      line:
        formula: hires ~ temperature + offset(log(hours_open))
        family: negativebinomial
      arch:
        formula: hires ~ poly(temperature, 2) + offset(log(hours_open))
        family: negativebinomial
      curve:
        formula: hires ~ bs(temperature, df=6) + offset(log(hours_open))
        family: negativebinomial

  fuel_models: # every prior is stated, so each model gets a probability
    data: data/mtcars.csv
    outcome: mpg
    outcome_name: fuel economy
    unit: miles per gallon
    rows_are: cars
    labels: {wt: weight}
    models:
      straight:
        formula: mpg ~ wt
        priors: {Intercept: "Normal(35, 10)", wt: "Normal(0, 8)", sigma: HalfNormal(5)}
      percentages: # the same line, through the logarithm
        formula: log(mpg) ~ wt
        priors: {Intercept: "Normal(3.5, 0.5)", wt: "Normal(0, 0.4)", sigma: HalfNormal(0.25)}
      inverse:
        formula: mpg ~ I(1 / wt)
        priors: {Intercept: "Normal(5, 10)", I(1 / wt): "Normal(0, 60)", sigma: HalfNormal(5)}
