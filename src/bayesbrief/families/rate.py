"""Counts per exposure: the count models with an offset. `y` holds each observation's own rate."""

from dataclasses import replace

import numpy as np

from bayesbrief.config.analysis import Analysis
from bayesbrief.data.observations import Observations
from bayesbrief.data.outcome import Outcome
from bayesbrief.data.rows import EXPOSURE
from bayesbrief.data.totals import (
    AMOUNT,
    amounts_beside_exposure,
    describe_totals,
    keeping_amounts,
    own_ratios,
    totals,
    with_exposure,
)
from bayesbrief.designs.arrange import Arranged
from bayesbrief.designs.delta_method import linearised
from bayesbrief.designs.design import Design
from bayesbrief.designs.exposure import exposure_points
from bayesbrief.designs.link import IDENTITY, LOG, Link
from bayesbrief.errors import InputError
from bayesbrief.estimands import Estimand
from bayesbrief.families.count import Count, count_models
from bayesbrief.families.family import CONVENTIONAL_SHARE, Chosen, Family, Quantity, Setup, Simulated, Simulations
from bayesbrief.families.prior_free import FEW_EVENTS, difference_interval, poisson_interval
from bayesbrief.families.ratio_of_totals import RATIOS
from bayesbrief.families.unequal_exposure import check_exposure
from bayesbrief.families.uneven_counts import answer_by_averages
from bayesbrief.families.uneven_rates import misfit_of_rates
from bayesbrief.inference.expected import expected_values
from bayesbrief.inference.posterior import NEAR_ZERO, Posterior
from bayesbrief.inference.target import Target
from bayesbrief.models.candidate import ModelSet, Quantities, Units
from bayesbrief.models.ensemble import Ensemble
from bayesbrief.results.base import OpenInterval
from bayesbrief.results.data import Binned, Dots, GroupSummary, Inferred
from bayesbrief.results.finding import Fact, Finding
from bayesbrief.results.fit import Ratio
from bayesbrief.results.models import Classical, PredictiveRange
from bayesbrief.sources.reading import Table

PER_UNIT = Estimand("per_unit", "own")
USUAL_SHAPE = 25  # rates that vary by a fifth from row to row


