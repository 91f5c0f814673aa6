# Your own competing models, built with Bambi. Run beside the default examples with:
#   ./run snakemake --cores 8 --configfile examples/own_models.yaml
analyses:
  textbook: # a t likelihood with a mean and a scale per group; scales have their priors on the log scale
    data: data/smart_drug.csv
    outcome: iq
    group: group
    baseline: ctrl
    models:
      two_means:
        formula: [iq ~ 0 + group, sigma ~ 0 + group]
        family: t
        priors:
          group: Normal(100, 35)
          sigma:
            group: Normal(1, 2)
          nu: Gamma(2, 0.1)
      one_mean:
        formula: [iq ~ 1, sigma ~ 0 + group]
        family: t
        priors:
          Intercept: Normal(100, 35)
          sigma:
            group: Normal(1, 2)
          nu: Gamma(2, 0.1)

  best: # Kruschke's (2013) priors, at 1,000 times the pooled SD of 4.7
    # They suit estimation. Priors this wide make the Bayes factor favour one mean whatever the data.
    data: data/smart_drug.csv
    outcome: iq
    group: group
    baseline: ctrl
    difference: group[treat] - group[ctrl]
    models:
      two_means:
        formula: [iq ~ 0 + group, sigma ~ 0 + group]
        family: t
        links: {sigma: identity}
        priors:
          group: Normal(101.2, 4700)
          sigma: &best_scales
            group: Uniform(0.0047, 4700)
          nu: &best_nu Exponential(0.0345, lower=1) # 1 + Exponential with mean 29
      one_mean:
        formula: [iq ~ 1, sigma ~ 0 + group]
        family: t
        links: {sigma: identity}
        priors:
          Intercept: Normal(101.2, 4700)
          sigma: *best_scales
          nu: *best_nu

  salary_beliefs: # competing beliefs: one prior for both groups against a prior for each
    data: data/synthetic_salaries.csv
    data_note: Synthetic data.
    outcome: salary
    group: gender
    baseline: women
    models:
      same_prior:
        formula: salary ~ 0 + gender
        priors:
          gender: Normal(43, 5)
          sigma: HalfNormal(10)
      men_earn_more:
        formula: salary ~ 0 + gender
        priors:
          gender:
            women: Normal(41, 2)
            men: Normal(45, 2)
          sigma: HalfNormal(10)
      no_gap: # a verdict needs at least one model without the difference
        formula: salary ~ 1
        priors:
          Intercept: Normal(43, 5)
          sigma: HalfNormal(10)

  sites: # hierarchical models; each is fitted by NUTS in a job of its own
    data: data/synthetic_sites.csv
    data_note: Synthetic data.
    outcome: score
    group: method
    baseline: standard
    better: higher
    models:
      method_matters:
        formula: score ~ method + (1|site)
        priors:
          Intercept: Normal(50, 20)
          method: Normal(0, 5)
          1|site: Normal(0, HalfNormal(5))
          sigma: HalfNormal(10)
      sites_only:
        formula: score ~ 1 + (1|site)
        priors:
          Intercept: Normal(50, 20)
          1|site: Normal(0, HalfNormal(5))
          sigma: HalfNormal(10)
