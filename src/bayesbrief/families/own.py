"""The analyst's own Bambi models. The family of the outcome still reads, guards and describes the data."""

from dataclasses import replace

import numpy as np

from bayesbrief.config.analysis import Analysis
from bayesbrief.config.prior import Prior
from bayesbrief.config.user_model import KINDS
from bayesbrief.data.observations import Observations
from bayesbrief.data.outcome import Outcome
from bayesbrief.data.tally import Tally
from bayesbrief.decision.choice import bends
from bayesbrief.designs.design import Design
from bayesbrief.designs.link import Link
from bayesbrief.errors import InputError
from bayesbrief.estimands import Estimand
from bayesbrief.families.binary import odds_ratio
from bayesbrief.families.continuous import plain_average
from bayesbrief.families.continuous.ties import constant_groups, pile
from bayesbrief.families.family import Chosen, Family, Quantity, Setup, Simulated, Simulations
from bayesbrief.inference.target import Target
from bayesbrief.models.candidate import ModelSet, Quantities, Units
from bayesbrief.models.ensemble import Ensemble, Member, follows_the_mean, has_difference
from bayesbrief.results.base import OpenInterval
from bayesbrief.results.data import Binned, Chart, Dots, GroupSummary, Inferred
from bayesbrief.results.finding import Fact, Finding
from bayesbrief.results.fit import Medians, Statistic
from bayesbrief.results.models import Classical, PredictiveRange
from bayesbrief.results.residuals import ResidualPlot
from bayesbrief.robustness.replicates import Replicates
from bayesbrief.sources.reading import Table

MANY_TIES = 4


def own_models(outcome: Family, analysis: Analysis) -> OwnModels:
    return OwnOrdinalModels(outcome, analysis) if outcome.name == "ordinal" else OwnModels(outcome, analysis)


def is_model_choice(analysis: Analysis) -> bool:
    """Whether the question is which of the analyst's models is best."""
    if not analysis.models:
        return False
    from bayesbrief.models.custom import has_contrast  # Bambi takes a second to import

    return not has_contrast(analysis)


class OwnModels(Family):
    is_analysts = True

    def __init__(self, outcome: Family, analysis: Analysis) -> None:
        self.outcome, self.analysis = outcome, analysis
        self.name, self.link, self.likelihoods = outcome.name, outcome.link, outcome.likelihoods
        self.scale, self.picture, self.predicts = outcome.scale, outcome.picture, outcome.predicts
        self.may_be_mostly_zero = outcome.may_be_mostly_zero

    def check_settings(self, setup: Setup) -> None:
        for name, model in self.analysis.models.items():
            if model.kind != self.name:
                families = [family for family, kind in KINDS.items() if kind == self.name] or ["gaussian"]
                raise InputError(
                    f"Model '{name}': the family '{model.family}' is for `kind: {model.kind}`, but the outcome is "
                    f"{self.name}. Set `family: {families[0]}` in each model, or change `kind`."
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

    def models(self, setup: Setup, wide: str | None = None) -> ModelSet:
        from bayesbrief.models.custom import custom_models

        x_shown = setup.design.shown_predictor(setup.sample)
        return custom_models(setup.sample, x_shown, setup.choice.threshold, self.analysis, wide)

    def with_wide_priors(self, setup: Setup, model: str) -> ModelSet | None:
        return self.models(setup, wide=model)

    def working(self, sample: Observations) -> tuple[Observations, Link]:
        """Variation that the formulas explain is no sign of clusters."""
        from bayesbrief.models.custom_columns import formula_columns

        working, link = self.outcome.working(sample)
        columns = formula_columns(sample, self.analysis, not is_model_choice(self.analysis))
        return replace(working, covariates=columns) if columns.size else working, link

    def findings(self, setup: Setup, ensemble: Ensemble) -> list[Finding]:
        best = ensemble.only(has_difference).best
        return bends(best.candidate.name, self.residuals(best, ensemble.models))

    def residuals(self, member: Member, models: ModelSet) -> list[ResidualPlot]:
        from bayesbrief.models.custom import CustomModels

        assert isinstance(models, CustomModels)
        if not (self.analysis.predictor or set(self.analysis.model_columns) - {self.analysis.group}):
            return []
        return Replicates.of(member, models.drafts[member.candidate.name], self.analysis.seed).residuals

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


class OwnOrdinalModels(OwnModels):
    """Their level is the share at or above `at_least`, as with the built-in models."""

    voice = "ordinal"

    def choose(self, setup: Setup) -> Chosen:
        return self.outcome.choose(setup)

    def summaries(self, setup: Setup) -> list[GroupSummary]:
        return self.outcome.summaries(setup)

    def has_true_zero(self, setup: Setup) -> bool:
        return True

    def facts(self, setup: Setup) -> dict[str, Fact]:
        return self.outcome.facts(setup)

    def pictured(self, setup: Setup) -> tuple[Dots, Binned]:
        return self.outcome.pictured(setup)

    def chart(self, setup: Setup) -> Chart | None:
        return self.outcome.chart(setup)

    def observed_and_expected(
        self, models: ModelSet, target: Target, points: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """By each answer's place on the scale."""
        _, expected = super().observed_and_expected(models, target, points)
        return np.unique(models.y, return_inverse=True)[1].astype(float), expected

    def predictive_ranges(
        self, setup: Setup, models: ModelSet, weights: np.ndarray, simulated: Simulations, rng: np.random.Generator
    ) -> list[PredictiveRange]:
        """None: the mean of a place on the scale, which is what is simulated, is no share."""
        return []
