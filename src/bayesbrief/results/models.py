"""The competing models, and the checks on them."""

from typing import Literal

from bayesbrief.results.base import Frozen, Interval, Number, if_any
from bayesbrief.results.finding import Finding
from bayesbrief.results.residuals import ResidualPlot

type Sharing = Literal["equal", "separate"]
type EngineName = Literal["importance", "nuts", "exact"]


class Diagnostics(Frozen):
    draws: int | None = if_any()
    effective_draws: Number = if_any()
    pareto_k: Number = if_any()
    modes: int | None = if_any()
    r_hat: Number = if_any()
    divergences: int | None = if_any()


class ModelRow(Frozen):
    """A fit that failed its checks has no numbers."""

    name: str
    likelihood: str
    means: Sharing
    spreads: Sharing
    priors: dict[str, str]
    prior_probability: float
    engine: EngineName
    diagnostics: Diagnostics
    failure: Finding | None = if_any()
    problem: str | None = None
    """The failure in words, once the report has worded it."""
    log_ml: Number = None
    log_ml_error: Number = None
    probability: Number = None
    elpd_loo: Number = None
    elpd_loo_se: Number = None
    p_loo: Number = None
    elpd_diff: Number = None
    elpd_diff_se: Number = None
    is_tied_with_best: bool | None = None
    """On prediction, once the fit has been judged."""
    stacking_weight: Number = if_any()
    """Of the analyst's own models."""
    max_pareto_k: Number = None
    loo_refits: int = 0
    loo_unreliable: int = 0
    elpd_waic: Number = None
    elpd_waic_se: Number = None
    p_waic: Number = None
    waic_unreliable: int = 0
    mean_deviance: Number = None
    dic: Number = None
    p_d: Number = None
    dic_pv: Number = None
    p_v: Number = None
    wbic: Number = if_any()
    elpd_kfold: Number = if_any()
    elpd_kfold_se: Number = if_any()


class Inclusion(Frozen):
    """Log inclusion Bayes factors; null where the models do not differ in that respect."""

    difference: Number = None
    unequal_spread: Number = None
    outliers: Number = None
    extra_variation: Number = None
    varies_by_cluster: Number = if_any()


class LooGain(Frozen):
    elpd: Number
    se: Number


class NestedPair(Frozen):
    larger: str
    smaller: str
    tests: Literal["means", "spreads"]
    bridge_log_bf10: Number
    """From the two models' marginal likelihoods."""
    log_bf10: Number
    error: Number
    agrees: bool | None


class Classical(Frozen):
    test: str | None = None
    estimate: Number = if_any()
    statistic: Number = if_any()
    df: Number = if_any()
    p_value: Number = None
    ci95: Interval | None = if_any()
    jzs_log_bf10: Number = None
    jzs_one_sided_log_bf10: Number = if_any()


class Curve(Frozen):
    """Densities or, if discrete, probabilities."""

    x: list[float]
    height: list[float]
    is_discrete: bool


class PredictiveRange(Frozen):
    """The 5, 25, 50, 75 and 95% points."""

    label: str | None
    observed: list[Number]
    prior: list[Number]
    posterior: list[Number]


class Updating(Frozen):
    prior: Curve
    likelihood: Curve
    posterior: Curve


class Node(Frozen):
    name: str
    label: str
    prior: str
    parents: list[str]


class Diagram(Frozen):
    parameters: list[Node]
    likelihood: str
    parents: list[str]


class FitChecks(Frozen):
    model: str
    predictive: list[PredictiveRange]
    updating: Updating
    diagram: Diagram
    residuals: list[ResidualPlot] = []


class GridMasses(Frozen):
    """With the baseline's rate by row."""

    rates: list[float]
    prior: list[list[float]]
    posterior: list[list[float]]
