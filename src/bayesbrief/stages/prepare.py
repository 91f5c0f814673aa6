"""A table and its settings to all that the models need, with all that the reader should know about the data."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from bayesbrief.checks.extremes import set_aside_absurd
from bayesbrief.checks.ordered import check_layout, check_rows, refuse_misread_table
from bayesbrief.config.analysis import Analysis
from bayesbrief.config.rope import parse_rope
from bayesbrief.data.filters import filter_rows
from bayesbrief.data.fingerprint import Fingerprint
from bayesbrief.data.inferred import still_applying
from bayesbrief.data.observations import Observations
from bayesbrief.data.outcome import Outcome
from bayesbrief.data.provenance import take_fingerprint
from bayesbrief.data.recency import Recency, find_recency
from bayesbrief.data.snapshots import without_running_means
from bayesbrief.designs.arrange import Arranged, arrange
from bayesbrief.designs.clusters.context import confounded_factors, with_mixes
from bayesbrief.designs.covariates import Basis, choose_bases, expand
from bayesbrief.errors import InputError
from bayesbrief.families import family_for, suspicions
from bayesbrief.families.family import Choice, Family, Options, Setup
from bayesbrief.families.own import own_models
from bayesbrief.results.data import Dropped, Inferred, Roles, RowCounts
from bayesbrief.results.finding import Fact, Finding
from bayesbrief.sources.reading import Table


@dataclass(frozen=True)
class Prepared:
    setup: Setup
    complete: Observations  # the setup's sample, with any absurd value still in
    table: Table
    rows: RowCounts
    inferred: Inferred
    segments: list[str]
    findings: list[Finding]
    fingerprint: Fingerprint
    recency: Recency
    totals_until: Callable[[float], Observations | None] | None  # running totals as they stood at a time


def prepare(whole: Table, analysis: Analysis, earlier: Inferred | None = None) -> Prepared:
    """`earlier` is what the last run inferred."""
    roles = Roles(outcome=analysis.outcome, group=analysis.group or analysis.group_columns)
    earlier = still_applying(earlier, roles)
    is_kept = np.zeros(len(whole), dtype=bool)
    is_kept[filter_rows(whole, analysis.where)] = True
    table = whole if is_kept.all() else whole.take(np.flatnonzero(is_kept))
    refuse_misread_table(table, analysis)

    as_read = family_for(table, analysis, earlier)
    outcome = as_read.read(table, analysis, earlier)
    outcome = replace(outcome, can_combine=as_read.combines_subjects, can_pair=as_read.takes_pairs)
    arranged = arrange(table, analysis, outcome, earlier.baseline if earlier else None)
    setup = _checked_setup(as_read, arranged, analysis, earlier)
    complete = setup.sample

    family = setup.family
    sample, absurd = set_aside_absurd(complete, family.working(complete)[0], table.locate)
    setup, chosen = family.choose(setup.on(sample))
    bases = choose_bases(*family.for_covariates(sample)) if sample.adjusted else {}
    sample, complete = expand(sample, bases), expand(complete, bases)
    if sample.clusters is not None and family.takes_covariates:
        confounded = confounded_factors(family.scores(setup.on(sample)) or sample)
        sample, complete = with_mixes(sample, confounded), with_mixes(complete, confounded)
    setup, reconsidered = family.reconsider(setup.on(sample))

    kept_rows = _rows_still_in(arranged, sample)
    working, link = family.working(complete)
    single_values = kept_rows if family.has_single_values else None
    findings = [*suspicions(table, analysis, setup), *check_rows(working, single_values, table, analysis, link)]
    findings += [*absurd, *chosen, *reconsidered]
    if arranged.repeating:
        facts: dict[str, Fact] = {"column": arranged.repeating, "n": len(complete.y)}
        findings.append(
            Finding(
                code="clustered", effect="note", case="one_outcome" if complete.has_groups else "one_value", facts=facts
            )
        )
    findings += check_layout(arranged, complete, family.working(sample)[0], table, analysis)
    kept = {key: value for key, value in family.facts(setup).items() if key in ("at_least", "horizon")}
    baseline = complete.labels[0] if roles.group else None
    return Prepared(
        setup,
        complete,
        table,
        _count_rows(arranged, sample, kept_rows, filtered_out=len(whole) - len(table)),
        Inferred(
            kind=outcome.kind or as_read.name,
            event=outcome.event,
            baseline=baseline,
            rounding=setup.choice.step,
            source=roles,
            **kept,
        ),
        arranged.segments,
        findings,
        take_fingerprint(
            without_running_means(arranged.frame, analysis), table, is_kept, is_cumulative=analysis.cumulative
        ),
        find_recency(table, analysis),
        partial(_totals_until, table, analysis, as_read, outcome, sample, bases) if analysis.cumulative else None,
    )


def _checked_setup(as_read: Family, arranged: Arranged, analysis: Analysis, earlier: Inferred | None) -> Setup:
    if arranged.design.relation not in as_read.relations and not analysis.models:
        design = arranged.design.name.replace("_", "-")
        raise InputError(f"{as_read.asked_for_by(analysis)} cannot be used in a {design} design.")
    if arranged.sample.covariates is not None and not as_read.takes_covariates:
        raise InputError(f"{as_read.asked_for_by(analysis)} cannot be combined with `covariates`, `before` or `visit`.")
    family, sample = as_read.for_layout(arranged)
    family = own_models(family, analysis) if analysis.models else family
    setup = Setup(sample, arranged.design, family, Options.of(analysis, earlier), Choice(family.likelihoods))
    setup.check_size(analysis.group)
    if analysis.rope:
        rope = parse_rope(analysis.rope)
        rope.check_suits(family.scale == "proportion")
        if rope.ratios and not family.has_true_zero(setup):
            raise InputError(
                "`rope` gives ratios, which mean nothing for values below 0. Give it in the outcome's units."
            )
    family.check_settings(setup)
    return setup


def _count_rows(arranged: Arranged, sample: Observations, kept_rows: pd.DataFrame, filtered_out: int) -> RowCounts:
    absurd = round(arranged.sample.weight.sum() - sample.weight.sum())
    if absurd and "subject" in kept_rows:
        absurd = arranged.frame["row"].nunique() - kept_rows["row"].nunique()
    dropped = [
        Dropped(cause="filter", n=filtered_out),
        *(Dropped(cause=cause, column=column, n=n) for (cause, column), n in arranged.dropped.items()),
        Dropped(cause="absurd", n=absurd),
    ]
    used = arranged.used - absurd
    return RowCounts(
        read=used + sum(each.n for each in dropped),
        used=used,
        dropped=[each for each in dropped if each.n],
        observations=round(sample.weight.sum()),
    )


def _totals_until(
    table: Table,
    analysis: Analysis,
    family: Family,
    outcome: Outcome,
    last: Observations,
    bases: dict[int, Basis],
    until: float,
) -> Observations | None:
    """None while some group has no rows."""
    try:
        _, sample = family.for_layout(arrange(table, analysis, outcome, last.labels[0], until))
    except InputError:
        return None
    return expand(sample, bases) if sample.labels == last.labels else None


def _rows_still_in(arranged: Arranged, sample: Observations) -> pd.DataFrame:
    """The rows as recorded, less those behind an absurd value."""
    frame, rows = arranged.frame, arranged.sample.row
    if len(sample.row) == len(rows):
        return frame
    uses = np.bincount(rows)
    is_out = frame["row"].isin(np.flatnonzero(uses > np.bincount(sample.row, minlength=len(uses))))
    return frame[~(frame["subject"].isin(frame["subject"][is_out]) if "subject" in frame else is_out)]
