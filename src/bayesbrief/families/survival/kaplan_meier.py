"""The share still without the event, from censored times (Kaplan and Meier 1958)."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from bayesbrief.data.observations import Observations
from bayesbrief.data.tally import Tally
from bayesbrief.designs.once import once_per_sample

SEEN = "seen"  # the role that is 1 where a time ends with the event, and 0 where it is censored


@dataclass(frozen=True)
class KaplanMeier:
    """A subject who is censored at the time of an event was at risk of it."""

    subjects: Tally
    events: Tally

    @classmethod
    def of(cls, sample: Observations, rows: np.ndarray) -> Self:
        with_event = rows & (sample.response[SEEN] == 1)
        subjects, events = (_tally(sample.y[each], sample.weight[each]) for each in (rows, with_event))
        return cls(subjects, events)

    def at_risk(self, times: np.ndarray | float) -> np.ndarray:
        return self._remaining[np.searchsorted(self.subjects.values, times)]

    def last_time_with(self, at_risk: float) -> float:
        return float(self.subjects.values[np.count_nonzero(self._remaining >= at_risk) - 1])

    def events_before(self, time: float) -> float:
        return float(self.events.counts[self.events.values < time].sum())

    @cached_property
    def hazards(self) -> np.ndarray:
        """At each time of an event, the share of those at risk who had it."""
        return self.events.counts / self.at_risk(self.events.values)

    def survival(self, times: np.ndarray | float) -> np.ndarray:
        return self._steps[np.searchsorted(self.events.values, times, side="right")]

    def quantile(self, probability: np.ndarray | float) -> np.ndarray:
        """NaN where the curve does not fall so far."""
        reached = np.searchsorted(1 - self._steps[1:], np.asarray(probability) - 1e-9)
        return np.append(self.events.values, np.nan)[reached]

    @property
    def known_until(self) -> float:
        return float(self.subjects.values[-1]) if self._steps[-1] > 0 else np.inf

    def restricted_mean(self, horizon: float) -> tuple[float, float]:
        """The area under the curve up to the horizon, and its standard error by Greenwood's formula."""
        count = np.searchsorted(self.events.values, horizon)
        areas = self._steps[: count + 1] * np.diff(self.events.values[:count], prepend=0, append=horizon)
        still_to_come, hazards = np.cumsum(areas[::-1])[::-1], self.hazards[:count]
        variances = hazards**2 / self.events.counts[:count] / (1 - hazards).clip(1e-12)
        return float(still_to_come[0]), float(np.sqrt(still_to_come[1:] ** 2 @ variances))

    @cached_property
    def _remaining(self) -> np.ndarray:
        return np.append(np.cumsum(self.subjects.counts[::-1])[::-1], 0)

    @cached_property
    def _steps(self) -> np.ndarray:
        return np.append(1, np.cumprod(1 - self.hazards))


@once_per_sample
def group_curves(sample: Observations) -> list[KaplanMeier]:
    return [KaplanMeier.of(sample, sample.group == index) for index in range(sample.group_count)]


@once_per_sample
def pooled_curve(sample: Observations) -> KaplanMeier:
    return KaplanMeier.of(sample, np.ones(len(sample.y), dtype=bool))


@once_per_sample
def restricted_means(sample: Observations, horizon: float) -> list[tuple[float, float]]:
    return [curve.restricted_mean(horizon) for curve in group_curves(sample)]


def last_shared_time(sample: Observations) -> float:
    """The last at which every group has somebody at risk."""
    return min(float(curve.subjects.values[-1]) for curve in group_curves(sample))


def _tally(times: np.ndarray, weights: np.ndarray) -> Tally:
    return Tally.of(times, weights if len(times) else None)