class Rate(Count):
    picture = "rates"
    voice = "per"
    is_variant = True
    may_be_mostly_zero = False

    def is_asked_for(self, analysis: Analysis) -> bool:
        return bool(analysis.per) and analysis.kind == "count"

    def suspicions(self, table: Table, analysis: Analysis, setup: Setup) -> list[Finding]:
        return check_exposure(setup.sample, table, analysis)

    def read(self, table: Table, analysis: Analysis, earlier: Inferred | None) -> Outcome:
        outcome = with_exposure(super().read(table, analysis, earlier), table, analysis)
        name, exposure = outcome.response[EXPOSURE]
        if (unexposed := np.flatnonzero((outcome.columns[0] > 0) & (exposure == 0))).size:
            raise InputError(
                f"{table.locate(unexposed[0]).capitalize()} has events in '{analysis.outcome}' although '{name}' is 0. "
                f"Correct it, or leave such rows out with `where: {{{name}: {{not: 0}}}}`."
            )
        return replace(outcome, needs_exposure=True)

    def for_layout(self, arranged: Arranged) -> tuple[Family, Observations]:
        """A change in rate is no count, so pairs are compared by their totals."""
        if arranged.design.relation == "change" or arranged.is_average_of_clusters:
            return RATIOS.for_layout(arranged)
        return self, own_ratios(keeping_amounts(arranged.sample))

    def fewest_rows(self, design: Design) -> int:
        return design.fewest_rows

    def working(self, sample: Observations) -> tuple[Observations, Link]:
        """Neither a high rate from a moment's exposure nor a high count from a long one is out of the ordinary."""
        events, exposure = sample.response[AMOUNT], sample.response[EXPOSURE]
        rates = _rates_without_highest_count(sample)[sample.group]
        usual = _stabilised(rates * np.average(exposure, weights=sample.weight))
        return replace(sample, y=usual + _stabilised(events) - _stabilised(rates * exposure)), IDENTITY

    def for_covariates(self, sample: Observations) -> tuple[Observations, Link]:
        return amounts_beside_exposure(sample, np.log(sample.response[EXPOSURE])), LOG

    def reconsider(self, setup: Setup) -> Chosen:
        if _is_one_row_each(setup.sample):
            return setup.choosing(likelihoods=("poisson",)), [
                Finding(code="extra_variation", effect="note", case="one_row_each")
            ]
        if setup.sample.clusters is not None or not (case := misfit_of_rates(setup.sample)):
            return setup, []
        setup, findings = answer_by_averages(setup, case)
        return setup.on(linearised(setup.sample)) if setup.choice.by_averages else setup, findings

    def models(self, setup: Setup) -> ModelSet:
        sample = setup.sample
        overall = setup.design.reference or (totals(sample, AMOUNT).sum() + 0.5) / totals(sample, EXPOSURE).sum()
        points = exposure_points(sample, sample.response[AMOUNT])
        models = count_models(setup.linear(points=points), overall, setup.choice.likelihoods)
        return replace(models, y=models.y / points.response[EXPOSURE].ravel())

    def for_average(self, setup: Setup, models: ModelSet) -> Setup | None:
        return setup.under(RATIOS, setup.options.prior) if setup.choice.by_averages else None

    def ratio(self, setup: Setup, ensemble: Ensemble) -> Ratio | None:
        """Where the totals answer, it is that of their levels, provided that both are plainly above zero."""
        if not (setup.choice.by_averages and setup.design.centres()):
            return super().ratio(setup, ensemble)
        levels, weights = ensemble.draws(ensemble.models.units.levels)
        is_positive = levels.min(axis=1) > 0
        if weights[~is_positive].sum() > NEAR_ZERO:
            return None
        log_ratios = np.log(levels[is_positive, 1] / levels[is_positive, 0])
        return Ratio(name=str(self.ratio_name), log_posterior=Posterior.of(log_ratios, weights[is_positive]).stored())

    def estimand(self, is_about_average: bool) -> Estimand:
        return PER_UNIT

    def quantities(self, setup: Setup, units: Units, reported: Quantities) -> dict[str, Quantity]:
        return Family.quantities(self, setup, units, reported)

    def prior_free_interval(self, setup: Setup) -> OpenInterval | None:
        events, exposure = totals(setup.sample, AMOUNT), totals(setup.sample, EXPOSURE)
        if setup.sample.x is not None or events.min() >= FEW_EVENTS:
            return None
        ends = list(map(poisson_interval, events, exposure, strict=True))
        return difference_interval(list(events / exposure), ends, setup.design.reference)

    def classical(self, setup: Setup) -> Classical:
        return RATIOS.classical(setup) if setup.sample.sizes.min() > 1 else Classical()

    def scores(self, setup: Setup) -> Observations:
        return linearised(setup.sample)

    def summaries(self, setup: Setup) -> list[GroupSummary]:
        return describe_totals(setup.sample)

    def pictured(self, setup: Setup) -> tuple[Dots, Binned]:
        return super().pictured(setup.on(own_ratios(setup.sample)))

    def has_true_zero(self, setup: Setup) -> bool:
        return True

    def facts(self, setup: Setup) -> dict[str, Fact]:
        return RATIOS.facts(setup)

    def observed_and_expected(
        self, models: ModelSet, target: Target, points: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        if EXPOSURE not in target.data:  # the ratio of totals answers
            return super().observed_and_expected(models, target, points)
        return target.data["observed"].ravel(), np.median(expected_values(target, points), axis=0)

    def predictive_ranges(
        self, setup: Setup, models: ModelSet, weights: np.ndarray, simulated: Simulations, rng: np.random.Generator
    ) -> list[PredictiveRange]:
        exposure = models.candidates[0].target.data[EXPOSURE].ravel()
        rates = simulated[0] / exposure, simulated[1] / exposure
        return super().predictive_ranges(setup.on(own_ratios(setup.sample)), models, weights, rates, rng)

    def conventional_size(self, setup: Setup) -> float:
        events, exposure = totals(setup.sample, AMOUNT)[0], totals(setup.sample, EXPOSURE)[0]
        return CONVENTIONAL_SHARE * (setup.design.reference or (events or 0.5) / exposure)

    def simulate(self, shift: np.ndarray, rng: np.random.Generator) -> Simulated:
        """The exposure varies tenfold, and some rows are more prone to events than others."""
        rates, hours = 0.004 * np.exp(shift / 2), rng.lognormal(6.5, 0.6, len(shift)).round()
        events = rng.poisson(rates * hours * rng.gamma(10, 1 / 10, len(shift)))
        return Simulated({"y": events, "hours": hours}, {"kind": "count", "per": "hours"}, rates)


FAMILY = Rate()


def _stabilised(counts: np.ndarray) -> np.ndarray:
    """On the scale where a negative binomial's variance is the same for any mean (Anscombe 1948)."""
    return np.arcsinh(np.sqrt((counts + 1) / USUAL_SHAPE))


def _rates_without_highest_count(sample: Observations) -> np.ndarray:
    """A typo would otherwise raise its group's rate, and so hide among the rows that it makes look low."""
    highest = int(sample.response[AMOUNT].argmax())
    is_own = (np.arange(sample.group_count) == sample.group[highest]) & (sample.sizes > 1)
    events, exposure = (totals(sample, role) - is_own * sample.response[role][highest] for role in (AMOUNT, EXPOSURE))
    return events / exposure.clip(1e-300)


def _is_one_row_each(sample: Observations) -> bool:
    """Then nothing in the data could tell extra variation from a difference."""
    return bool(sample.sizes.max() == 1)
