# Rscript jags_two_groups.R FILE OUTCOME
#
# Compares the two groups in the CSV's column `group` under eight models: Normal or Student's t, with a shared or
# separate mean, and a shared or separate SD. Prints each one's log evidence, LOO and WAIC. Two are fitted at a time.

suppressPackageStartupMessages(library(rjags))

arguments <- commandArgs(trailingOnly = TRUE)
rows <- read.csv(arguments[[1]], stringsAsFactors = TRUE)
outcome <- rows[[arguments[[2]]]]
priors <- list(mean_centre = mean(outcome), mean_sd = 5 * sd(outcome), log_sd_centre = log(sd(outcome)), log_sd_sd = 2)

LIKELIHOODS <- c(
  normal = "for (row in 1:length(outcome)) {
    outcome[row] ~ dnorm(location[mean_of[row]], precision[sd_of[row]])
  }",
  t = "for (row in 1:length(outcome)) {
    outcome[row] ~ dt(location[mean_of[row]], precision[sd_of[row]], nu_minus_one + 1)
  }
  nu_minus_one ~ dgamma(2, 0.1)"
)
PRIORS <- "
  for (k in 1:max(mean_of)) {
    location[k] ~ dnorm(mean_centre, 1 / mean_sd^2)
  }
  for (k in 1:max(sd_of)) {
    log_sd[k] ~ dnorm(log_sd_centre, 1 / log_sd_sd^2)
    precision[k] <- 1 / exp(log_sd[k])^2
  }"

index_for <- function(sharing) {
  switch(sharing, shared = rep(1L, nrow(rows)), separate = as.integer(rows$group))
}

sample_posterior <- function(likelihood, layout) {
  definition <- textConnection(paste("model {", LIKELIHOODS[[likelihood]], PRIORS, "}"))
  inputs <- c(list(outcome = outcome), layout, priors)
  sampler <- jags.model(definition, inputs, n.chains = 4, n.adapt = 500, quiet = TRUE)
  update(sampler, n.iter = 500, progress.bar = "none")
  monitored <- c("location", "log_sd", if (likelihood == "t") "nu_minus_one")
  coda.samples(sampler, monitored, n.iter = 1000, progress.bar = "none")
}

# A named draw, as a list with one vector for each parameter.
by_parameter <- function(draw) {
  name <- names(draw)
  list(
    location = draw[startsWith(name, "location")],
    log_sd = draw[startsWith(name, "log_sd")],
    nu_minus_one = draw[name == "nu_minus_one"]
  )
}

log_likelihood <- function(theta, layout) {
  location <- theta$location[layout$mean_of]
  scale <- exp(theta$log_sd)[layout$sd_of]
  if (length(theta$nu_minus_one) == 0) {
    return(dnorm(outcome, location, scale, log = TRUE))
  }
  dt((outcome - location) / scale, df = theta$nu_minus_one + 1, log = TRUE) - log(scale)
}

log_prior <- function(theta) {
  sum(dnorm(theta$location, priors$mean_centre, priors$mean_sd, log = TRUE)) +
    sum(dnorm(theta$log_sd, priors$log_sd_centre, priors$log_sd_sd, log = TRUE)) +
    sum(dgamma(theta$nu_minus_one, shape = 2, rate = 0.1, log = TRUE))
}

log_posterior <- function(draw, data) {
  theta <- by_parameter(draw)
  log_prior(theta) + sum(log_likelihood(theta, data))
}

score <- function(likelihood, means, sds) {
  layout <- list(mean_of = index_for(means), sd_of = index_for(sds))
  chains <- sample_posterior(likelihood, layout)

  upper <- sapply(varnames(chains), function(name) Inf)
  lower <- replace(-upper, names(upper) == "nu_minus_one", 0)
  evidence <- bridgesampling::bridge_sampler(
    chains, log_posterior = log_posterior, data = layout, lb = lower, ub = upper, silent = TRUE
  )
  rows_by_draws <- apply(as.matrix(chains), 1, function(draw) log_likelihood(by_parameter(draw), layout))
  draws_by_rows <- t(rows_by_draws)
  c(
    log_evidence = bridgesampling::logml(evidence),
    relative_error = bridgesampling::error_measures(evidence)$cv,
    elpd_loo = loo::loo(draws_by_rows)$estimates["elpd_loo", "Estimate"],
    elpd_waic = loo::waic(draws_by_rows)$estimates["elpd_waic", "Estimate"],
    smallest_ess = min(effectiveSize(chains))
  )
}

# Loaded before the fork, so that the eight jobs do not each load them.
invisible(lapply(c("bridgesampling", "loo"), loadNamespace))
sharing <- c("shared", "separate")
models <- expand.grid(likelihood = names(LIKELIHOODS), means = sharing, sds = sharing, stringsAsFactors = FALSE)
scores <- parallel::mcmapply(score, models$likelihood, models$means, models$sds, mc.cores = 2, mc.preschedule = FALSE)
stopifnot(is.numeric(scores))
print(cbind(models, t(scores), row.names = NULL))
