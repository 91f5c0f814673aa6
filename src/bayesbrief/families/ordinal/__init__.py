"""Ordered answers, compared by the share that reaches one of them."""

from dataclasses import replace

import numpy as np
from scipy import stats
from scipy.special import expit

from bayesbrief.config.analysis import Analysis
from bayesbrief.data.observations import Observations
from bayesbrief.data.outcome import Outcome
from bayesbrief.data.tally import Tally
from bayesbrief.designs.link import LOGIT, Link
from bayesbrief.errors import InputError
from bayesbrief.estimands import Estimand
from bayesbrief.families.binary import BINARY
from bayesbrief.families.family import Chosen, Family, Setup, Simulated, Simulations
from bayesbrief.families.lending import with_others
from bayesbrief.families.ordinal.answers import answer_named, name_of, read_answers, scale_of, stated_answer
from bayesbrief.families.ordinal.bands import Bands
from bayesbrief.families.ordinal.models import LIKELIHOOD, ordinal_models
from bayesbrief.families.ordinal.variation import effect_variation
from bayesbrief.inference.predictive import simulate
from bayesbrief.inference.target import Target
from bayesbrief.models.candidate import ModelSet
from bayesbrief.models.ensemble import Ensemble
from bayesbrief.results.base import OpenInterval
from bayesbrief.results.data import Binned, Chart, Dots, GroupSummary, Inferred, Series
from bayesbrief.results.finding import Fact, Finding
from bayesbrief.results.models import Classical, PredictiveRange
from bayesbrief.sources.reading import Table

AT_LEAST = Estimand("at_least", "own")


