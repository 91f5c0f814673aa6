"""Time measured by the pooled cumulative hazard, and cut into pieces with equally many events.

On this clock the hazard of all subjects together is 1, whatever its shape in real time. So a few constant pieces
fit any shape, and, as in Cox's model, only the order of the times bears on the hazard ratio.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from bayesbrief.data.observations import Observations
from bayesbrief.designs.compression import merge_cells, number_cells
from bayesbrief.families.survival.kaplan_meier import last_shared_time, pooled_curve

PIECES_FROM_EVENTS = {0: 3, 40: 5, 2000: 10}  # few choices, since each has graphs of its own to build
MOST_HAZARDS = 30  # groups x pieces; the fast engine needs few parameters
CERTAIN = 1000.0  # the step in which everybody who is left has the event
NODE_SPACING = 0.5


@dataclass(frozen=True)
class Clock:
    """It moves in steps, one at each time of an event before `end`."""

    end: float
    times: np.ndarray
    steps: np.ndarray
    piece: np.ndarray  # of each step

    @classmethod
    def of(cls, sample: Observations, end: float) -> Self:
        pooled = pooled_curve(sample)
        count = np.searchsorted(pooled.events.values, end)
        events = pooled.events.counts[:count]
        with np.errstate(divide="ignore"):
            steps = np.minimum(-np.log1p(-pooled.hazards[:count]), CERTAIN)
        pieces = max(pieces for fewest, pieces in PIECES_FROM_EVENTS.items() if events.sum() >= fewest)
        pieces = min(pieces, max(2, MOST_HAZARDS // sample.group_count))
        times, share_before = pooled.events.values[:count], (np.cumsum(events) - events / 2) / events.sum()
        # The pooled hazard changes its meaning when a group runs out, so a new piece starts there.
        return cls(end, times, steps, number_cells(np.floor(pieces * share_before), times > last_shared_time(sample)))

    @cached_property
    def readings(self) -> np.ndarray:
        """After no step, one step, and so on."""
        return np.append(0, np.cumsum(self.steps))

    @cached_property
    def widths(self) -> np.ndarray:
        return np.bincount(self.piece, self.steps)

    def exposure(self, readings: np.ndarray) -> np.ndarray:
        """Readings x pieces: how much of each piece has passed."""
        return (readings[:, None] - (np.cumsum(self.widths) - self.widths)).clip(0, self.widths)

    def time_at(self, readings: np.ndarray) -> np.ndarray:
        return np.append(self.times, self.end)[np.searchsorted(self.readings[1:], readings)]

    @cached_property
    def nodes(self) -> tuple[np.ndarray, np.ndarray]:
        """A quadrature rule for the area under a survival curve: exposures (nodes x pieces), and spans of real time."""
        spans = np.diff(self.times, prepend=0, append=self.end)
        readings, piece = self.readings[spans > 0], np.append(0, self.piece)[spans > 0]
        cell = number_cells(piece, np.floor(readings / NODE_SPACING))
        merged, spans = merge_cells(np.column_stack([readings]), spans[spans > 0], cell)
        return self.exposure(merged[:, 0]), spans
