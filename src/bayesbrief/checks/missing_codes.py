"""Tells codes for missing from measurements, by how they lie among the other values of their column."""

import itertools
import math
import re

import numpy as np
import pandas as pd
from scipy.special import betaln

from bayesbrief.checks.extremes import FEWEST_OTHERS
from bayesbrief.data.tally import Tally
from bayesbrief.sources.reading import normalise

NINES = (-999999, -99999, -9999, -999, -99, -9, 99, 999, 9999, 99999, 999999, 9999999)
MOST_CODES = 3  # at one end, as in 97, 98 and 99
MOST_MISSING = 0.5
TELLING_CHANCE = 1e-3
OUTER_STEPS = 5
LONGEST_SCALE = 11
FEWEST_PER_VALUE = 4
ZERO_DISTANCE = 5  # in SDs; amounts that can be zero vary more than that allows
FAR_FACTOR = 3
SPIKE = 10
MANY_DISTINCT = 20  # among so many values, a tie beyond all the others is no accident
UNEVEN_CHANCE = 0.005
_NO_ANSWER = re.compile(
    r"(?:(?:do ?n.?t|do not) know|refused?|declined? to|prefer not to|no (?:answer|response)"
    r"|not (?:applicable|answered|asked|ascertained|stated)|inapplicable|can.?t (?:say|choose))\b.*"
    r"|missing|unknown|skipped|dk|n/?a|dk/na|iap"
)


def find_codes(tally: Tally) -> list[float]:
    """The values that look like codes, in ascending order."""
    return sorted({*_heaps_beyond_gaps(tally), *_lone_negative(tally), *_nines(tally)})


def minus_one_in_some_groups(values: np.ndarray, weight: np.ndarray, group: np.ndarray) -> list[float]:
    """-1 beside 0 may be the end of a scale, but then a group that often has 0 would sometimes have -1."""
    if values.min() != -1 or (values % 1).any() or len(np.unique(values)) < 3:
        return []
    lowest, zeros = (np.bincount(group, weight * (values == value)) for value in (-1, 0))
    count, all_zeros, zeros_without = lowest.sum(), zeros.sum(), zeros[lowest == 0].max(initial=0)
    # Hypergeometric: of the rows that hold -1 or 0, none of that group's holds -1.
    log_chance = betaln(all_zeros + 1, count) - betaln(all_zeros - zeros_without + 1, count)
    return [-1.0] if log_chance + math.log(len(zeros)) < math.log(UNEVEN_CHANCE) else []


def labelled_as_missing(values: np.ndarray, labels: pd.Categorical, codes: np.ndarray) -> list[float]:
    """The codes of SPSS or Stata with a label such as "Don't know", where they are analysed as numbers."""
    if len(np.unique(values)) < 3:  # of two answers, "Refused" is the outcome itself
        return []
    no_answers = [label for label in labels.categories if _NO_ANSWER.fullmatch(normalise(label))]
    return np.unique(codes[labels.isin(no_answers) & (codes == values)]).tolist()


def _heaps_beyond_gaps(tally: Tally) -> list[float]:
    """Both ends are tried together, since codes at one would make the gap at the other seem narrow."""
    size = len(tally.values)
    could_be_code = (tally.counts > 1) & (tally.values % 1 == 0)
    most_low, most_high = (int(np.cumprod(ends[:MOST_CODES]).sum()) for ends in (could_be_code, could_be_code[::-1]))
    ends = itertools.product(range(most_low + 1), range(most_high + 1))
    for low, high in sorted(ends, key=sum, reverse=True):
        real = _part(tally, slice(low, size - high))
        if len(real.values) < 2 or real.n <= max(FEWEST_OTHERS, (1 - MOST_MISSING) * tally.n):
            continue
        below, above = _part(tally, slice(low)), _part(tally, slice(size - high, size))
        if (not low or _are_low_codes(below, real)) and (not high or _are_high_codes(above, real)):
            return [*below.values, *above.values]
    return []


def _are_low_codes(codes: Tally, real: Tally) -> bool:
    if codes.values[-1] > 0:
        return False
    if codes.values[-1] == 0 and (len(real.values) < SPIKE or real.mean < ZERO_DISTANCE * real.sd):
        return False
    return _is_heap_above(_mirrored(codes), _mirrored(real))


def _are_high_codes(codes: Tally, real: Tally) -> bool:
    return all(map(_is_spelt_like_code, codes.values)) and not _is_price_list(real) and _is_heap_above(codes, real)


