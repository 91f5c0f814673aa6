"""Work on a sample that several stages ask for, done once for as long as the sample lives."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate
from weakref import WeakKeyDictionary

from bayesbrief.data.observations import Observations


def once_per_sample[**P, T](
    compute: Callable[Concatenate[Observations, P], T],
) -> Callable[Concatenate[Observations, P], T]:
    results: WeakKeyDictionary[Observations, dict[Any, T]] = WeakKeyDictionary()

    @wraps(compute)
    def remembered(sample: Observations, /, *args: P.args, **kwargs: P.kwargs) -> T:
        known, key = results.setdefault(sample, {}), (args, *kwargs.items())
        if key not in known:
            known[key] = compute(sample, *args, **kwargs)
        return known[key]

    return remembered
