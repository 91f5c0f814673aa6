"""The analyst's own Bambi models. The family of the outcome still reads, guards and describes the data."""

import numpy as np

from bayesbrief.config.analysis import Analysis
from bayesbrief.config.prior import Prior
from bayesbrief.data.outcome import Outcome
from bayesbrief.data.tally import Tally
from bayesbrief.designs.design import Design
from bayesbrief.errors import InputError
from bayesbrief.estimands import Estimand
from bayesbrief.families.binary import odds_ratio
from bayesbrief.families.continuous import plain_average
from bayesbrief.families.continuous.ties import constant_groups, pile
from bayesbrief.families.family import Chosen, Family, Quantity, Setup, Simulated
from bayesbrief.models.candidate import ModelSet, Quantities, Units
from bayesbrief.models.ensemble import follows_the_mean
from bayesbrief.results.base import OpenInterval
from bayesbrief.results.data import Inferred
from bayesbrief.results.finding import Finding
from bayesbrief.results.fit import Medians, Statistic
from bayesbrief.results.models import Classical
from bayesbrief.sources.reading import Table

KINDS = {"bernoulli": "binary", "poisson": "count", "negativebinomial": "count"}
MANY_TIES = 4


class OwnModels(Family):
    is_analysts = True

    def __init__(self, outcome: Family, analysis: Analysis) -> None:
        self.outcome, self.analysis = outcome, analysis
        self.name, self.link, self.likelihoods = outcome.name, outcome.link, outcome.likelihoods
        self.scale, self.picture, self.predicts = outcome.scale, outcome.picture, outcome.predicts
        self.may_be_mostly_zero = outcome.may_be_mostly_zero

    def check_settings(self, setup: Setup) -> None:
        for name, model in self.analysis.models.items():
            if (kind := KINDS.get(model.family, "continuous")) != self.name:
                raise InputError(
                    f"Model '{name}': the family '{model.family}' is for `kind: {kind}`, but the outcome is "
                    f"{self.name}."
                )

    def choose(self, setup: Setup) -> Chosen:
        """The likelihoods are used as written, so a collapse onto tied values can only be reported."""
        if self.name != "continuous":
            return setup, []
        tallies, findings = setup.sample.tallies, constant_groups(setup.sample)
        is_piled = bool(pile(tallies, share=0.5))
        t_model = next((name for name, model in self.analysis.models.items() if model.family == "t"), None)
        if t_model and is_piled:
            findings.append(Finding(code="tie_spike", effect="withhold", case="collapses", facts={"model": t_model}))
        elif t_model and max(tally.counts.max() for tally in tallies) >= MANY_TIES:
            findings.append(Finding(code="tie_spike", effect="note", case="could_collapse"))
        return setup.choosing(likelihoods=("normal",) if is_piled else self.likelihoods), findings

    def models(self, setup: Setup) -> ModelSet:
        from bayesbrief.models.custom import custom_models  # Bambi takes a second to import

        return custom_models(setup.sample, setup.design.shown_predictor(setup.sample), self.analysis)

    def with_wide_priors(self, setup: Setup, model: str) -> ModelSet | None:
        from bayesbrief.models.custom import with_wide_priors

        return with_wide_priors(setup.sample, setup.design.shown_predictor(setup.sample), self.analysis, model)

    def for_average(self, setup: Setup, models: ModelSet) -> Setup | None:
        if self.name != "continuous":
            return None
        if any(each.has_difference and follows_the_mean(each) for each in models.candidates):
            return setup
        return None if setup.sample.has_further_columns or self.analysis.difference else plain_average(setup)

    def may_widen(self, setup: Setup) -> bool:
        return False

    def with_defaults(self, setup: Setup) -> Setup | None:
        return None if setup.sample.has_further_columns else setup.with_prior(Prior()).with_family(self.outcome)

    def quantities(self, setup: Setup, units: Units, reported: Quantities) -> dict[str, Quantity]:
        return odds_ratio(setup) if self.name == "binary" else {}

    def read(self, table: Table, analysis: Analysis, earlier: Inferred | None) -> Outcome:
        return self.outcome.read(table, analysis, earlier)

    def fewest_rows(self, design: Design) -> int:
        return self.outcome.fewest_rows(design)

    def estimand(self, is_about_average: bool) -> Estimand:
        return self.outcome.estimand(is_about_average)

    def prior_free_interval(self, setup: Setup) -> OpenInterval | None:
        return self.outcome.prior_free_interval(setup)

    def medians(self, setup: Setup) -> Medians | None:
        return self.outcome.medians(setup)

    def classical(self, setup: Setup) -> Classical:
        return self.outcome.classical(setup)

    def quoted_statistic(self, setup: Setup, estimand: Estimand) -> Statistic:
        return self.outcome.quoted_statistic(setup, estimand)

    def conventional_size(self, setup: Setup) -> float:
        return self.outcome.conventional_size(setup)

    def observed_range(self, tally: Tally) -> np.ndarray:
        return self.outcome.observed_range(tally)

    def predicted_range(
        self, setup: Setup, tally: Tally, simulated: np.ndarray, weights: np.ndarray, rng: np.random.Generator
    ) -> np.ndarray:
        return self.outcome.predicted_range(setup, tally, simulated, weights, rng)

    def simulate(self, shift: np.ndarray, rng: np.random.Generator) -> Simulated:
        return self.outcome.simulate(shift, rng)
