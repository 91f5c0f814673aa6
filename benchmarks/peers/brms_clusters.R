# Rscript brms_clusters.R FILE OUTCOME FAMILY
#
# Tests the CSV's column `group`, given an intercept for each `site`. FAMILY is gaussian or bernoulli. Prints the Bayes
# factor and the LOO comparison. Bridge sampling needs far more draws than estimation does, so each model gets 10,000.

suppressPackageStartupMessages(library(brms))
options(mc.cores = 2)
# Debian's BH package has no headers of its own and relies on the system's.
if (!nzchar(system.file("include", package = "BH"))) rstan::rstan_options(boost_lib = "/usr/include")

arguments <- setNames(as.list(commandArgs(trailingOnly = TRUE)), c("file", "outcome", "family"))
rows <- read.csv(arguments$file, stringsAsFactors = TRUE)
rows$response <- rows[[arguments$outcome]]
if (arguments$family == "gaussian") {
  # In SDs, so that the effect's prior suits both families.
  rows$response <- with(rows, (response - mean(response)) / sd(response))
}

sample_model <- function(formula, ...) {
  model <- brm(
    formula,
    data = rows,
    family = arguments$family,
    chains = 4,
    warmup = 1000,
    iter = 1000 + 2500,
    save_pars = save_pars(all = TRUE),
    seed = 0,
    refresh = 0,
    ...
  )
  add_criterion(model, "loo")
}

null <- sample_model(response ~ (1 | site))
alternative <- sample_model(response ~ group + (1 | site), prior = prior(std_normal(), class = b))

print(bayes_factor(alternative, null, log = TRUE, silent = TRUE))
print(loo_compare(alternative, null))
