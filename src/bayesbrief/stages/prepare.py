"""A table and its settings to a checked sample, with all that the reader should know about the data."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from bayesbrief.checks.balance import check_allocation
from bayesbrief.checks.count_tables import refuse_means, refuse_unmarked_counts
from bayesbrief.checks.curvature import check_curvature
from bayesbrief.checks.dependence import check_dependence
from bayesbrief.checks.extremes import set_aside_absurd
from bayesbrief.checks.running_totals import refuse_running_totals
from bayesbrief.checks.stray_groups import check_stray_groups
from bayesbrief.checks.suspect_values import check_values
from bayesbrief.config.analysis import Analysis
from bayesbrief.config.rope import parse_rope
from bayesbrief.data.alarm import Alarm
from bayesbrief.data.filters import filter_rows
from bayesbrief.data.fingerprint import Fingerprint
from bayesbrief.data.inferred import still_applying
from bayesbrief.data.observations import Observations
from bayesbrief.data.outcome import Outcome, read_outcome
from bayesbrief.data.provenance import take_fingerprint
from bayesbrief.data.recency import Recency, find_recency
from bayesbrief.data.rows import EMPTY
from bayesbrief.data.snapshots import SUPERSEDED
from bayesbrief.designs.arrange import Arranged, arrange
from bayesbrief.designs.covariates import Basis, choose_bases, expand
from bayesbrief.errors import InputError
from bayesbrief.families.continuous.heteroscedasticity import temper_uneven_spread
from bayesbrief.families.continuous.ties import handle_ties
from bayesbrief.families.uneven_counts import handle_uneven_counts
from bayesbrief.records import Record
from bayesbrief.sources.reading import Table

MANY_DROPPED = 0.2


@dataclass(frozen=True)
class Prepared:
    sample: Observations  # what the models see
    complete: Observations  # the same, with any absurd value still in
    table: Table
    rows: Record
    inferred: Record  # what the next run holds on to
    segments: list[str]
    alarms: list[Alarm]
    fingerprint: Fingerprint
    recency: Recency
    totals_until: Callable[[float], Observations | None] | None  # running totals as they stood at a time


def prepare(whole: Table, analysis: Analysis, earlier: Record | None = None) -> Prepared:
    """`earlier` is the last run's `inferred`."""
    source = {"outcome": analysis.outcome, "group": analysis.group or analysis.group_columns}
    earlier = still_applying(earlier, source)
    is_kept = np.zeros(len(whole), dtype=bool)
    is_kept[filter_rows(whole, analysis.where)] = True
    table = whole if is_kept.all() else whole.take(np.flatnonzero(is_kept))
    refuse_unmarked_counts(table, analysis)
    refuse_means(table, analysis)
    refuse_running_totals(table, analysis)
    outcome = read_outcome(table, analysis, earlier)
    arranged = arrange(table, analysis, outcome, earlier.get("baseline"))
    complete = arranged.sample
    _check_settings_suit(complete, analysis, is_rate=outcome.kind == "binary")
    sample, screened = _screen_outcome(complete, analysis, table.locate)
    still_in = _rows_still_in(arranged, sample)
    bases = choose_bases(sample)
    sample, complete = expand(sample, bases), expand(complete, bases)
    sample, uneven = _screen_fit(sample, analysis)
    suspect = check_values(still_in, table, analysis)
    alarms = [*check_dependence(complete, table, analysis), *suspect, *screened, *uneven]
    alarms += check_curvature(sample, analysis) + arranged.alarms + check_stray_groups(complete, analysis)
    alarms += check_allocation(complete, analysis) + _many_dropped(arranged)
    absurd = round(complete.weight.sum() - sample.weight.sum())
    if analysis.subject:
        absurd = arranged.frame["row"].nunique() - still_in["row"].nunique()
    dropped = {"left out by the filter": len(whole) - len(table), **arranged.dropped, "an absurd value": absurd}
    rows = {
        "read": arranged.used - absurd + sum(dropped.values()),
        "used": arranged.used - absurd,
        "dropped": [{"reason": reason, "n": count} for reason, count in dropped.items() if count],
        "observations": round(sample.weight.sum()),
    }
    baseline = complete.labels[0] if source["group"] else None
    inferred = {"kind": outcome.kind, "event": outcome.event, "baseline": baseline, "rounding": sample.step}
    return Prepared(
        sample,
        complete,
        table,
        rows,
        inferred | {"source": source},
        arranged.segments,
        alarms,
        take_fingerprint(arranged.frame, table, is_kept, is_cumulative=analysis.cumulative),
        find_recency(table, analysis),
        partial(_totals_until, table, analysis, outcome, sample, bases) if analysis.cumulative else None,
    )


