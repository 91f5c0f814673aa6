"""Notices a table of counts whose rows would be read as single observations."""

import re

import numpy as np

from bayesbrief.config.analysis import Analysis
from bayesbrief.data.timeline import words_of
from bayesbrief.designs.compression import number_cells
from bayesbrief.designs.least_squares import LeastSquares
from bayesbrief.errors import InputError, private
from bayesbrief.sources.reading import Table

_FREQUENCY_NAME = re.compile(r"counts?|n|freq(uency)?")
_TRIALS_NAME = re.compile(r"n|((n|num|total) )?(trials|total|visitors|users|sent|impressions|attempts)")
_SD_NAME = re.compile(r"\b(sd|std|st ?dev|stddev|standard deviation)\b")
MOST_ROWS = 100_000
SHARED = 1.5  # rows per distinct value; single cases that tie so much between groups would tie within them too
FEWEST_BEHIND_A_MEAN = 5
UNEQUAL_TOTALS = 1.1  # with equal totals, comparing the events alone gives the same answer
RARE = 0.01
MANY_VALUES = 4  # fewer can turn up once in every group by chance
SET_APART = 3  # SDs within groups
MOSTLY_EXPLAINED = 0.5
LOW_RATE = 0.1  # such events follow their totals too loosely to show it
CLEAR = 3  # standard errors


def refuse_unmarked_counts(table: Table, analysis: Analysis) -> None:
    if not (analysis.group and analysis.outcome) or analysis.trials or analysis.row_count or len(table) > MOST_ROWS:
        return
    if analysis.per:
        return
    outcome = table.find(analysis.outcome, "outcome")
    group = number_cells(table.hashes(analysis.group, "data"))
    sizes = np.bincount(group)
    has_one_row_each = sizes.max(initial=0) == 1
    used = {table.find(name, "data") for name in analysis.columns}
    unused = [column for column in table.columns if column not in used]
    trials = [column for column in unused if _TRIALS_NAME.fullmatch(words_of(column))]
    value = number_cells(table.hashes(outcome, "data"))
    lists_each_value_once = number_cells(group, value).max(initial=-1) + 1 == len(table) >= SHARED * (value.max() + 1)
    suspects = [column for column in unused if has_one_row_each or lists_each_value_once or column in trials]
    suspects.sort(key=lambda column: not _FREQUENCY_NAME.fullmatch(words_of(column)))  # the likeliest is advised
    if not suspects:
        return
    events = _counts(table, outcome) if not analysis.kind or has_one_row_each else None
    for column in suspects:
        if (totals := _counts(table, column)) is None:
            continue
        numbers_rows = len(np.unique(totals)) == np.ptp(totals) + 1 and totals.min() <= 1
        could_be_frequencies = lists_each_value_once and not (has_one_row_each or numbers_rows)
        is_expected = bool(_FREQUENCY_NAME.fullmatch(words_of(column))) or not table.is_numeric(outcome)
        if could_be_frequencies and not analysis.independent_rows and (is_expected or _is_a_listing(group, value)):
            raise InputError(
                f"Each group lists each value once, beside '{column}'. If that says how often the value occurred, set "
                f"`row_count: {column}`. If each row is one case, set `independent_rows: true`."
            )
        if has_one_row_each and (sd := _sd_column(table)) and sd != column:
            keys = private(f"`row_count: {column}` and `sd: {sd}`", "`row_count` and `sd`")
            raise InputError(f"Each group has one row. If '{outcome}' is a mean, give its size and spread: set {keys}.")
        if events is None or (events > totals).any():
            continue
        if has_one_row_each or (column in trials and _act_as_unequal_trials(events, totals, group)):
            other = "" if has_one_row_each else " To compare the numbers as they stand, set `kind: continuous`."
            raise InputError(
                f"'{outcome}' looks like a number of events out of '{column}'. Set `trials: {column}`; or, if that is "
                f"the time or size at risk, `kind: count` and `per: {column}`.{other}"
            )


def _is_a_listing(group: np.ndarray, value: np.ndarray) -> bool:
    """Given that no group repeats a value: whether single cases would seldom fall so."""
    sizes, uses = np.bincount(group), np.bincount(value)
    tied_pairs = uses @ (uses - 1) / 2
    share_within_groups = sizes @ (sizes - 1) / (len(group) * (len(group) - 1))
    if np.exp(-tied_pairs * share_within_groups) < RARE:  # Poisson's chance that no tie falls within a group
        return True
    if sizes.max() < len(uses):
        return False
    if len(uses) == 2 or sizes.min() >= max(len(uses), MANY_VALUES):
        return True
    place = np.argsort(value[group == sizes.argmax()])[value]  # in the list of a group that has every value
    return all((np.diff(place[group == index]) > 0).all() for index in range(len(sizes)))


def _act_as_unequal_trials(events: np.ndarray, totals: np.ndarray, group: np.ndarray) -> bool:
    """The groups' totals differ, and hardly overlap, account for the events within groups, or dwarf them."""
    sizes = np.bincount(group)
    usual = np.bincount(group, totals) / sizes
    if not usual.max() > UNEQUAL_TOTALS * usual.min() >= 20:
        return False
    if np.ptp(usual) > SET_APART * np.std(totals - usual[group]):
        return True
    line = LeastSquares.fit(events, totals[:, None], np.ones(len(group)), group)
    if (rate := events.sum() / totals.sum()) < LOW_RATE:
        return bool(line.slopes[0] + CLEAR * line.errors[0] > rate / 2)
    variation = np.var(events - (np.bincount(group, events) / sizes)[group])
    return bool(line.slopes[0] > 0 and np.var(line.residuals) < (1 - MOSTLY_EXPLAINED) * variation)


def refuse_means(table: Table, analysis: Analysis) -> None:
    """With `row_count`, a mean would be read as that many identical observations."""
    if analysis.sd or not (analysis.row_count and analysis.outcome and table.is_numeric(analysis.outcome)):
        return
    values, _ = table.numbers_or_limits(analysis.outcome, "outcome")
    counts = table.numbers(analysis.row_count, "row_count")
    is_used = ~np.isnan(values) & (counts > 0)
    values, counts = values[is_used], counts[is_used]
    if not len(values) or np.median(counts) < FEWEST_BEHIND_A_MEAN or set(values) <= {0, 1}:
        return
    groups = len(np.unique(table.hashes(analysis.group, "group")[is_used])) if analysis.group else 1
    # In a table of frequencies the groups share their values, which lie on a grid.
    steps = np.diff(np.unique(values))
    is_off_grid = len(steps) > 1 and len(steps) + 1 == len(values) and np.ptp(steps) > np.median(steps)
    if len(values) == groups or (groups > 1 and is_off_grid and (values % 1).any()):
        fix = "Set `sd` to a column of their standard deviations (not standard errors), or give the observations."
        if sd := _sd_column(table):
            fix = private(f"If '{sd}' holds their standard deviation, set `sd: {sd}`.", fix)
        raise InputError(
            f"'{analysis.outcome}' looks like the mean of '{analysis.row_count}' observations, and a mean does not "
            f"show how much they vary. {fix} For a rate, give the events and `trials`."
        )


def _sd_column(table: Table) -> str | None:
    return next((column for column in table.columns if _SD_NAME.search(words_of(column))), None)


def _counts(table: Table, column: str) -> np.ndarray | None:
    """None unless the column holds whole numbers from 0 up, and more than a yes or no."""
    try:
        values = np.nan_to_num(table.numbers(column, "data"))
    except InputError:
        return None
    return values if (values % 1 == 0).all() and values.min(initial=0) == 0 and values.max(initial=0) > 1 else None
