"""Amounts above zero, such as costs and concentrations: Normal against Student-t, on the log scale."""

from dataclasses import replace

import numpy as np

from bayesbrief.config.analysis import Analysis
from bayesbrief.config.prior import Prior
from bayesbrief.data.binned import binned
from bayesbrief.data.description import describe_groups, dots
from bayesbrief.data.observations import Observations
from bayesbrief.data.outcome import Outcome
from bayesbrief.designs.arrange import Arranged
from bayesbrief.designs.link import IDENTITY, Link
from bayesbrief.errors import InputError
from bayesbrief.estimands import AVERAGE, Estimand
from bayesbrief.families.continuous import CONTINUOUS, plain_average
from bayesbrief.families.family import CONVENTIONAL_SHARE, Chosen, Family, Quantity, Setup, Simulated, Simulations
from bayesbrief.families.positive import limits, log_scale, reading
from bayesbrief.families.positive.limits import BEYOND, is_censored
from bayesbrief.families.positive.log_scale import LogUnits, filled_logs_of, logs_of, on_log_scale
from bayesbrief.inference.expected import expected_values
from bayesbrief.inference.target import Target
from bayesbrief.models.candidate import ModelSet, Quantities, Units
from bayesbrief.models.ensemble import Ensemble
from bayesbrief.results.base import OpenInterval
from bayesbrief.results.data import Binned, Dots, GroupSummary, Inferred
from bayesbrief.results.finding import Fact, Finding
from bayesbrief.results.fit import Medians, Ratio
from bayesbrief.results.models import Classical, PredictiveRange
from bayesbrief.sources.reading import Table

MEDIAN = Estimand("median", "median")
MOST_LIMITS_NAMED = 3


