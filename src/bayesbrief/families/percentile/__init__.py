"""Percentiles of measurements, amounts or counts, with no model of the tail.

Models of exceeding the pooled percentile give the Bayes factor, and the Bayesian bootstrap gives the interval.
"""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import stats

from bayesbrief.config.analysis import Analysis, percentile_of
from bayesbrief.config.prior import Prior
from bayesbrief.data.description import describe_groups
from bayesbrief.data.observations import Observations
from bayesbrief.data.outcome import Outcome
from bayesbrief.designs.arrange import Arranged
from bayesbrief.designs.link import LOGIT, Link
from bayesbrief.designs.once import once_per_sample
from bayesbrief.errors import InputError
from bayesbrief.estimands import Estimand
from bayesbrief.families.binary import BINARY
from bayesbrief.families.continuous import CONTINUOUS
from bayesbrief.families.count import COUNT
from bayesbrief.families.family import CONVENTIONAL_SHARE, Chosen, Family, Quantity, Setup, Simulated, Simulations
from bayesbrief.families.percentile.bootstrap import GroupValues, draw_percentiles, effective_size
from bayesbrief.families.percentile.exceedance import as_yes_or_no, cut_at
from bayesbrief.families.positive import POSITIVE
from bayesbrief.families.positive.limits import BEYOND, is_censored
from bayesbrief.families.positive.reading import with_limits
from bayesbrief.models.candidate import ModelSet, Quantities, Units
from bayesbrief.results.data import Chart, GroupSummary, Inferred, Series
from bayesbrief.results.finding import Fact, Finding, Setting
from bayesbrief.results.fit import Statistic
from bayesbrief.results.models import Classical, PredictiveRange
from bayesbrief.sources.reading import Table

PERCENTILE = Estimand("percentile", "own")
FEWEST_BEYOND = 10
USUAL_PERCENTILES = (50, 75, 80, 90, 95, 98, 99, 99.5, 99.9)
CHARTED = (1, 5, 10, 25, 50, 75, 90, 95, 99, 99.9)
FEWEST_BEYOND_CHARTED = 5
PLAUSIBLE = np.array([0.025, 0.975])
OF_KIND: dict[str | None, Family] = {"positive": POSITIVE, "count": COUNT}


