"""Yes-or-no outcomes, from single cases or from events out of trials."""

import numpy as np
from scipy.special import expit

from bayesbrief.config.analysis import Analysis
from bayesbrief.data.observations import Observations
from bayesbrief.data.outcome import Outcome, whole_numbers
from bayesbrief.data.tally import Tally
from bayesbrief.designs.arrange import Arranged
from bayesbrief.designs.design import Design
from bayesbrief.designs.link import LOGIT
from bayesbrief.errors import InputError
from bayesbrief.families.binary.classical import exact_results
from bayesbrief.families.binary.conjugate import beta_models, grid_models
from bayesbrief.families.binary.events import read_events
from bayesbrief.families.binary.models import rate_models
from bayesbrief.families.continuous import CONTINUOUS, Continuous
from bayesbrief.families.count import COUNT
from bayesbrief.families.family import RANGE_PROBABILITIES, Family, Quantity, Setup, Simulated
from bayesbrief.families.prior_free import newcombe_interval, wilson_interval
from bayesbrief.models.candidate import ModelSet, Quantities, Units
from bayesbrief.models.ensemble import Ensemble
from bayesbrief.results.base import OpenInterval
from bayesbrief.results.data import Inferred
from bayesbrief.results.fit import Ratio
from bayesbrief.results.models import Classical
from bayesbrief.sources.reading import Table


class Binary(Family):
    name = "binary"
    link = LOGIT
    ratio_name = "odds ratio"
    likelihoods = ("bernoulli",)
    scale = "proportion"
    picture = "bars"
    predicts = "expected"
    may_be_mostly_zero = False

    def read(self, table: Table, analysis: Analysis, earlier: Inferred | None) -> Outcome:
        if analysis.trials:
            return Outcome([whole_numbers(table, analysis.outcome_columns[0], "outcome")])
        return read_events(table, analysis, earlier)

    def for_layout(self, arranged: Arranged) -> tuple[Family, Observations]:
        """A subject's yeses average to a share and add up to a count; whether there was any is a yes or no again."""
        if arranged.combined_by == "mean" or (arranged.is_average_of_clusters and arranged.combined_by != "sum"):
            return SHARES.for_layout(arranged)
        return COUNT.for_layout(arranged) if arranged.combined_by == "sum" else (self, arranged.sample)

    def fewest_rows(self, design: Design) -> int:
        return 1

    def check_settings(self, setup: Setup) -> None:
        _check_target(setup.design)
        prior = setup.options.prior
        is_plain = setup.design.relation in ("groups", "target") and not setup.sample.is_adjusted
        if not is_plain or setup.sample.clusters is not None or (prior.grid and setup.sample.group_count != 2):
            super().check_settings(setup)

    def models(self, setup: Setup) -> ModelSet:
        if setup.options.prior.beta:
            return beta_models(setup)
        return grid_models(setup) if setup.options.prior.grid else rate_models(setup)

    def quantities(self, setup: Setup, units: Units, reported: Quantities) -> dict[str, Quantity]:
        return odds_ratio(setup) | super().quantities(setup, units, reported)

    def ratio(self, setup: Setup, ensemble: Ensemble) -> Ratio | None:
        if "effect" in ensemble.best.quantities:
            return super().ratio(setup, ensemble)
        ratio = odds_ratio(setup)["odds_ratio"]  # Beta and grid priors are on the rates themselves
        return Ratio(name="odds ratio", log_posterior=ensemble.posterior(lambda drawn: np.log(ratio(drawn))).stored())

    def prior_free_interval(self, setup: Setup) -> OpenInterval | None:
        return newcombe_interval(setup.sample, setup.design.reference, wilson_interval)

    def classical(self, setup: Setup) -> Classical:
        return CONTINUOUS.classical(setup) if setup.sample.is_adjusted else exact_results(setup)

    def observed_range(self, tally: Tally) -> np.ndarray:
        return np.full(len(RANGE_PROBABILITIES), tally.mean)

    def predicted_range(
        self, setup: Setup, tally: Tally, simulated: np.ndarray, weights: np.ndarray, rng: np.random.Generator
    ) -> np.ndarray:
        """Of the rate in a study of this size."""
        expected = simulated @ weights / tally.n
        if setup.design.relation == "change":  # the categories down, same and up are numbered from 0
            rates = rng.normal(expected - 1, np.nan_to_num(tally.sd) / np.sqrt(tally.n))
        else:
            rates = rng.binomial(round(tally.n), expected.clip(0, 1)) / tally.n
        return Tally.of(rates).quantile(RANGE_PROBABILITIES)

    def simulate(self, shift: np.ndarray, rng: np.random.Generator) -> Simulated:
        rates = expit(shift - 0.5)
        return Simulated({"y": rng.binomial(1, rates)}, {}, rates)


class Shares(Continuous):
    """Each subject's own rate. The rate of a group is their average, so no outlier may be discounted."""

    likelihoods = ("normal",)
    scale = "proportion"

    def check_settings(self, setup: Setup) -> None:
        _check_target(setup.design)
        super().check_settings(setup)


FAMILY = BINARY = Binary()
SHARES = Shares()


def odds_ratio(setup: Setup) -> dict[str, Quantity]:
    def ratio(drawn: Quantities) -> np.ndarray:
        odds = drawn["level"] / (1 - drawn["level"])
        return odds[:, 1] / odds[:, 0]

    return {"odds_ratio": ratio} if setup.design.centres() else {}


def _check_target(design: Design) -> None:
    if design.relation == "target" and not 0 < design.reference < 1:
        raise InputError(f"`target` is {design.reference:g}, but a rate lies between 0 and 1: write 0.25 for 25%.")