class Ordinal(Family):
    name = "ordinal"
    link = LOGIT
    ratio_name = "cumulative odds ratio"
    likelihoods = (LIKELIHOOD,)
    relations = frozenset({"groups", "slope", "slopes"})
    scale = "proportion"
    picture = "stacked"
    voice = "ordinal"
    predicts = "expected"
    may_be_mostly_zero = False
    combines_subjects = False

    def asked_for_by(self, analysis: Analysis) -> str:
        return "`levels`" if analysis.levels else super().asked_for_by(analysis)

    def read(self, table: Table, analysis: Analysis, earlier: Inferred | None) -> Outcome:
        if analysis.per_subject or analysis.visit:
            raise InputError(
                "Ordered answers cannot be combined or subtracted within a `subject`. Remove `per_subject` and `visit` "
                "or, if the answers are numbers, compare their averages with `kind: continuous` and no `levels`."
            )
        return read_answers(table, analysis)

    def working(self, sample: Observations) -> tuple[Observations, Link]:
        """Ridits (Bross 1958): the share of all answers that lie below, with ties counted as half."""
        pooled = Tally.of(sample.y, sample.weight)
        ridits = (np.cumsum(pooled.counts) - pooled.counts / 2) / pooled.n
        return replace(sample, y=ridits[np.searchsorted(pooled.values, sample.y)]), LOGIT

    def choose(self, setup: Setup) -> Chosen:
        return (setup if setup.choice.threshold is not None else setup.choosing(threshold=_headline_answer(setup))), []

    def models(self, setup: Setup) -> ModelSet:
        return ordinal_models(setup, _bands(setup))

    def estimand(self, is_about_average: bool) -> Estimand:
        return AT_LEAST

    def findings(self, setup: Setup, ensemble: Ensemble) -> list[Finding]:
        return effect_variation(setup, _bands(with_others(setup)), ensemble)

    def prior_free_interval(self, setup: Setup) -> OpenInterval | None:
        return BINARY.prior_free_interval(_as_events(setup))

    def classical(self, setup: Setup) -> Classical:
        """Of the whole scale. With ties, Kruskal and Wallis's statistic is n - 1 times the ranks' R squared."""
        ranks, _ = self.working(setup.sample)
        if ranks.is_adjusted or np.ptp(ranks.y) == 0:
            return Classical()
        pooled, freedom = Tally.of(ranks.y, ranks.weight), ranks.group_count - 1
        statistic = sum(tally.n * (tally.mean - pooled.mean) ** 2 for tally in ranks.tallies) / pooled.sd**2
        name = "Mann-Whitney test" if freedom == 1 else "Kruskal-Wallis test"
        return Classical(test=name, p_value=stats.chi2.sf(statistic, freedom))

    def scores(self, setup: Setup) -> Observations:
        return self.working(setup.sample)[0]

    def summaries(self, setup: Setup) -> list[GroupSummary]:
        """The gaps between answers have no size, so the only mean is the share."""
        unmeasured = dict.fromkeys(("sd", "median", "min", "max", "share_non_zero"))
        sample, summaries = setup.sample, []
        for label, answers, events in zip(sample.labels, sample.tallies, _as_events(setup).sample.tallies, strict=True):
            totals = {name_of(each, sample): round(answers.n * answers.share_at(each)) for each in scale_of(sample)}
            share = {"mean": events.mean, "level": events.mean}
            summaries.append(GroupSummary(label=label, n=round(answers.n), totals=totals, **share, **unmeasured))
        return summaries

    def has_true_zero(self, setup: Setup) -> bool:
        return True

    def conventional_size(self, setup: Setup) -> float:
        return BINARY.conventional_size(_as_events(setup))

    def facts(self, setup: Setup) -> dict[str, Fact]:
        sample, at_least = setup.sample, _at_least(setup)
        return {"at_least": name_of(at_least, sample), "answers_below": int(np.sum(scale_of(sample) < at_least))}

    def pictured(self, setup: Setup) -> tuple[Dots, Binned]:
        if setup.sample.x is not None:
            return BINARY.pictured(_as_events(setup))
        return Dots(groups=[], pairs=None), Binned(boxes=None, bins=None)

    def chart(self, setup: Setup) -> Chart | None:
        """Each group's share of each answer."""
        sample, scale = setup.sample, scale_of(setup.sample)
        series = [
            Series(label=label, x=scale.tolist(), y=[tally.share_at(each) for each in scale])
            for label, tally in zip(sample.labels, sample.tallies, strict=True)
        ]
        return Chart(series=series, categories=[name_of(each, sample) for each in scale])

    def observed_and_expected(
        self, models: ModelSet, target: Target, points: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Whether each cell reaches the headline's cut, and its chance of that."""
        expected = np.median(simulate(target, points, self.predicts, seed=0), axis=0)
        return (target.data["observed"].ravel() > target.data["headline_cut"]).astype(float), expected

    def predictive_ranges(
        self, setup: Setup, models: ModelSet, weights: np.ndarray, simulated: Simulations, rng: np.random.Generator
    ) -> list[PredictiveRange]:
        return BINARY.predictive_ranges(_as_events(setup), models, weights, simulated, rng)

    def simulate(self, shift: np.ndarray, rng: np.random.Generator) -> Simulated:
        cuts = np.array([-2.6, -1.2, 0.3, 1.6])
        levels = ["very poor", "poor", "fair", "good", "very good"]
        answers = np.array(levels)[np.searchsorted(cuts, rng.logistic(shift))]
        return Simulated({"y": answers}, {"levels": levels, "at_least": "good"}, expit(shift - cuts[2]))


FAMILY = ORDINAL = Ordinal()


def _headline_answer(setup: Setup) -> float:
    """As stated, or as in the last report, or else the answer that most nearly half of all rows reach."""
    sample, options, scale = setup.sample, setup.options, scale_of(setup.sample)
    if options.at_least:
        return stated_answer(options.at_least, sample)
    kept = answer_named(options.kept.at_least, sample) if options.kept and options.kept.at_least else None
    if kept is not None and scale[0] < kept <= scale[-1]:
        return kept
    pooled = Tally.of(sample.y, sample.weight)
    if len(pooled.values) == 1:
        return float(max(pooled.values[0], scale[:2][-1]))
    below = np.cumsum(pooled.counts)[:-1] / pooled.n
    return float(pooled.values[1 + np.abs(below - 0.5).argmin()])


def _at_least(setup: Setup) -> float:
    assert setup.choice.threshold is not None
    return setup.choice.threshold


def _bands(setup: Setup) -> Bands:
    return Bands.of(setup.sample, _at_least(setup))


def _as_events(setup: Setup) -> Setup:
    return setup.on(replace(setup.sample, y=(setup.sample.y >= _at_least(setup)).astype(float)))
