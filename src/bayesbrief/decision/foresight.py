"""The verdicts that studies not yet run would get. Both the plan and a report's forecast rest on this."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bayesbrief.decision.judge import Judge
from bayesbrief.decision.table import decide
from bayesbrief.results.verdict import SETTLED, Verdict

WANTED_CHANCE = 0.8


@dataclass(frozen=True)
class Foreseen:
    """Equally likely results of a study. Intervals are results x 2, in the units of the ROPE."""

    log_bf10: np.ndarray  # before the discount for the number of comparisons
    hdi: np.ndarray
    size_hdi: np.ndarray  # what is held against the ROPE
    further: np.ndarray | None  # which must lie inside it as well
    against_harm: Sequence[np.ndarray]  # which must all stop short of its harmful end

    def chances(self, judge: Judge) -> dict[Verdict, float]:
        """Of each settled verdict."""
        count = len(self.log_bf10)
        is_harmless = np.zeros(count, dtype=bool)
        if judge.asks_no_worse and (harmless := judge.harmless):
            lows, highs = np.array(self.against_harm).T
            is_harmless = ((harmless[0] <= lows) & (highs <= harmless[1])).all(axis=1)
        results = zip(
            self.hdi.tolist(),
            (self.log_bf10 + judge.log_prior_odds).tolist(),
            self.size_hdi.tolist(),
            [None] * count if self.further is None else self.further.tolist(),
            np.where(is_harmless, judge.good_side, 0).tolist(),
            strict=True,
        )
        verdicts = Counter(
            decide(
                hdi,
                log_bf10,
                judge.rope,
                size_hdi=size_hdi,
                prior_free=further,
                log_odds_needed=judge.log_odds_needed,
                no_worse_side=side,
                harm_is_open=judge.asks_no_worse and not side,
            ).verdict
            for hdi, log_bf10, size_hdi, further, side in results
        )
        return {verdict: times / count for verdict, times in verdicts.items() if verdict in SETTLED}


def around(centres: np.ndarray, reach: float | np.ndarray) -> np.ndarray:
    return np.column_stack([centres - reach, centres + reach])
