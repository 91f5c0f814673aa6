"""What a kind of outcome must say about itself. docs/architecture.md has the recipe for a new one."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from typing import Any, Literal, Self

import numpy as np

from bayesbrief.config.analysis import Analysis, Focus, Kind
from bayesbrief.config.prior import Prior
from bayesbrief.data.binned import binned
from bayesbrief.data.description import describe_groups, dots
from bayesbrief.data.observations import Observations
from bayesbrief.data.outcome import Outcome
from bayesbrief.data.tally import Tally
from bayesbrief.designs.arrange import Arranged
from bayesbrief.designs.clusters.classical import cluster_jackknife
from bayesbrief.designs.clusters.structure import check_cluster_counts
from bayesbrief.designs.design import Design
from bayesbrief.designs.linear import LinearDesign, linear_design
from bayesbrief.designs.link import Link
from bayesbrief.designs.points import Points
from bayesbrief.errors import InputError
from bayesbrief.estimands import RATE, Estimand
from bayesbrief.families.lending import with_others
from bayesbrief.families.level_advice import as_setting
from bayesbrief.families.slopes import likelihood_ratio_test, pictured_by_group
from bayesbrief.inference.expected import expected_values
from bayesbrief.inference.target import Target
from bayesbrief.models.candidate import ModelSet, Quantities, Units
from bayesbrief.models.ensemble import Ensemble
from bayesbrief.results.base import OpenInterval
from bayesbrief.results.data import Binned, Chart, Dots, GroupSummary, Inferred
from bayesbrief.results.finding import Fact, Finding
from bayesbrief.results.fit import Medians, Picture, Ratio, Relation, Scale, Statistic
from bayesbrief.results.models import Classical, PredictiveRange
from bayesbrief.sources.reading import Table

type Quantity = Callable[[Quantities], np.ndarray]
type Simulations = tuple[np.ndarray, np.ndarray]
type Chosen = tuple["Setup", list[Finding]]

CONVENTIONAL_SHARE = 0.05
MOST_LENDERS = 6
RANGE_PROBABILITIES = np.array([0.05, 0.25, 0.5, 0.75, 0.95])


@dataclass(frozen=True)
class Options:
    """The analyst's settings that bear on the models."""

    prior: Prior
    focus: Focus | None = None
    rounding: Literal["auto", "none"] | float = "auto"
    hypothesis: Literal["higher", "lower"] | None = None
    at_least: str | None = None
    horizon: float | None = None
    per: str | None = None
    seed: int = 1
    kept: Inferred | None = None  # what the last run inferred, as far as it still applies

    @classmethod
    def of(cls, analysis: Analysis, kept: Inferred | None) -> Self:
        stated = {each.name: getattr(analysis, each.name) for each in fields(cls) if each.name != "kept"}
        return cls(**stated, kept=kept)


@dataclass(frozen=True)
class Choice:
    """What a family settled on after a look at the data. Refits on other rows keep it."""

    likelihoods: tuple[str, ...]
    step: float | None = None  # that values are rounded to
    power: float = 1.0  # that the likelihood is tempered by
    power_of_average: float = 1.0  # the same, where the average is a second answer
    threshold: float | None = None  # where the estimand is taken: a level's code, a horizon or a percentile
    by_averages: bool = False  # the family's own models do not fit, so those of the plain average answer


