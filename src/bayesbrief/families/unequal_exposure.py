"""Counts from groups that were watched for unequal times, or are of unequal size, compared as they stand."""

import re
from dataclasses import replace

import numpy as np
from scipy import special

from bayesbrief.config.analysis import Analysis, percentile_of
from bayesbrief.data.observations import Observations
from bayesbrief.data.outcome import holds_amounts
from bayesbrief.data.timeline import words_of
from bayesbrief.errors import InputError
from bayesbrief.results.finding import Finding, Setting
from bayesbrief.sources.reading import Table

_TIME = "(hour|hr|day|night|week|month|year|yr)s"
_EXPOSURE_NAME = re.compile(
    rf"\b(exposure|expo|at ?risk|(person|patient|man|policy|vehicle|device|machine) ?({_TIME}|time|miles|km)"
    rf"|p(years|yrs?)|{_TIME} (observed|watched|followed|monitored|exposed|insured)|follow ?up (time|{_TIME}))\b"
)
_SIZE_NAME = re.compile(
    rf"\b({_TIME}|minutes|duration|follow ?up|tenure|service|uptime|effort|miles|mileage|km|distance|area"
    "|pop|popn|population|residents|inhabitants|(policy)?holders|policies|insured|employees|workers|staff|headcount"
    "|patients|admissions|drivers|students|pupils|enroll?(ed|ment)?|members|customers|users|visitors|impressions|(page)?views"
    r"|traffic|requests|flights|trips|units|words|inspected|tested|attempts|trials)\b|^(n|total|expected|time|cases|size)$"
)
_NOT_AN_AMOUNT = re.compile(r"\b(age|per|rate|ratio|share|pct|percent|density|log|ln|mean|avg|average|id|since)\b")
_DURATION_NAME = re.compile(rf"\b({_TIME}|minutes|seconds|(fu)?time|duration|age)\b")

MOST_ROWS, FEWEST_ROWS = 20_000, 6
NEWTON_STEPS = 8
UNEQUAL_P, LEAST_GAP = 0.01, np.log(1.1)
CLEAR = 2.5  # standard errors
PROPORTIONAL = 0.3  # how far from 1 the power of the exposure may lie, beyond chance
LEAST_DISPERSION = 0.3  # of a Poisson's variance; what follows a column more closely than that is no count of events


def check_exposure(sample: Observations, table: Table, analysis: Analysis) -> list[Finding]:
    """A column's name raises the question, and only its values can settle it."""
    if not (sample.has_groups and _could_take_per(analysis)):
        return []
    named = {table.find(name, "data") for name in analysis.columns if name not in analysis.where}
    names = {column: words_of(column) for column in table.columns if column not in named}
    suspects = [
        column
        for pattern in (_EXPOSURE_NAME, _SIZE_NAME)
        for column, words in names.items()
        if pattern.search(words) and not _NOT_AN_AMOUNT.search(words)
    ]
    if not suspects or (counts := _recorded_counts(sample, table, analysis)) is None:
        return []
    counts_events = counts.y.max() > 1 and not _DURATION_NAME.search(words_of(str(analysis.outcome)))
    for column in dict.fromkeys(suspects):
        is_plain = bool(_EXPOSURE_NAME.search(names[column]))
        exposure = _amounts(table, column, counts.row) if is_plain or counts_events else None
        if exposure is not None and (finding := _check(counts, exposure, column, is_plain)):
            return [finding]
    return []


def _could_take_per(analysis: Analysis) -> bool:
    others = analysis.per, analysis.per_subject, analysis.trials, analysis.sd, analysis.models, analysis.group_columns
    has_earlier_value = analysis.before or analysis.visit
    is_typical = analysis.focus == "typical" or percentile_of(analysis.focus)
    return not (any(others) or has_earlier_value or is_typical or analysis.stated_kind in ("ordinal", "time"))


