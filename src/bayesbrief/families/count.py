"""Counts: {Poisson, negative binomial} x {equal, separate rates}."""

from itertools import product

import numpy as np
import pymc as pm
import pytensor.tensor as pt

from bayesbrief.config.analysis import Analysis
from bayesbrief.data.observations import Observations
from bayesbrief.data.outcome import Outcome, whole_numbers
from bayesbrief.data.rows import EXPOSURE
from bayesbrief.designs.arrange import Arranged
from bayesbrief.designs.design import Given
from bayesbrief.designs.linear import (
    LINK_LEVEL_SD,
    LinearDesign,
    Shape,
    declare_if_empty,
    describe_normal_effect,
    link_predictor,
)
from bayesbrief.designs.link import LOG
from bayesbrief.errors import InputError
from bayesbrief.families.continuous import CONTINUOUS, plain_average, spread_quantities
from bayesbrief.families.family import Chosen, Family, Quantity, Setup, Simulated
from bayesbrief.families.prior_free import garwood_interval, newcombe_interval
from bayesbrief.families.uneven_counts import handle_uneven_counts
from bayesbrief.models.candidate import SHARINGS, Candidate, ModelSet, Quantities, Units
from bayesbrief.models.distributions import negative_binomial
from bayesbrief.models.ensemble import Ensemble
from bayesbrief.results.base import OpenInterval
from bayesbrief.results.data import Inferred
from bayesbrief.results.fit import Ratio
from bayesbrief.results.models import Classical
from bayesbrief.sources.reading import Table

LEAST_EXTRA_VARIANCE = 1e-6  # below this the negative binomial's log-gamma terms lose their digits


class Count(Family):
    name = "count"
    link = LOG
    ratio_name = "rate ratio"
    likelihoods = ("poisson", "negative_binomial")
    shares_spread = True

    def read(self, table: Table, analysis: Analysis, earlier: Inferred | None) -> Outcome:
        return Outcome([whole_numbers(table, name, "outcome") for name in analysis.outcome_columns])

    def for_layout(self, arranged: Arranged) -> tuple[Family, Observations]:
        """Of counts, only a sum is a count again. An earlier count enters by its logarithm, as the link has it."""
        if (
            arranged.combined_by in ("mean", "max")
            or arranged.design.relation == "change"
            or arranged.is_average_of_clusters
        ):
            return CONTINUOUS.for_layout(arranged)
        sample = arranged.sample
        return self, sample.with_log_of_before(np.log1p) if arranged.adjusts_for_before else sample

    def check_settings(self, setup: Setup) -> None:
        if setup.design.relation == "target" and setup.design.reference <= 0:
            raise InputError(f"`target` is {setup.design.reference:g}, but an average count must be above 0.")
        super().check_settings(setup)

    def reconsider(self, setup: Setup) -> Chosen:
        return handle_uneven_counts(setup) if setup.sample.clusters is None else (setup, [])

    def models(self, setup: Setup) -> ModelSet:
        sample = setup.sample
        overall = setup.design.reference or (sample.y @ sample.weight + 0.5) / sample.weight.sum()
        return count_models(setup.linear(), overall, setup.choice.likelihoods)

    def for_average(self, setup: Setup, models: ModelSet) -> Setup | None:
        return plain_average(setup) if setup.choice.by_averages else None

    def quantities(self, setup: Setup, units: Units, reported: Quantities) -> dict[str, Quantity]:
        return (
            spread_quantities(setup, units) if setup.choice.by_averages else super().quantities(setup, units, reported)
        )

    def ratio(self, setup: Setup, ensemble: Ensemble) -> Ratio | None:
        return None if setup.choice.by_averages else super().ratio(setup, ensemble)

    def cautious_log_bf(self, setup: Setup, ensemble: Ensemble) -> float | None:
        return CONTINUOUS.cautious_log_bf(setup, ensemble) if setup.choice.by_averages else None

    def prior_free_interval(self, setup: Setup) -> OpenInterval | None:
        return newcombe_interval(setup.sample, setup.design.reference, garwood_interval)

    def classical(self, setup: Setup) -> Classical:
        return CONTINUOUS.classical(setup)

    def simulate(self, shift: np.ndarray, rng: np.random.Generator) -> Simulated:
        rates = 3 * np.exp(shift / 2)
        return Simulated({"y": rng.poisson(rates)}, {"kind": "count"}, rates)


FAMILY = COUNT = Count()


def count_models(linear: LinearDesign, overall_rate: float, likelihoods: tuple[str, ...]) -> ModelSet:
    linear = linear.with_data(offset=np.log(overall_rate))
    priors = {
        "common": ("Common log rate", f"Normal({np.log(overall_rate):.2g}, {LINK_LEVEL_SD})"),
        "effect": ("Log rate ratio", describe_normal_effect(linear)),
        "slopes": ("Covariate slopes", "Normal(0, 1)"),
        "extra_variation": ("Extra variation", "Gamma(2, 2)"),
    }
    candidates = []
    for likelihood, means in product(likelihoods, SHARINGS):
        target = linear.target(_declare, (linear.shape(means), likelihood), [{}])
        candidates.append(Candidate(f"{likelihood}_{means}_rates", likelihood, means, "equal", target, priors))
    return linear.model_set(candidates)


def _declare(shape: Shape, likelihood: str, given: Given) -> None:
    levels, log_rate = link_predictor(shape, given)
    pm.Deterministic("level", pt.exp(levels))
    expected = pt.exp(log_rate) * given[EXPOSURE] if EXPOSURE in given else pt.exp(log_rate)
    if likelihood == "poisson":
        declare_if_empty()
        pm.Poisson("outcome", expected, observed=given["observed"])
    else:
        # The coefficient of variation of the rate from one row to the next.
        alpha = 1 / (pm.Gamma("extra_variation", 2, 2) ** 2 + LEAST_EXTRA_VARIANCE)
        negative_binomial("outcome", expected, alpha, given["observed"])
