"""Times to an event, some of them censored: the wait was still going on when it was last seen."""

from dataclasses import replace

import numpy as np
from scipy import special

from bayesbrief.config.analysis import Analysis
from bayesbrief.data.observations import Observations
from bayesbrief.data.outcome import Outcome
from bayesbrief.designs.arrange import Arranged
from bayesbrief.designs.link import IDENTITY, LOG, Link
from bayesbrief.errors import InputError, private
from bayesbrief.estimands import Estimand
from bayesbrief.families.family import (
    CONVENTIONAL_SHARE,
    RANGE_PROBABILITIES,
    Chosen,
    Family,
    Setup,
    Simulated,
    Simulations,
)
from bayesbrief.families.lending import with_others
from bayesbrief.families.survival.cells import to_cells
from bayesbrief.families.survival.censoring import likely_status
from bayesbrief.families.survival.classical import log_rank, log_rank_scores, restricted_mean_interval
from bayesbrief.families.survival.description import curves_on_grid, ranks_within_groups, summarise
from bayesbrief.families.survival.follow_up import changing_effect, log_hazard_ratio
from bayesbrief.families.survival.horizon import check_horizon, choose_horizon
from bayesbrief.families.survival.kaplan_meier import SEEN, group_curves, restricted_means
from bayesbrief.families.survival.models import LIKELIHOOD, expected_events, hazard_models
from bayesbrief.families.survival.status import read_status
from bayesbrief.inference.target import Target
from bayesbrief.models.candidate import ModelSet
from bayesbrief.models.ensemble import Ensemble
from bayesbrief.results.base import OpenInterval
from bayesbrief.results.data import Binned, Chart, Dots, GroupSummary, Inferred
from bayesbrief.results.finding import Fact, Finding, Setting
from bayesbrief.results.fit import Ratio, Statistic
from bayesbrief.results.models import Classical, PredictiveRange
from bayesbrief.sources.reading import Table

TIME_WITHOUT_EVENT = Estimand("time_without_event", "own")
RANK = "rank"
KEYS_OF_OTHER_OUTCOMES = ("group_columns", "before", "visit", "trials", "target", "per", "sd", "models", "levels")


