"""Columns whose rows belong together, so that taking them as independent would overstate or hide the evidence."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd

from bayesbrief.checks.cluster_advice import as_caution, finding_about
from bayesbrief.checks.design_effect import NO_EFFECT, DesignEffect, design_effect
from bayesbrief.checks.label_columns import Labels
from bayesbrief.checks.scores import Scores
from bayesbrief.checks.screening import worth_testing
from bayesbrief.checks.thresholds import CLUSTER_ALARM_RATE, TOLERABLE_INFLATION
from bayesbrief.config.analysis import Analysis
from bayesbrief.data.codes import lies_within
from bayesbrief.data.column_names import is_identifier_name, names_individuals
from bayesbrief.data.observations import Observations
from bayesbrief.designs.compression import number_cells
from bayesbrief.designs.link import IDENTITY, Link
from bayesbrief.results.finding import Finding
from bayesbrief.sources.reading import Table

FALSE_CAUTIONS = 0.05  # over the columns that a layout or a name shows to be units
OPPOSITE_HALVES = 0.1  # of the rate, since the halves of a pair are far more often alike than opposite
COMPARABLE = 0.6  # of the largest design effect
MANY_ROWS = 8  # fewer rows of trials than this are more often a breakdown than a sample


@dataclass(frozen=True)
class Suspect:
    labels: Labels
    effect: DesignEffect
    likeness: DesignEffect = NO_EFFECT  # of a pair's or an individual's rows, which can also hide an effect

    @property
    def is_evidently_units(self) -> bool:
        return self.labels.are_assigned or _are_individuals(self.labels)

    def misleads(self, level: float) -> bool:
        overstates = self.effect.size > TOLERABLE_INFLATION
        if self.likeness is NO_EFFECT:
            return overstates and self.effect.p_value < level
        hides = self.likeness.size > TOLERABLE_INFLATION or self.effect.size < 1 / TOLERABLE_INFLATION
        share = OPPOSITE_HALVES if self.labels.are_pairs else 0.5
        return (overstates and self.effect.p_value < share * level) or (
            hides and self.likeness.p_value < (1 - share) * level
        )


def check_clusters(
    sample: Observations, link: Link, table: Table, columns: list[str], given: list[Labels], analysis: Analysis
) -> list[Finding]:
    """`sample` holds the working outcome, `columns` could be clusters, and the settings say that `given` are."""
    tried = [column for column in columns if is_identifier_name(column) or not table.has_fractions(column)]
    if not (tried or sample.splits_rows) or not sample.sizes.all():
        return []
    clusters = [each.index for each in given]
    promising = worth_testing(tried, table, sample, link, clusters)
    read = (Labels.read(sample, table, column) for column in promising)
    candidates = [labels for labels in read if labels.are_enough() and _could_be_cluster(labels, table, analysis)]
    if given:  # the analyst has said what the units are, so a mere trait does not count against that
        candidates = [labels for labels in candidates if labels.look_sampled]
    if not (candidates or sample.splits_rows) or (scores := Scores.of(sample, link, clusters)) is None:
        return []
    suspects = [
        _suspect(labels, scores, link, given) for labels in candidates if not labels.are_measurements(table, scores)
    ]
    if sample.splits_rows and not given:
        suspects += _rows_of_trials(sample, link, table, columns)

    # Evident units share half of the rate, so that a crowd of other columns cannot hide them.
    rivals = Counter(each.is_evidently_units for each in suspects)
    rivals += Counter({False: len(tried) - len(promising)})
    levels = {are_units: CLUSTER_ALARM_RATE / len(rivals) / count for are_units, count in rivals.items()}
    if found := [each for each in suspects if each.misleads(levels[each.is_evidently_units])]:
        best = _best(found)
        return [finding_about(best.labels, best.effect.size, given, analysis)]
    units = [each for each in suspects if each.is_evidently_units and each.labels.column]
    if doubts := [each for each in units if each.misleads(FALSE_CAUTIONS / len(units))]:
        best = _best(doubts)
        return [as_caution(finding_about(best.labels, best.effect.size, given, analysis))]
    return [] if given else _harmless_repeats(candidates)


def _suspect(labels: Labels, scores: Scores, link: Link, given: list[Labels]) -> Suspect:
    if given:  # what is left by the cluster that covers most
        effects = [design_effect(scores, labels.index, each.index) for each in given]
        return Suspect(labels, min(effects, key=lambda effect: effect.size))
    if labels.are_assigned:  # all the labels then show how alike rows are, not only those of the smallest group
        return Suspect(labels, design_effect(scores.of_the_mean(), labels.index))
    # Any trait that the groups share evenly would sharpen the estimate, but only these are left out by mistake.
    are_matched = _are_individuals(labels) or (labels.are_pairs and labels.sample.weight.max() == 1)
    could_hide = are_matched and not labels.fix_the_outcome
    likeness = design_effect(scores.of_the_mean(), labels.index) if could_hide else NO_EFFECT
    if not (link.is_identity or labels.sample.is_adjusted) and labels.crossing >= 0.5:
        scores = scores.less_common_ratio(labels.sample.y, link, labels.index)
    return Suspect(labels, design_effect(scores, labels.index), likeness)


def _best(found: list[Suspect]) -> Suspect:
    """The units themselves stand out more clearly than any column that splits or merges them."""
    labelled = [each for each in found if each.labels.column] or found
    named = [each for each in labelled if each.labels.are_named_units]
    likeliest = named or [each for each in labelled if each.labels.look_sampled] or labelled
    largest = max(each.effect.size for each in likeliest)
    comparable = [each for each in likeliest if each.effect.size >= COMPARABLE * largest]
    return max(comparable, key=lambda each: max(each.effect.z, each.likeness.z))


def _could_be_cluster(labels: Labels, table: Table, analysis: Analysis) -> bool:
    sample = labels.sample
    is_frequencies = bool(analysis.row_count and not analysis.sd)
    if labels.fix_the_outcome and (is_frequencies or not labels.look_sampled):
        return False  # it restates the outcome, or numbers the rows of a table of frequencies
    # Where a unit's rows were combined, only a column that stays the same within units still labels them.
    units = [name for name in (analysis.subject, *analysis.cluster_columns) if name]
    combined = [name for name in units if name not in sample.clustered_by]
    if not combined:
        return True
    unit, label = (number_cells(table.hashes(name, "data")) for name in (combined[0], str(labels.column)))
    return lies_within(unit, label)


def _rows_of_trials(sample: Observations, link: Link, table: Table, columns: list[str]) -> list[Suspect]:
    """A row of events out of trials is a cluster that may have no label.

    Ups and downs that the groups share, as on the same day, cancel out of their difference.
    """
    strata = Labels(None, sample, np.zeros(len(sample.y), np.intp), 1)
    for labels in sorted((Labels.read(sample, table, column) for column in columns), key=lambda each: -each.count):
        index = number_cells(strata.index, labels.index)
        finer = Labels(None, sample, index, index.max() + 1)
        # Measurements tie by chance; only one whose every value is in several groups, as a dose's is, sorts the rows.
        if finer.crossing >= (1 if table.is_numeric(str(labels.column)) and not labels.come_in_blocks else 0.5):
            strata = finer
    index, distinct = pd.factorize(sample.row)
    rows = strata if strata.are_pairs else Labels(None, sample, index, len(distinct))
    shared = None if rows is strata or strata.count == 1 else strata.index
    is_enough = rows.count >= MANY_ROWS or (strata.count == 1 and rows.are_enough())
    scores = Scores.of(sample, link, [], shared) if is_enough else None
    if scores and sample.segment is not None:  # a difference that depends on the segment has a test of its own
        # The cells' means include what one ratio would predict, which must not be taken out twice.
        scores, link = scores.within(number_cells(sample.segment, sample.group)), IDENTITY
    return [_suspect(rows, scores, link, [])] if scores else []


def _are_individuals(labels: Labels) -> bool:
    return labels.column is not None and names_individuals(labels.column)


def _harmless_repeats(candidates: list[Labels]) -> list[Finding]:
    for labels in filter(_are_individuals, candidates):
        if repeats := int(labels.rows_by_group.sum()) - labels.count:
            facts = {"repeats": repeats, "column": str(labels.column)}
            return [Finding(code="repeated_identifier", case="harmless", facts=facts)]
    return []