class Percentile(Family):
    link = LOGIT
    likelihoods = BINARY.likelihoods
    relations = frozenset({"groups", "target"})
    picture = "percentiles"
    voice = "percentile"
    predicts = "expected"
    may_be_mostly_zero = False
    is_variant = True
    takes_covariates = False

    def __init__(
        self, kind: Family, probability: float, rows: Observations | None = None, of_subjects: bool = False
    ) -> None:
        """`rows` is given where the observations are subjects. Its `row` is that of each row's subject."""
        self.name, self.kind, self.probability, self.rows = kind.name, kind, probability, rows
        self.of_subjects = of_subjects  # the percentile is of one value a subject, as `per_subject` asks

    def is_asked_for(self, analysis: Analysis) -> bool:
        return percentile_of(analysis.focus) is not None

    def as_asked(self, analysis: Analysis) -> Family:
        kind = OF_KIND.get(analysis.stated_kind, CONTINUOUS)
        return Percentile(kind, percentile_of(analysis.focus) or 0, of_subjects=analysis.per_subject is not None)

    def asked_for_by(self, analysis: Analysis) -> str:
        return f"`focus: {analysis.focus}`"

    def read(self, table: Table, analysis: Analysis, earlier: Inferred | None) -> Outcome:
        return self.kind.read(table, analysis, earlier)

    def for_layout(self, arranged: Arranged) -> tuple[Family, Observations]:
        """Subjects stay the units that checks and refits count, but the percentile is that of their rows."""
        sample = with_limits(arranged)
        if self.of_subjects or not arranged.is_averaged:
            return self, sample
        return Percentile(self.kind, self.probability, _rows_of_subjects(arranged.frame, sample)), sample

    def check_settings(self, setup: Setup) -> None:
        prior = setup.options.prior
        if prior != Prior(effect_scale=prior.effect_scale):
            raise InputError("A percentile's interval uses no prior, so `prior` can only set `effect_scale`.")
        if is_censored(setup.sample) and not self._is_within_limits(setup.sample):
            raise InputError(
                f"The percentile in `focus: {setup.options.focus}` may lie beyond a detection limit, where values are "
                "unknown. Choose one further from the limit, or remove `focus`."
            )

    def working(self, sample: Observations) -> tuple[Observations, Link]:
        """As a yes or no, no value is absurd: the far ones are what a percentile is asked about."""
        return replace(sample, y=(sample.y > cut_at(sample.tallies, self.probability)).astype(float)), LOGIT

    def choose(self, setup: Setup) -> Chosen:
        is_tied = any(group.is_tied for group in self.groups(setup.sample))
        return setup, [Finding(code="percentile_ties", effect="note")] if is_tied else []

    def models(self, setup: Setup) -> ModelSet:
        """A cell stands for its group's highest value or its lowest, which is the row to name if it is left out."""
        models = self._yes_or_no(setup).models()
        extremes = np.array([tally.values[[0, -1]] for tally in setup.sample.tallies])
        return replace(models, y=extremes[models.group, models.y.astype(int)])

    def direct_levels(self, setup: Setup) -> np.ndarray | Finding:
        groups = self.groups(setup.sample)
        if not has_enough_beyond(groups):
            return self._too_few(setup.sample)
        draws = draw_percentiles(groups)
        return draws if setup.sample.has_groups else np.insert(draws, 0, setup.design.reference, axis=1)

    def estimand(self, is_about_average: bool) -> Estimand:
        return PERCENTILE

    def may_widen(self, setup: Setup) -> bool:
        return False

    def quantities(self, setup: Setup, units: Units, reported: Quantities) -> dict[str, Quantity]:
        return {}

    def classical(self, setup: Setup) -> Classical:
        found = BINARY.classical(self._yes_or_no(setup))
        return found.changed(test=f"{found.test} of exceeding the percentile")

    def scores(self, setup: Setup) -> Observations:
        if setup.sample.has_groups:
            return self.working(setup.sample)[0]
        target = setup.design.reference
        return replace(setup.sample, y=(setup.sample.y > target) - (1 - self.probability) + target)

    def summaries(self, setup: Setup) -> list[GroupSummary]:
        sample = setup.sample
        described = zip(describe_groups(self._rows_in(sample)), self.groups(sample), sample.sizes, strict=True)
        return [
            each.changed(level=group.percentile if has_enough_beyond([group]) else None, n=round(size))
            for each, group, size in described
        ]

    def quoted_statistic(self, setup: Setup, estimand: Estimand) -> Statistic:
        """With few values beyond it, a percentile is all but the highest or lowest value."""
        return estimand.statistic if has_enough_beyond(self.groups(setup.sample)) else "mean"

    def has_true_zero(self, setup: Setup) -> bool:
        return min(group.tally.values[0] for group in self.groups(setup.sample)) >= 0

    def facts(self, setup: Setup) -> dict[str, Fact]:
        return {"percentile": round(100 * self.probability, 9)}

    def chart(self, setup: Setup) -> Chart:
        """Each is averaged with the values on either side, so that it is nobody's own."""
        series, percents = [], np.union1d(CHARTED, round(100 * self.probability, 9))
        for label, group in zip(setup.sample.labels, self.groups(setup.sample), strict=True):
            tally = group.tally
            shown = percents[(tally.n * np.minimum(percents, 100 - percents) / 100 >= FEWEST_BEYOND_CHARTED)]
            values = tally.quantile(shown[:, None] / 100 + np.array([-1, 0, 1]) / tally.n).mean(axis=1)
            series.append(Series(label=label, x=shown.tolist(), y=values.tolist()))
        return Chart(series=series)

    def conventional_size(self, setup: Setup) -> float:
        if not self.has_true_zero(setup):
            return CONTINUOUS.conventional_size(setup.on(self._rows_in(setup.sample)))
        return CONVENTIONAL_SHARE * (setup.design.reference or self.groups(setup.sample)[0].percentile or 1)

    def predictive_ranges(
        self, setup: Setup, models: ModelSet, weights: np.ndarray, simulated: Simulations, rng: np.random.Generator
    ) -> list[PredictiveRange]:
        """Of the share of values above the cut."""
        return BINARY.predictive_ranges(self._yes_or_no(setup), models, weights, simulated, rng)

    def simulate(self, shift: np.ndarray, rng: np.random.Generator) -> Simulated:
        """The upper quartile, which 40 rows a group can show."""
        medians, spread = 200 * np.exp(0.5 * shift), 0.5
        values = medians * rng.lognormal(0, spread, len(shift))
        return Simulated({"y": values}, {"focus": "p75"}, medians * np.exp(spread * stats.norm.ppf(0.75)))

    def groups(self, sample: Observations) -> list[GroupValues]:
        rows, groups = self._rows_in(sample), []
        units = [*([] if self.rows is None else [rows.row]), *([] if rows.clusters is None else rows.clusters.T)]
        for index, tally in enumerate(rows.tallies):
            size = tally.n
            if units:
                own = rows.group == index
                is_above = rows.y[own] > cut_at([tally], self.probability)
                size = min(effective_size(is_above, rows.weight[own], unit[own]) for unit in units)
            groups.append(GroupValues(tally, self.probability, size))
        return groups

    def _rows_in(self, sample: Observations) -> Observations:
        return sample if self.rows is None else _rows_behind(sample, self.rows)

    def _yes_or_no(self, setup: Setup) -> Setup:
        return as_yes_or_no(setup, self.groups(setup.sample))

    def _is_within_limits(self, sample: Observations) -> bool:
        """Whether every limit lies on its own side of all plausible values of its group's percentile."""
        ranges = np.array([group.posterior_quantiles(PLAUSIBLE) for group in self.groups(sample)])[sample.group]
        side = sample.response[BEYOND]
        return bool((sample.y < ranges[:, 0])[side < 0].all() and (sample.y > ranges[:, 1])[side > 0].all())

    def _too_few(self, sample: Observations) -> Finding:
        """Names the furthest usual percentile on the same side that has values enough beyond it."""
        usual = [each if self.probability >= 0.5 else round(100 - each, 1) for each in USUAL_PERCENTILES[::-1]]
        nearer = (each for each in usual if abs(each / 100 - 0.5) < abs(self.probability - 0.5))
        tried = ((each, Percentile(self.kind, each / 100, self.rows).groups(sample)) for each in nearer)
        works = next((each for each, groups in tried if has_enough_beyond(groups)), None)
        fix: Setting = {"focus": "typical" if works is None else f"p{works:g}"}
        facts: dict[str, Fact] = {
            "percentile": round(100 * self.probability, 9),
            "beyond": int(min(group.beyond for group in self.groups(sample))),
            "needed": FEWEST_BEYOND,
        }
        case = "rows" if self.rows is None else "subjects"
        if sample.clustered_by:
            case, facts["column"] = "clusters", sample.clustered_by[0]
        return Finding(code="too_few_beyond", effect="withhold", case=case, facts=facts, fixes=[fix])


FAMILY = Percentile(CONTINUOUS, 0.95)


def has_enough_beyond(groups: list[GroupValues]) -> bool:
    return min(group.beyond for group in groups) >= FEWEST_BEYOND


def _rows_of_subjects(frame: pd.DataFrame, subjects: Observations) -> Observations:
    keys = [key for key in ("subject", "group") if key in frame]
    first_row = frame.groupby(keys, observed=True)["row"].transform("min").to_numpy()
    y, weight = frame["y"].to_numpy(), frame["weight"].to_numpy()
    return Observations(subjects.labels, y, weight, np.zeros(len(y), int), first_row)


@once_per_sample
def _rows_behind(subjects: Observations, rows: Observations) -> Observations:
    position = pd.Index(subjects.row).get_indexer(rows.row)
    own, chosen = position[position >= 0], rows.take(position >= 0)
    clusters = None if subjects.clusters is None else subjects.clusters[own]
    return replace(
        chosen, clusters=clusters, labels=subjects.labels, group=subjects.group[own], has_groups=subjects.has_groups
    )
