"""How often the checks of the data withhold or refuse, on clean tables and on tables with a known fault.

Run `python tests/guard_rates.py [RUNS]`. Nothing is fitted; 400 runs of each table take a few minutes.
"""

import sys
from collections import Counter

import numpy as np
import pandas as pd
from scipy.special import expit
from support import withholds

from bayesbrief import InputError


def names(numbers):
    return [f"u{number}" for number in numbers]


def units(rng, count, size, icc):
    """Whole units are given a group."""
    unit = np.arange(count * size) // size
    y = np.sqrt(icc) * rng.normal(size=count)[unit] + np.sqrt(1 - icc) * rng.normal(size=len(unit))
    return pd.DataFrame({"group": unit % 2, "y": y, "zz": names(unit)}), {}


def pairs(rng, count, correlation):
    y = np.sqrt(correlation) * rng.normal(size=count) + np.sqrt(1 - correlation) * rng.normal(size=(2, count))
    return pd.DataFrame({"group": np.repeat([0, 1], count), "y": y.ravel(), "id": [*range(count)] * 2}), {}


def traits(rng, columns):
    labels = {f"c{index}": names(rng.integers(10, size=200)) for index in range(columns)}
    return pd.DataFrame({"group": rng.integers(2, size=200), "y": rng.normal(size=200), **labels}), {}


def rotation(rng, rows, doses, slope, pasted=0):
    """A yes or no at doses that are given in turn."""
    x = np.resize(np.linspace(-1, 1, doses), rows)
    frame = pd.DataFrame({"x": x, "y": 1 * (rng.random(rows) < expit(slope * x))})
    return pd.concat([frame, frame[:pasted]]), {"predictor": "x"}


def rounds(rng, items, rate):
    """Every item is tried twice, in the same order."""
    item = np.resize(np.arange(items), 2 * items)
    return pd.DataFrame({"group": item % 2, "y": 1 * (rng.random(2 * items) < rate), "zz": names(item)}), {}


def visitors(rng, rows, rate, pasted=0):
    frame = pd.DataFrame({"group": rng.integers(2, size=rows), "y": 1 * (rng.random(rows) < rate)})
    return pd.concat([frame, frame[:pasted]]), {}


def schools(rng, count, size, rate):
    school = np.arange(count * size) // size
    y = 1 * (rng.random(len(school)) < rate)
    return pd.DataFrame({"group": school % 2, "y": y, "zz": school}), {"cluster": "zz"}


def ramp(rng, rows, trend):
    """More and more of the rows go to the second group."""
    day = rng.integers(40, size=rows)
    columns = {"group": rng.random(rows) < 0.1 + day / 50, "y": trend * day / 40 + rng.normal(size=rows)}
    return pd.DataFrame(columns | {"date": pd.Timestamp("2025-01-01") + pd.to_timedelta(day, "D")}), {}


def segments(rng, rows, step):
    """The predictor is higher in one segment."""
    segment = rng.integers(2, size=rows)
    x, y = 2 * segment + rng.normal(size=rows), step * segment + rng.normal(size=rows)
    return pd.DataFrame({"x": x, "y": y, "zz": names(segment)}), {"predictor": "x", "by": "zz"}


def batches(rng, rows, columns):
    """Events out of trials, beside columns of 0 and 1."""
    trials = rng.integers(50, 500, rows)
    flags = {f"c{index}": rng.integers(2, size=rows) for index in range(columns)}
    frame = pd.DataFrame({"group": np.arange(rows) % 2, "y": rng.binomial(trials, 0.2), "n": trials, **flags})
    return frame, {"trials": "n"}


CLEAN = [
    (units, 6, 20, 0),
    (units, 20, 10, 0),
    (pairs, 10, 0),
    (pairs, 40, 0),
    (traits, 5),
    (rotation, 18, 9, 4),
    (rotation, 45, 9, 0),
    (rotation, 90, 9, 0),
    (rotation, 90, 9, 4),
    (rounds, 500, 0.1),
    (visitors, 300, 0.3),
    (schools, 18, 100, 0.002),
    (batches, 12, 1),
    (batches, 40, 5),
    (ramp, 1000, 0),
    (segments, 300, 0),
]
FAULTY = [
    (units, 6, 20, 0.3),
    (units, 20, 10, 0.1),
    (units, 20, 10, 0.3),
    (pairs, 10, 0.8),
    (pairs, 40, 0.6),
    (rotation, 270, 9, 0, 90),
    (visitors, 300, 0.3, 100),
    (visitors, 300, 0.1, 100),
    (visitors, 40, 0.3, 40),
    (ramp, 1000, 0.5),
    (segments, 300, 0.7),
]


def stopped_by(frame, keys):
    try:
        return next(iter(withholds(frame, **keys)), None)
    except InputError:
        return "refused"


if __name__ == "__main__":
    runs = int(sys.argv[1]) if len(sys.argv) > 1 else 400
    for state, tables in (("clean", CLEAN), ("faulty", FAULTY)):
        for make, *settings in tables:
            rng = np.random.default_rng(7)
            stops = Counter(filter(None, (stopped_by(*make(rng, *settings)) for _ in range(runs))))
            print(state, make.__name__, *settings, f"{stops.total() / runs:.1%}", dict(stops), flush=True)