@dataclass(frozen=True)
class Setup:
    """All that a set of competing models is built from."""

    sample: Observations
    design: Design
    family: Family
    options: Options
    choice: Choice
    whole: Observations | None = None  # every group, where `sample` is one contrast of several

    def models(self) -> ModelSet:
        return self.family.models(with_others(self))

    def contrast(self, index: int) -> Self:
        """One group against the baseline. The other groups stay at hand for its models."""
        sample = self.sample
        return (
            replace(self, sample=sample.against_baseline(index + 1), whole=sample) if sample.group_count > 2 else self
        )

    def contrasts(self) -> list[Self]:
        """One for each difference that gets a verdict."""
        return [self.contrast(index) for index in range(max(1, self.sample.group_count - 1))]

    def linear(self, default_scale: float = 1.0, points: Points | None = None) -> LinearDesign:
        """`default_scale` is the width of the prior on the difference between two groups."""
        scale = default_scale * self.design.effect_width
        return linear_design(
            self.sample, self.design, self.family.link, self.options.prior, scale, self.choice.power, points
        )

    def classical(self) -> Classical:
        if self.sample.clusters is None:
            needs_link = self.design.relation == "slopes" and not (
                self.family.link.is_identity or self.choice.by_averages
            )
            return likelihood_ratio_test(self) if needs_link else self.family.classical(self)
        scores = self.family.scores(self)
        found = cluster_jackknife(scores or self.sample, self.design)
        return found.changed(estimate=None, ci95=None) if scores else found

    def pictured(self) -> tuple[Dots, Binned, Chart | None]:
        if self.design.relation == "slopes":
            return pictured_by_group(self)
        return *self.family.pictured(self), self.family.chart(self)

    def on(self, sample: Observations) -> Self:
        return replace(self, sample=sample, whole=None)

    def choosing(self, **changes: Any) -> Self:
        return replace(self, choice=replace(self.choice, **changes))

    def with_prior(self, prior: Prior) -> Self:
        return replace(self, options=replace(self.options, prior=prior))

    def with_focus(self, focus: Focus) -> Self:
        return replace(self, options=replace(self.options, focus=focus))

    def with_family(self, family: Family) -> Self:
        return replace(self, family=family)

    def under(self, family: Family, prior: Prior) -> Self:
        """The same observations as another family sees them, before it has made any choice."""
        return replace(self.with_prior(prior), family=family, choice=Choice(family.likelihoods))

    def check_size(self, group_column: str | None = None) -> None:
        sample = self.sample
        fewest = self.family.fewest_rows(self.design)
        for label, size in zip(sample.labels, sample.sizes, strict=False):
            if size < fewest:
                where = f"Group '{label}' has" if sample.has_groups else "There are"
                setting = (
                    as_setting("where", {group_column: {"not": str(label)}}) if group_column else "`group_columns`"
                )
                fix = (
                    f"Collect more, or leave the group out with {setting}" if sample.group_count > 2 else "Collect more"
                )
                raise InputError(f"{where} too few usable rows ({size:g}); at least {fewest} are needed. {fix}.")
        check_cluster_counts(sample)
        if sample.x is not None and np.ptp(sample.x) == 0:
            raise InputError(f"The predictor is {sample.x[0]:g} in every row, so it can explain nothing.")
        for index, label in enumerate(sample.labels if sample.has_groups else ()):
            if sample.x is not None and not np.ptp(sample.x[sample.group == index]):
                raise InputError(
                    f"The predictor never varies in group '{label}', which therefore has no slope. Leave the group out "
                    "with `where` or, to compare levels, list the predictor under `covariates`."
                )


@dataclass(frozen=True)
class Simulated:
    columns: dict[str, np.ndarray]  # "y", and any others that `keys` name
    keys: dict[str, Any]  # the settings that read them
    levels: np.ndarray  # each row's true level, as the default estimand measures it