class Positive(Family):
    name = "positive"
    link = IDENTITY
    likelihoods = CONTINUOUS.likelihoods
    picture = "log_dots"
    voice = "positive"
    ratio_name = "ratio of geometric means"
    may_be_mostly_zero = False
    shares_spread = True

    def read(self, table: Table, analysis: Analysis, earlier: Inferred | None) -> Outcome:
        return reading.read_amounts(table, analysis)

    def for_layout(self, arranged: Arranged) -> tuple[Family, Observations]:
        """An earlier value enters by its logarithm, as the outcome does."""
        _, sample = CONTINUOUS.for_layout(replace(arranged, sample=reading.with_limits(arranged)))
        return self, sample.with_log_of_before(np.log) if arranged.adjusts_for_before else sample

    def check_settings(self, setup: Setup) -> None:
        options = setup.options
        if setup.design.relation == "target" and setup.design.reference <= 0:
            raise InputError(f"`target` is {setup.design.reference:g}, but with `kind: positive` it must be above 0.")
        if not isinstance(options.rounding, str):
            raise InputError("A step in `rounding` has no fixed size on the log scale of `kind: positive`. Remove it.")
        if options.focus == "average" and is_censored(setup.sample):
            raise InputError("Some values lie beyond a detection limit, so their average is unknown. Remove `focus`.")
        if options.focus == "average" and (options.prior.effect_width or options.prior.earlier):
            raise InputError(
                "With `kind: positive` the prior is on the log ratio, which says nothing about the average. "
                "Remove `focus`, or set `kind: continuous`."
            )
        if is_censored(setup.sample):
            limits.refuse_unmeasured_group(logs_of(setup.sample))
        super().check_settings(setup)

    def working(self, sample: Observations) -> tuple[Observations, Link]:
        return filled_logs_of(sample), IDENTITY

    def choose(self, setup: Setup) -> Chosen:
        """A pile at a limit is no tie, and the censored likelihood takes no rounding."""
        sample = setup.sample
        logged = on_log_scale(setup, limits.measured(logs_of(sample)))
        if not logged.sample.sizes.all():
            return setup, []
        if is_censored(sample):
            logged = replace(logged, options=replace(logged.options, rounding="none"))
        chosen, findings = CONTINUOUS.choose(logged)
        findings = [*_limit_notes(sample), *(_in_amounts(each, sample) for each in findings)]
        return replace(setup, choice=chosen.choice), findings

    def reconsider(self, setup: Setup) -> Chosen:
        """A spread that is even in the logarithms grows with the level in the amounts, which the average is of."""
        of_logs, findings = CONTINUOUS.reconsider(on_log_scale(setup, filled_logs_of(setup.sample)))
        of_amounts, _ = CONTINUOUS.reconsider(plain_average(setup))
        return setup.choosing(power=of_logs.choice.power, power_of_average=of_amounts.choice.power), findings

    def models(self, setup: Setup) -> ModelSet:
        return log_scale.log_scale_models(setup)

    def most_lenders(self, sample: Observations) -> int | None:
        return super().most_lenders(sample) if is_censored(sample) else CONTINUOUS.most_lenders(sample)

    def for_average(self, setup: Setup, models: ModelSet) -> Setup | None:
        """A lognormal's mean rests on a tail that the data barely show."""
        if is_censored(setup.sample):
            return None
        return plain_average(setup).with_prior(Prior(effect_scale=setup.options.prior.effect_scale))

    def ratio(self, setup: Setup, ensemble: Ensemble) -> Ratio | None:
        return super().ratio(setup, ensemble) if isinstance(ensemble.models.units, LogUnits) else None

    def quantities(self, setup: Setup, units: Units, reported: Quantities) -> dict[str, Quantity]:
        return super().quantities(setup, units, reported) if isinstance(units, LogUnits) else {}

    def estimand(self, is_about_average: bool) -> Estimand:
        return AVERAGE if is_about_average else MEDIAN

    def may_widen(self, setup: Setup) -> bool:
        return False

    def prior_free_interval(self, setup: Setup) -> OpenInterval | None:
        return CONTINUOUS.prior_free_interval(on_log_scale(setup, filled_logs_of(setup.sample)))

    def cautious_log_bf(self, setup: Setup, ensemble: Ensemble) -> float | None:
        return CONTINUOUS.cautious_log_bf(setup, ensemble)

    def medians(self, setup: Setup) -> Medians | None:
        return None if is_censored(setup.sample) else CONTINUOUS.medians(setup)

    def classical(self, setup: Setup) -> Classical:
        if is_censored(setup.sample):
            return Classical()
        found = CONTINUOUS.classical(on_log_scale(setup, logs_of(setup.sample)))
        return found.changed(
            test=found.test and f"{found.test} of the logarithms", estimate=None, statistic=None, df=None, ci95=None
        )

    def scores(self, setup: Setup) -> Observations:
        logs = filled_logs_of(setup.sample)
        return replace(logs, y=logs.y - on_log_scale(setup, logs).design.reference + setup.design.reference)

    def summaries(self, setup: Setup) -> list[GroupSummary]:
        """Means and medians allow for what lies beyond the limits. The extremes are as recorded."""
        recorded, filled = (describe_groups(each) for each in (setup.sample, log_scale.filled_amounts(setup.sample)))
        return [each.changed(min=own.min, max=own.max) for each, own in zip(filled, recorded, strict=True)]

    def pictured(self, setup: Setup) -> tuple[Dots, Binned]:
        """A dot can be marked as a limit, but a quartile or a mean must allow for what lies beyond."""
        return dots(setup.sample), binned(log_scale.filled_amounts(setup.sample))

    def facts(self, setup: Setup) -> dict[str, Fact]:
        return _limits(setup.sample)

    def conventional_size(self, setup: Setup) -> float:
        return CONVENTIONAL_SHARE * (setup.design.reference or setup.sample.observed[0].median)

    def observed_and_expected(
        self, models: ModelSet, target: Target, points: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Standardised. A limit stands for the mean of what lies beyond it."""
        observed, expected = target.data["observed"].ravel(), np.median(expected_values(target, points), axis=0)
        if BEYOND not in target.data:
            return observed, expected
        spread = target.quantities(points)["spread"].mean()
        score = limits.mean_score((observed - expected) / spread, target.data[BEYOND].ravel())
        return expected + spread * score, expected

    def predictive_ranges(
        self, setup: Setup, models: ModelSet, weights: np.ndarray, simulated: Simulations, rng: np.random.Generator
    ) -> list[PredictiveRange]:
        """For pairs, of after over before. Predictions are cut off at the outermost limits, as the data are."""
        logs = logs_of(setup.sample)
        side = logs.response.get(BEYOND, np.zeros(len(logs.y)))
        lowest = logs.y[side < 0].min() if (side < 0).any() else -np.inf
        highest = logs.y[side > 0].max() if (side > 0).any() else np.inf

        def in_amounts(points: list[float | None]) -> list[float]:
            return log_scale.amounts(np.array(points, float).clip(lowest, highest)).tolist()

        ranges = CONTINUOUS.predictive_ranges(on_log_scale(setup, logs), models, weights, simulated, rng)
        kinds = ("observed", "prior", "posterior")
        return [each.changed(**{kind: in_amounts(getattr(each, kind)) for kind in kinds}) for each in ranges]

    def simulate(self, shift: np.ndarray, rng: np.random.Generator) -> Simulated:
        medians = 40 * np.exp(0.7 * shift)
        return Simulated({"y": medians * rng.lognormal(0, 0.7, len(shift))}, {"kind": "positive"}, medians)


FAMILY = POSITIVE = Positive()


def _limits(sample: Observations) -> dict[str, Fact]:
    if not is_censored(sample):
        return {}
    recorded = sample.y if sample.before is None else sample.before + sample.y
    sides = {"lower_limits": sample.response[BEYOND] < 0, "upper_limits": sample.response[BEYOND] > 0}
    found = {
        name: sorted({float(f"{limit:.10g}") for limit in np.unique(recorded[rows])}) for name, rows in sides.items()
    }
    return {name: each for name, each in found.items() if len(each) <= MOST_LIMITS_NAMED}


def _limit_notes(sample: Observations) -> list[Finding]:
    if not is_censored(sample):
        return []
    counts = {"beyond": round(sample.weight @ np.abs(sample.response[BEYOND])), "n": round(sample.weight.sum())}
    return [Finding(code="detection_limit", effect="note", facts={**counts, **_limits(sample)})]


def _in_amounts(finding: Finding, sample: Observations) -> Finding:
    """A finding about the logarithms, with the value that it names as it was recorded."""
    if finding.code == "constant_group":
        return finding.changed(facts=finding.facts | {"value": _recorded(finding.facts["value"], sample)})
    if finding.code not in ("tied_values", "mostly_zero"):  # the second is a pile at a logarithm of 0
        return finding
    if sample.before is not None or finding.case == "same_change":
        return Finding(code="tied_values", effect="note", case="pile_of_ratios")
    facts: dict[str, Fact] = {"value": _recorded(finding.facts.get("value", 0.0), sample)}
    return Finding(code="tied_values", effect="note", case="pile_of_amounts", facts=facts)


def _recorded(log_value: Fact, sample: Observations) -> float:
    (value,) = log_scale.as_recorded(np.array([log_value]), sample)
    return float(f"{value:.10g}")