def screen_values(sample: Observations, analysis: Analysis) -> tuple[Observations, list[Alarm]]:
    sample, screened = _screen_outcome(sample, analysis, str)
    sample, uneven = _screen_fit(sample, analysis)
    return sample, screened + uneven


def _screen_outcome(
    sample: Observations, analysis: Analysis, locate: Callable[[int], str]
) -> tuple[Observations, list[Alarm]]:
    sample, extremes = set_aside_absurd(sample, locate)
    sample, ties = handle_ties(sample, analysis)
    return sample, extremes + ties


def _screen_fit(sample: Observations, analysis: Analysis) -> tuple[Observations, list[Alarm]]:
    sample, counts = handle_uneven_counts(sample, analysis)
    sample, spread = temper_uneven_spread(sample, analysis)
    return sample, counts + spread


def _totals_until(
    table: Table, analysis: Analysis, outcome: Outcome, last: Observations, bases: dict[int, Basis], until: float
) -> Observations | None:
    """None while some group has too few rows."""
    try:
        sample = arrange(table, analysis, outcome, last.labels[0], until).sample
    except InputError:
        return None
    choices = {name: getattr(last, name) for name in ("step", "heavy_tails", "fits_count_models", "power")}
    return replace(expand(sample, bases), **choices) if sample.labels == last.labels else None


def _rows_still_in(arranged: Arranged, sample: Observations) -> pd.DataFrame:
    """The rows as recorded, less those behind an absurd value."""
    frame, rows = arranged.frame, arranged.sample.row
    if len(sample.row) == len(rows):
        return frame
    uses = np.bincount(rows)
    is_out = frame["row"].isin(np.flatnonzero(uses > np.bincount(sample.row, minlength=len(uses))))
    return frame[~(frame["subject"].isin(frame["subject"][is_out]) if "subject" in frame else is_out)]


def _check_settings_suit(sample: Observations, analysis: Analysis, is_rate: bool) -> None:
    if analysis.rope:
        parse_rope(analysis.rope).check_suits(is_rate)
    if analysis.target is not None and is_rate and not 0 < analysis.target < 1:
        raise InputError(f"`target` is {analysis.target:g}, but a rate lies between 0 and 1: write 0.25 for 25%.")
    if analysis.target is not None and sample.kind == "count" and analysis.target <= 0:
        raise InputError(f"`target` is {analysis.target:g}, but an average count must be above 0.")
    is_plain_rates = sample.kind == "binary" and sample.design in ("groups", "one_sample") and not sample.is_adjusted
    if analysis.prior.beta and not is_plain_rates:
        raise InputError("`prior.beta` is for yes-or-no outcomes in groups or against a target, with no covariates.")
    if analysis.prior.grid and not (is_plain_rates and sample.group_count == 2):
        raise InputError("`prior.grid` is for a yes-or-no outcome in exactly two groups, with no covariates.")


def _many_dropped(arranged: Arranged) -> list[Alarm]:
    unusable = sum(n for reason, n in arranged.dropped.items() if reason != SUPERSEDED and not reason.endswith(EMPTY))
    share = unusable / (unusable + arranged.used)
    message = (
        f"{min(share, 0.99):.0%} of the rows could not be used. The answer holds only for rows like those that remain."
    )
    return [Alarm("many_dropped", message)] if share >= MANY_DROPPED else []
