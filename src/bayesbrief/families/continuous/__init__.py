"""Measurements: Normal against Student-t, about the typical case and about the average."""

from dataclasses import replace

import numpy as np

from bayesbrief.config.analysis import Analysis
from bayesbrief.data.observations import Observations
from bayesbrief.data.outcome import Outcome
from bayesbrief.data.rounding_noise import without_rounding_noise
from bayesbrief.designs.arrange import Arranged
from bayesbrief.designs.link import IDENTITY
from bayesbrief.estimands import AVERAGE, TYPICAL, Estimand
from bayesbrief.families.continuous import classical, heteroscedasticity, skew, small_group, ties
from bayesbrief.families.continuous.models import continuous_models
from bayesbrief.families.family import Choice, Chosen, Family, Quantity, Setup, Simulated
from bayesbrief.families.prior_free import median_interval
from bayesbrief.models.candidate import ModelSet, Quantities, Units
from bayesbrief.models.ensemble import Ensemble
from bayesbrief.results.base import OpenInterval
from bayesbrief.results.data import Inferred
from bayesbrief.results.fit import Medians, Statistic
from bayesbrief.results.models import Classical
from bayesbrief.sources.reading import Table

CONVENTIONAL_SDS = 0.1
FEW_NON_ZERO = 5
RATING_STEPS = 1.4  # a robust SD of fewer steps than this marks a rating scale


class Continuous(Family):
    name = "continuous"
    link = IDENTITY
    likelihoods: tuple[str, ...] = ("normal", "student_t")
    shares_spread = True

    def read(self, table: Table, analysis: Analysis, earlier: Inferred | None) -> Outcome:
        return Outcome([table.numbers(name, "outcome") for name in analysis.outcome_columns])

    def for_layout(self, arranged: Arranged) -> tuple[Family, Observations]:
        sample = arranged.sample
        return self, replace(sample, y=without_rounding_noise(sample.y, sample.before))

    def choose(self, setup: Setup) -> Chosen:
        """With clusters the models are Normal: outliers would give each cluster's integral several peaks."""
        if setup.sample.clusters is not None:
            return setup.choosing(likelihoods=("normal",)), ties.constant_groups(setup.sample)
        return ties.handle_ties(setup)

    def reconsider(self, setup: Setup) -> Chosen:
        if setup.sample.clusters is not None:  # the sandwiches below take the rows as independent
            return setup, []
        setup, uneven = heteroscedasticity.temper_uneven_spread(setup.choosing(power=1.0, power_of_average=1.0))
        setup, skewed = skew.temper_skew(setup)
        return setup, uneven + skewed

    def models(self, setup: Setup) -> ModelSet:
        return continuous_models(setup)

    def most_lenders(self, sample: Observations) -> int | None:
        return None if sample.clusters is None else super().most_lenders(sample)

    def for_average(self, setup: Setup, models: ModelSet) -> Setup | None:
        choice = setup.choice
        # On a very coarse scale the centre of a rounded Normal is not the mean.
        is_coarse = choice.step is not None and any(tally.sd < choice.step for tally in setup.sample.tallies)
        return plain_average(setup) if is_coarse or choice.power != choice.power_of_average else setup

    def estimand(self, is_about_average: bool) -> Estimand:
        return AVERAGE if is_about_average else TYPICAL

    def may_widen(self, setup: Setup) -> bool:
        return False

    def quantities(self, setup: Setup, units: Units, reported: Quantities) -> dict[str, Quantity]:
        return super().quantities(setup, units, reported) | spread_quantities(setup, units)

    def prior_free_interval(self, setup: Setup) -> OpenInterval | None:
        """A few amounts among zeros say nothing of how large the next could be."""
        fewest = min(tally.n - tally.counts.max() for tally in setup.sample.tallies)
        return (None, None) if not ties.has_heavy_tails(setup) and fewest < FEW_NON_ZERO else None

    def cautious_log_bf(self, setup: Setup, ensemble: Ensemble) -> float | None:
        return small_group.cautious_log_bf(setup.sample, ensemble)

    def medians(self, setup: Setup) -> Medians | None:
        sample = setup.sample
        if sample.is_adjusted or sample.has_further_columns or sample.clusters is not None:
            return None
        baseline = sample.tallies[0].median if sample.has_groups else setup.design.reference
        interval = None if setup.choice.step else median_interval(sample, setup.design.reference)
        return Medians(difference=sample.tallies[-1].median - baseline, interval=interval)

    def classical(self, setup: Setup) -> Classical:
        return classical.least_squares_results(setup)

    def quoted_statistic(self, setup: Setup, estimand: Estimand) -> Statistic:
        """On a rating scale medians hide the difference, so means stand in."""
        step = setup.choice.step
        is_rating = step is not None and setup.sample.robust_sd < RATING_STEPS * step
        return "mean" if is_rating else estimand.statistic

    def conventional_size(self, setup: Setup) -> float:
        return CONVENTIONAL_SDS * setup.sample.robust_sd

    def simulate(self, shift: np.ndarray, rng: np.random.Generator) -> Simulated:
        levels = 50 + 10 * shift
        return Simulated({"y": rng.normal(levels, 10)}, {}, levels)


FAMILY = CONTINUOUS = Continuous()


def plain_average(setup: Setup) -> Setup:
    """Normal models of the values as they stand, whose centre is the mean whatever the shape of the data."""
    return replace(setup, family=CONTINUOUS, choice=Choice(("normal",), power=setup.choice.power_of_average))


def spread_quantities(setup: Setup, units: Units) -> dict[str, Quantity]:
    def spreads(drawn: Quantities) -> np.ndarray:
        """Further ones belong to groups that only lend their rows."""
        return drawn["spread"][:, :2]

    wanted: dict[str, Quantity] = {
        "group_spread": lambda drawn: units.scale * spreads(drawn)[:, -1],
        "effect_size": lambda drawn: drawn["effect"][:, 0] / np.sqrt(np.mean(spreads(drawn) ** 2, axis=1)),
    }
    if setup.sample.has_groups:
        wanted["baseline_spread"] = lambda drawn: units.scale * spreads(drawn)[:, 0]
        wanted["spread_difference"] = lambda drawn: units.scale * (spreads(drawn)[:, -1] - spreads(drawn)[:, 0])
    return wanted
