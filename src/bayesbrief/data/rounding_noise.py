"""Values that differ only in the last bits, as 12.6 - 12.3 and 18.1 - 17.8 do, are one value."""

import numpy as np

NOISE = 5e-14  # of the numbers that a value was worked out from
VALUES_TRIED = 2000


def without_rounding_noise(values: np.ndarray, before: np.ndarray | None = None) -> np.ndarray:
    """`before` is what has been subtracted from the values, if anything."""
    tried = slice(None, None, len(values) // VALUES_TRIED + 1)
    if tried.step > 1 and np.array_equal(_merged(values[tried], before, tried), values[tried]):
        return values  # any such ties are too few to matter
    return _merged(values, before, slice(None))


def _merged(values: np.ndarray, before: np.ndarray | None, rows: slice) -> np.ndarray:
    distinct, first, position = np.unique(values, return_index=True, return_inverse=True)
    tolerance = NOISE * (np.abs(distinct) + (0 if before is None else np.abs(before[rows][first])))
    starts_run = np.diff(distinct, prepend=-np.inf) > np.maximum(
        tolerance, np.roll(tolerance, 1) * (distinct > distinct[0])
    )
    starts = np.flatnonzero(starts_run)
    run = np.cumsum(starts_run) - 1
    widths = np.maximum.reduceat(distinct, starts) - distinct[starts]
    is_noise = widths <= np.maximum.reduceat(tolerance, starts)  # a wider run is a chain of real, close values
    nearest_zero = np.minimum.reduceat(np.abs(distinct), starts) * np.sign(distinct[starts])
    return np.where(is_noise[run], nearest_zero[run], distinct)[position]