def _is_spelt_like_code(value: float) -> bool:
    """As 8, 77, 98 and 997 are. Time limits, top codes and doses are heaped beyond gaps too, but at round numbers."""
    digits = f"{value:.0f}"
    if len(digits) == 1:
        return value > 5
    return len(set(digits)) == 1 or (set(digits[:-1]) == {"9"} and digits != "90")


def _is_heap_above(codes: Tally, real: Tally) -> bool:
    """A tail that thins out would put at least as many values on each empty place in the gap as on the heap."""
    gap, steps = codes.values[0] - real.values[-1], np.diff(real.values)
    is_scale = len(real.values) <= LONGEST_SCALE and (steps == 1).all()
    if not is_scale and gap < np.ptp(real.values) / 2:
        return False
    places = gap / steps[-OUTER_STEPS:].max()
    if places < (2 if len(real.values) > 3 else FAR_FACTOR):
        return False
    share_of_places = len(codes.values) / (places - 1 + len(codes.values))
    return codes.n * math.log(share_of_places) < math.log(TELLING_CHANCE)


def _lone_negative(tally: Tally) -> list[float]:
    """A repeated whole number, where measurements that go negative would take other negative values too."""
    code, count, real = tally.values[0], tally.counts[0], _part(tally, slice(1, None))
    if code >= 0 or code % 1 or count < 2 or len(real.values) < 3 or real.values[0] < 0 or real.n <= FEWEST_OTHERS:
        return []
    if (real.values % 1).any():
        is_code = len(real.values) >= MANY_DISTINCT
    elif code < -1:
        is_code = len(real.values) >= SPIKE
    elif real.values[0] > 0:  # in a sparse column, 0 can be absent by chance
        is_code = real.values[0] > 2 or real.counts.mean() >= FEWEST_PER_VALUE
    else:  # -1 may be the end of a scale, unless it is heaped or the rest are counts with a long tail
        is_heaped = count > FAR_FACTOR * real.counts[:OUTER_STEPS].max()
        is_code = count >= SPIKE and (is_heaped or _has_long_tail(real))
    return [code] if is_code else []


def _nines(tally: Tally) -> list[float]:
    """The commonest codes need less evidence: one is enough if it is far out, and a spike needs no gap."""
    is_nines = np.isin(tally.values, NINES)
    real, found = _part(tally, ~is_nines), []
    if real.n <= FEWEST_OTHERS:
        return []
    for code, count in zip(tally.values[is_nines], tally.counts[is_nines], strict=True):
        is_inside = real.values[0] < code < real.values[-1]
        if _is_spike(code, count, real) if is_inside else _stands_apart(code, count, real):
            found.append(code)
    return found


def _is_spike(code: float, count: float, real: Tally) -> bool:
    """Far more often than any value near it. Prices end in 9 on purpose, and -9 is an ordinary number."""
    if code == -9 or len(real.values) < MANY_DISTINCT or np.mean(real.values % 10 == 9) >= 0.25:
        return False
    nearest = np.argsort(np.abs(real.values - code))[:SPIKE]
    return count >= max(SPIKE, SPIKE / 2 * real.counts[nearest].max())


def _stands_apart(code: float, count: float, real: Tally) -> bool:
    values = real.values
    if code <= -99 and values[0] >= 0:
        return True
    if len(values) < 2 or (code > 0 and _is_price_list(real)):
        return False
    spans: float = FAR_FACTOR if len(values) > 3 else FAR_FACTOR**2
    if count > 1 and len(values) >= MANY_DISTINCT:
        spans = 0.25
    return max(values[0] - code, code - values[-1]) > spans * np.ptp(values)


def _is_price_list(real: Tally) -> bool:
    return bool(np.mean(real.values % 10 == 9) >= 0.5)


def _has_long_tail(counts: Tally) -> bool:
    skewness = ((counts.values - counts.mean) / counts.sd) ** 3 @ counts.counts / counts.n
    return bool(len(counts.values) >= SPIKE and skewness > 1 and counts.sd**2 > 2 * counts.mean)


def _part(tally: Tally, which: slice | np.ndarray) -> Tally:
    return Tally(tally.values[which], tally.counts[which])


def _mirrored(tally: Tally) -> Tally:
    return Tally(-tally.values[::-1], tally.counts[::-1])