def _recorded_counts(sample: Observations, table: Table, analysis: Analysis) -> Observations | None:
    """A subject's first row stands for it. None unless the outcome could be a number of events."""
    name = str(analysis.outcome)
    try:
        values = table.numbers(name, "outcome")[sample.row] if holds_amounts(table, name) else sample.y
    except InputError:  # such as values beyond a detection limit
        return None
    return replace(sample, y=values) if (values >= 0).all() and (values == values.round()).all() else None


def _amounts(table: Table, column: str, rows: np.ndarray) -> np.ndarray | None:
    try:
        values = table.numbers(column, "data")[rows] if table.is_numeric(column) else None
    except InputError:  # an untidy column that the analysis does not use
        return None
    return None if values is None or (values < 0).any() else values


def _check(counts: Observations, exposure: np.ndarray, column: str, is_plain: bool) -> Finding | None:
    is_exposed = exposure > 0
    if (counts.y[exposure == 0] > 0).any():
        return None
    if not is_exposed.all():
        counts, exposure = counts.take(is_exposed), exposure[is_exposed]
    if not counts.sizes.all() or len(exposure) < FEWEST_ROWS or not _sways_the_answer(counts, exposure):
        return None
    power, error, dispersion = _power_of_exposure(replace(counts, x=np.log(exposure)).thinned(MOST_ROWS))
    could_be_one = abs(power - 1) < PROPORTIONAL + CLEAR * error
    is_borne_out = power > CLEAR * error or np.isinf(error) or (is_plain and CLEAR * error > 1)
    if not (could_be_one and is_borne_out and (is_plain or dispersion > LEAST_DISPERSION)):
        return None
    fixes: list[Setting] = [{"per": column}, {"ignore": "unequal_exposure"}]
    return Finding(code="unequal_exposure", effect="withhold", facts={"column": column}, fixes=fixes)


def _sways_the_answer(counts: Observations, exposure: np.ndarray) -> bool:
    """Some group's exposure differs from the baseline's beyond chance, and by more than the error of their counts."""
    means, _ = _means_and_errors(counts, exposure)
    gaps = np.abs(np.log(means[1:] / means[0]))
    events, errors = _means_and_errors(counts, counts.y)
    relative = np.divide(errors, events, out=np.ones(len(events)), where=events > 0)
    logs, log_errors = _means_and_errors(counts, np.log(exposure))
    t = np.abs(logs[1:] - logs[0]) / np.hypot(log_errors[1:], log_errors[0]).clip(1e-9)
    p = 2 * special.stdtr((counts.sizes[1:] + counts.sizes[0] - 2).clip(1), -t)
    return bool(np.any((p < UNEQUAL_P / len(p)) & (gaps > np.hypot(relative[1:], relative[0]).clip(LEAST_GAP))))


def _means_and_errors(sample: Observations, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    sizes = sample.sizes
    means = np.bincount(sample.group, sample.weight * values) / sizes
    squares = np.bincount(sample.group, sample.weight * (values - means[sample.group]) ** 2)
    return means, np.sqrt(squares / (sizes * (sizes - 1)).clip(1))


def _power_of_exposure(sample: Observations) -> tuple[float, float, float]:
    """The quasi-Poisson slope on `x` within groups, its standard error and the dispersion.

    The error is infinite where no group's `x` varies.
    """
    assert sample.x is not None
    group, weight, y, x = sample.group, sample.weight, sample.y, sample.x

    def by_group(values: np.ndarray) -> np.ndarray:
        return np.bincount(group, weight * values)[group]

    power, error = 1.0, np.inf
    for _ in range(NEWTON_STEPS):
        shares = np.exp(power * x - np.max(power * x)).clip(1e-100)
        shares /= by_group(shares)
        mean, centred = shares * by_group(y), x - by_group(shares * x)
        if (information := weight @ (mean * centred**2)) < 1e-9:
            break
        scores = (y - mean) * centred
        power += np.clip(weight @ scores / information, -1, 1)
        error = np.sqrt(weight @ scores**2) / information
    return power, error, weight @ (y - mean) ** 2 / max(weight @ mean, 1e-9)
