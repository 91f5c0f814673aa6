"""The same quantities by other routes, sharing no code with the product."""

import numpy as np
from scipy import integrate, special, stats


def jzs_log_bf10(t, n, freedom, scale=2**-0.5, low=-np.inf, high=np.inf):
    """By the noncentral t distribution, with `n` the effective sample size."""
    mass = stats.cauchy.cdf(high, 0, scale) - stats.cauchy.cdf(low, 0, scale)
    centre, reach = t / np.sqrt(n), 12 * np.sqrt(1 + t**2 / (2 * freedom)) / np.sqrt(n)
    delta = np.linspace(max(low, min(centre, 0) - reach), min(high, max(centre, 0) + reach), 2001)
    # The chi distribution of the scale is integrated out on a grid; scipy's nct density overflows in the tails.
    chi = np.linspace(1e-6, 1 + 12 / np.sqrt(freedom), 2001)[:, None]
    weight = stats.chi.pdf(chi * np.sqrt(freedom), freedom) * chi

    def likelihood(effects):
        return np.sum(weight * stats.norm.pdf(t * chi - effects * np.sqrt(n)), axis=0)

    marginal = integrate.simpson(likelihood(delta) * stats.cauchy.pdf(delta, 0, scale), x=delta) / mass
    return np.log(marginal / likelihood(np.zeros(1))[0])


def two_sample_jzs(first, second, **options):
    sizes = len(first), len(second)
    return jzs_log_bf10(
        stats.ttest_ind(second, first).statistic, np.prod(sizes) / sum(sizes), sum(sizes) - 2, **options
    )


def normal_log_ml(y):
    """Flat priors on the mean and the log of the scale."""
    half = (len(y) - 1) / 2
    return special.gammaln(half) - half * np.log(np.pi * np.sum((y - y.mean()) ** 2)) - np.log(2 * np.sqrt(len(y)))


def normal_loo(y):
    """Exact leave-one-out under the same priors."""
    rests = [np.delete(y, index) for index in range(len(y))]
    scales = [rest.std(ddof=1) * np.sqrt(1 + 1 / len(rest)) for rest in rests]
    return stats.t.logpdf(y, len(y) - 2, [rest.mean() for rest in rests], scales)


def student_log_ml(y):
    """One centre and one scale, with nu = 1 + Gamma(2, 0.1), on a grid fine enough for a tight cluster."""
    centres = np.unique(
        np.append(np.linspace(y.min() - y.std(), y.max() + y.std(), 150), np.quantile(y, np.linspace(0, 1, 250)))
    )
    log_scales, log_excess = np.log(y.std()) + np.linspace(-8, 1.5, 60), np.linspace(-7, 5.5, 32)
    planes = []
    for excess in np.exp(log_excess):
        squares = ((y - centres[:, None, None]) / np.exp(log_scales)[:, None]) ** 2
        constant = stats.t.logpdf(0, 1 + excess) - log_scales
        log_lik = len(y) * constant - (1 + excess / 2) * np.log1p(squares / (1 + excess)).sum(axis=2)
        planes.append(log_lik + stats.gamma.logpdf(excess, 2, scale=10) + np.log(excess))
    top = np.max(planes)
    return top + np.log(np.trapezoid(np.trapezoid(np.trapezoid(np.exp(planes - top), log_scales), centres), log_excess))


def grid_log_bf10(log_likelihood, level_sd=2.5):
    """For two groups on a link scale: a Normal level and a Normal(0, 1) difference."""
    level, effect = np.linspace(-14, 14, 2801)[:, None], np.linspace(-7, 7, 1401)
    prior = stats.norm.logpdf(level, 0, level_sd)
    separate = log_likelihood(level - effect / 2, level + effect / 2) + prior + stats.norm.logpdf(effect)
    return (
        special.logsumexp(separate)
        + np.log(effect[1] - effect[0])
        - special.logsumexp(log_likelihood(level, level) + prior)
    )


def linear_log_ml(y, design, means, sds, sigma_scale):
    """The coefficients integrate out in closed form, and sigma on a grid."""
    sigmas = np.linspace(0.5, 4 * y.std(), 200)
    prior_covariance = (design * np.square(sds)) @ design.T
    values, vectors = np.linalg.eigh(prior_covariance)
    variances, rotated = values.clip(0) + sigmas[:, None] ** 2, (y - design @ means) @ vectors
    terms = stats.norm.logpdf(rotated, 0, np.sqrt(variances)).sum(axis=1) + stats.halfnorm.logpdf(
        sigmas, scale=sigma_scale
    )
    return special.logsumexp(terms) + np.log(sigmas[1] - sigmas[0])
