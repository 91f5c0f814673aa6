"""Integer codes for sets of rows."""

import numpy as np


def lies_within(inner: np.ndarray, outer: np.ndarray) -> bool:
    """Whether all entries with the same inner code have the same outer value."""
    seen = np.empty(inner.max() + 1, outer.dtype)
    seen[inner] = outer
    return bool((seen[inner] == outer).all())