class TimeToEvent(Family):
    name = "time"
    link = LOG
    likelihoods = (LIKELIHOOD,)
    relations = frozenset({"groups", "slope", "slopes"})
    picture = "survival"
    voice = "survival"
    ratio_name = "hazard ratio"
    may_be_mostly_zero = False
    combines_subjects = False

    def asked_for_by(self, analysis: Analysis) -> str:
        return "`status`" if analysis.status else super().asked_for_by(analysis)

    def suspicions(self, table: Table, analysis: Analysis, setup: Setup) -> list[Finding]:
        is_other = any(getattr(analysis, key) not in (None, {}) for key in KEYS_OF_OTHER_OUTCOMES)
        if is_other or setup.family.scale == "proportion" or not (column := likely_status(table, analysis)):
            return []
        fix: Setting = {"status": column, "kind": "time"} if analysis.kind else {"status": column}
        fixes: list[Setting] = [fix, {"ignore": "censoring"}]
        return [Finding(code="censoring", effect="withhold", facts={"column": column}, fixes=fixes)]

    def read(self, table: Table, analysis: Analysis, earlier: Inferred | None) -> Outcome:
        _refuse_other_layouts(analysis)
        times = [_read_times(table, name) for name in analysis.outcome_columns]
        if not analysis.status:
            _refuse_unnamed_status(table, analysis)
            return Outcome(times)
        seen, values = read_status(table, analysis.status, analysis.event, times[0])
        return Outcome(times, values[0], {SEEN: (analysis.status, seen)}, levels=tuple(values))

    def for_layout(self, arranged: Arranged) -> tuple[Family, Observations]:
        sample = replace(arranged.sample, response={SEEN: np.ones(len(arranged.sample.y)), **arranged.sample.response})
        return self, replace(sample, response={**sample.response, RANK: ranks_within_groups(sample)})

    def working(self, sample: Observations) -> tuple[Observations, Link]:
        return replace(sample, y=sample.response[RANK], levels=()), IDENTITY

    def choose(self, setup: Setup) -> Chosen:
        if setup.choice.threshold is not None:  # a segment keeps the horizon of the whole
            return setup, []
        horizon = choose_horizon(setup.sample, setup.options)
        check_horizon(setup.sample, horizon)
        return setup.choosing(threshold=horizon), []

    def models(self, setup: Setup) -> ModelSet:
        """Only what happens before the horizon bears on the average time up to it."""
        check_horizon(setup.sample, _horizon(setup))
        return hazard_models(setup, _horizon(setup))

    def ratio(self, setup: Setup, ensemble: Ensemble) -> Ratio | None:
        posterior = log_hazard_ratio(with_others(setup))
        return Ratio(name=self.ratio_name, log_posterior=posterior.stored()) if posterior else None

    def estimand(self, is_about_average: bool) -> Estimand:
        return TIME_WITHOUT_EVENT

    def quoted_statistic(self, setup: Setup, estimand: Estimand) -> Statistic:
        return "own"

    def findings(self, setup: Setup, ensemble: Ensemble) -> list[Finding]:
        return [found] if (found := changing_effect(setup)) else []

    def prior_free_interval(self, setup: Setup) -> OpenInterval | None:
        return restricted_mean_interval(setup.sample, _horizon(setup))

    def classical(self, setup: Setup) -> Classical:
        return log_rank(setup.sample)

    def scores(self, setup: Setup) -> Observations:
        return replace(setup.sample, y=log_rank_scores(setup.sample))

    def summaries(self, setup: Setup) -> list[GroupSummary]:
        return summarise(setup.sample, _horizon(setup))

    def has_true_zero(self, setup: Setup) -> bool:
        return True

    def facts(self, setup: Setup) -> dict[str, Fact]:
        return {"horizon": _horizon(setup), "censored_values": list(setup.sample.levels[1:])}

    def pictured(self, setup: Setup) -> tuple[Dots, Binned]:
        """Censored times would mislead as dots or quartiles."""
        return Dots(groups=[], pairs=None), Binned(boxes=None, bins=None)

    def chart(self, setup: Setup) -> Chart:
        return curves_on_grid(setup.sample, _horizon(setup))

    def conventional_size(self, setup: Setup) -> float:
        return CONVENTIONAL_SHARE * (restricted_means(setup.sample, _horizon(setup))[0][0] or _horizon(setup))

    def observed_and_expected(
        self, models: ModelSet, target: Target, points: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        return target.data["seen"].ravel(), expected_events(target, points).mean(axis=0)

    def predictive_ranges(
        self, setup: Setup, models: ModelSet, weights: np.ndarray, simulated: Simulations, rng: np.random.Generator
    ) -> list[PredictiveRange]:
        """Of the time without the event, which stops at the horizon."""
        sample, horizon, ranges = setup.sample, _horizon(setup), []
        clock = to_cells(with_others(setup).sample, horizon).clock
        times = [clock.time_at(readings) for readings in simulated]
        for index, curve in enumerate(group_curves(sample)):
            own = weights * (models.group == index)
            prior, posterior = (self.predicted_range(setup, curve.subjects, each, own, rng).tolist() for each in times)
            observed = np.fmin(curve.quantile(RANGE_PROBABILITIES), horizon).tolist()
            label = sample.labels[index] if sample.has_groups else None
            ranges.append(PredictiveRange(label=label, observed=observed, prior=prior, posterior=posterior))
        return ranges

    def simulate(self, shift: np.ndarray, rng: np.random.Generator) -> Simulated:
        """Weibull times, censored by staggered entry and by dropping out. The shift lowers the log hazard."""
        shape, horizon = 1.5, 12.0
        scale = 10 * np.exp(shift / shape)
        times = scale * rng.weibull(shape, len(shift))
        followed = np.minimum(rng.uniform(10, 24, len(shift)), rng.exponential(60, len(shift)))
        levels = scale * special.gamma(1 + 1 / shape) * special.gammainc(1 / shape, (horizon / scale) ** shape)
        columns = {"y": np.minimum(times, followed), "happened": (times <= followed).astype(int)}
        return Simulated(columns, {"status": "happened", "horizon": horizon}, levels)


FAMILY = TIME_TO_EVENT = TimeToEvent()


def _horizon(setup: Setup) -> float:
    assert setup.choice.threshold is not None
    return setup.choice.threshold


def _read_times(table: Table, name: str) -> np.ndarray:
    times = table.numbers(name, "outcome")
    if (negative := np.flatnonzero(times < 0)).size:
        value = private(f"{times[negative[0]]:g}", "a negative number")
        raise InputError(
            f"Column '{name}' must hold times from 0 up, but {table.locate(negative[0])} holds {value}. "
            f"Correct it, or leave such rows out with `where: {{{name}: {{min: 0}}}}`."
        )
    return times


def _refuse_other_layouts(analysis: Analysis) -> None:
    for key in ("before", "visit", "cumulative", "per_subject"):
        if getattr(analysis, key):
            raise InputError(f"`{key}` cannot be used with times to an event, which take one row for each wait.")


def _refuse_unnamed_status(table: Table, analysis: Analysis) -> None:
    if analysis.event:
        raise InputError("With `kind: time`, `event` needs `status`: the column that says whether the event happened.")
    if analysis.outcome and "censoring" not in analysis.ignore and (column := likely_status(table, analysis)):
        setting = private(f"`status: {column}`", "`status` to it")
        raise InputError(
            f"Without `status`, every time counts as ending with the event, but {private(repr(column), 'a column')} "
            f"seems to say that some did not. Set {setting}, or, if every event was seen, `ignore: censoring`."
        )