class Family(ABC):
    """Only the abstract methods must be written. The other defaults suit a mean that is modelled through a link."""

    name: Kind
    link: Link
    likelihoods: tuple[str, ...]
    relations: frozenset[Relation] = frozenset({"groups", "change", "target", "slope", "slopes"})
    scale: Scale = "outcome"
    picture: Picture = "dots"
    predicts: Literal["replicate", "expected"] = "replicate"  # what its predictive check is made from
    voice: str | None = None  # its module in report/kinds/
    ratio_name: str | None = None  # of exp(effect)
    may_be_mostly_zero = True
    shares_spread = False  # its models can give all groups one spread
    is_analysts = False  # the analyst wrote the models

    is_variant = False  # a key such as `per` picks it, ahead of the family of its kind
    takes_covariates = True
    combines_subjects = True  # if not, a subject's rows are a cluster
    has_single_values = True  # false where the file holds only summaries, for which the sample has stand-ins

    # Reading

    def is_asked_for(self, analysis: Analysis) -> bool:
        return analysis.stated_kind == self.name

    def as_asked(self, analysis: Analysis) -> Family:
        """A variant that serves several kinds takes on the one that the settings name."""
        return self

    @property
    def takes_pairs(self) -> bool:
        return "change" in self.relations

    def asked_for_by(self, analysis: Analysis) -> str:
        """The setting to name when it is refused."""
        return f"`kind: {self.name}`"

    def suspicions(self, table: Table, analysis: Analysis, setup: Setup) -> list[Finding]:
        """Signs, in a file that another family has read, that it is one of this family's."""
        return []

    @abstractmethod
    def read(self, table: Table, analysis: Analysis, earlier: Inferred | None) -> Outcome: ...

    def for_layout(self, arranged: Arranged) -> tuple[Family, Observations]:
        """Averaging or subtracting can turn an outcome into one of another family."""
        return self, arranged.sample

    def fewest_rows(self, design: Design) -> int:
        return max(2, design.fewest_rows)

    def check_settings(self, setup: Setup) -> None:
        """Refuses, before any fit, the settings that do not suit this outcome."""
        if setup.options.prior.beta:
            raise InputError(
                "`prior.beta` is for yes-or-no outcomes in groups or against a target, with no covariates or clusters."
            )
        if setup.options.prior.grid:
            raise InputError(
                "`prior.grid` is for a yes-or-no outcome in exactly two groups, with no covariates or clusters."
            )

    # Choosing

    def working(self, sample: Observations) -> tuple[Observations, Link]:
        """The outcome as one number a row, as the checks of the data see it."""
        return sample, self.link

    def for_covariates(self, sample: Observations) -> tuple[Observations, Link]:
        """The same, for the choice of the covariates' forms."""
        return self.working(sample)

    def choose(self, setup: Setup) -> Chosen:
        """From the values as they were recorded."""
        return setup, []

    def reconsider(self, setup: Setup) -> Chosen:
        """From a rough fit, once the covariates have their form."""
        return setup, []

    # Models

    @abstractmethod
    def models(self, setup: Setup) -> ModelSet: ...

    def most_lenders(self, sample: Observations) -> int | None:
        """Of the groups outside a contrast. Each costs the models a parameter, unless they can be merged."""
        return MOST_LENDERS

    def for_average(self, setup: Setup, models: ModelSet) -> Setup | None:
        """Where the average comes from, if it is a second answer. `setup` itself: those of `models` that follow it."""
        return None

    def direct_levels(self, setup: Setup) -> np.ndarray | Finding | None:
        """Draws x levels in the user's units, where the models give only the Bayes factor; or why there are none."""
        return None

    def ratio(self, setup: Setup, ensemble: Ensemble) -> Ratio | None:
        """The kind's usual ratio. `ensemble` holds the models that the difference comes from."""
        if not self.ratio_name:
            return None
        constant = ensemble.only(lambda candidate: candidate.is_constant_effect)
        per_effect = ensemble.models.units.per_effect
        posterior = constant.posterior(lambda drawn: per_effect * drawn["effect"][:, 0])
        return Ratio(name=self.ratio_name, log_posterior=posterior.stored())

    def estimand(self, is_about_average: bool) -> Estimand:
        return RATE

    def may_widen(self, setup: Setup) -> bool:
        """Whether the prior on the effect is a default with light tails, which would hold back a huge effect."""
        return not setup.choice.by_averages and setup.options.prior == Prior()

    def with_defaults(self, setup: Setup) -> Setup | None:
        """Without the analyst's own priors or models. None if there are none, or nothing to compare them with."""
        return None if setup.options.prior == Prior() else setup.with_prior(Prior())

    def with_wide_priors(self, setup: Setup, model: str) -> ModelSet | None:
        """One model with priors that leave its estimate to the data, where no default estimates the same thing."""
        return None

    def quantities(self, setup: Setup, units: Units, reported: Quantities) -> dict[str, Quantity]:
        """Further posteriors to report, by name."""
        if "effect" not in reported or setup.choice.by_averages:
            return {}
        return {"effect": lambda drawn: units.per_effect * drawn["effect"][:, 0]}

    # Guards

    def findings(self, setup: Setup, ensemble: Ensemble) -> list[Finding]:
        """What the fitted models of one contrast show that the reader must know."""
        return []

    def prior_free_interval(self, setup: Setup) -> OpenInterval | None:
        """Given where the prior narrows the HDI so much that it could pass for equivalence."""
        return None

    def cautious_log_bf(self, setup: Setup, ensemble: Ensemble) -> float | None:
        """A Bayes factor that a claim must reach as well."""
        return None

    def medians(self, setup: Setup) -> Medians | None:
        """What the data themselves say about a typical difference."""
        return None

    # Describing

    @abstractmethod
    def classical(self, setup: Setup) -> Classical: ...

    def scores(self, setup: Setup) -> Observations | None:
        """What the classical test of clusters averages, if that is not the outcome in its own units."""
        return None

    def quoted_statistic(self, setup: Setup, estimand: Estimand) -> Statistic:
        return estimand.statistic

    def summaries(self, setup: Setup) -> list[GroupSummary]:
        """One for each label. A family whose statistic is `own` fills in `level`."""
        return describe_groups(setup.sample)

    def has_true_zero(self, setup: Setup) -> bool:
        """Percentages mean nothing for an outcome that can be negative."""
        return min(tally.values[0] for tally in setup.sample.observed) >= 0

    def facts(self, setup: Setup) -> dict[str, Fact]:
        """What its sentences name. The next run holds on to `at_least` and `horizon`."""
        return {}

    def pictured(self, setup: Setup) -> tuple[Dots, Binned]:
        """The data as single values, and without them."""
        return dots(setup.sample), binned(setup.sample)

    def chart(self, setup: Setup) -> Chart | None:
        """For a picture of its own."""
        return None

    def observed_and_expected(
        self, models: ModelSet, target: Target, points: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """For each cell, on a scale where their means should agree in each group."""
        return models.y, models.units.centre + models.units.scale * np.median(expected_values(target, points), axis=0)

    def predictive_ranges(
        self, setup: Setup, models: ModelSet, weights: np.ndarray, simulated: Simulations, rng: np.random.Generator
    ) -> list[PredictiveRange]:
        """`simulated` holds draws x cells of what the family `predicts`, under the prior and the posterior."""
        sample, ranges = setup.sample, []
        values = [models.units.centre + models.units.scale * each for each in simulated]
        for index, tally in enumerate(sample.tallies):
            own = weights * (models.group == index)
            prior, posterior = (self.predicted_range(setup, tally, each, own, rng).tolist() for each in values)
            label = sample.labels[index] if sample.has_groups else None
            observed = self.observed_range(tally).tolist()
            ranges.append(PredictiveRange(label=label, observed=observed, prior=prior, posterior=posterior))
        return ranges

    def conventional_size(self, setup: Setup) -> float:
        """A difference that is small by convention."""
        baseline = setup.sample.observed[0]
        return CONVENTIONAL_SHARE * (setup.design.reference or baseline.mean or 0.5 / baseline.n)

    def observed_range(self, tally: Tally) -> np.ndarray:
        return tally.quantile(RANGE_PROBABILITIES)

    def predicted_range(
        self, setup: Setup, tally: Tally, simulated: np.ndarray, weights: np.ndarray, rng: np.random.Generator
    ) -> np.ndarray:
        """For the group of `tally`, whose cells `weights` picks. `simulated` is draws x cells."""
        if step := setup.choice.step:
            simulated = tally.mode + step * np.round((simulated - tally.mode) / step)
        return Tally.of(simulated.ravel(), np.tile(weights, len(simulated))).quantile(RANGE_PROBABILITIES)

    @abstractmethod
    def simulate(self, shift: np.ndarray, rng: np.random.Generator) -> Simulated:
        """One row for each shift of the linear predictor, for the contract test."""
