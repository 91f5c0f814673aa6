"""The smallest study that gives a good chance of a verdict, for each effect that might be true."""

from dataclasses import dataclass
from functools import cached_property
from math import ceil, floor, log10

import numpy as np

from bayesbrief.config.analysis import Analysis
from bayesbrief.decision.foresight import WANTED_CHANCE
from bayesbrief.decision.judge import Judge
from bayesbrief.errors import InputError
from bayesbrief.planning.basis import Basis
from bayesbrief.results.study_size import Need, SizePlan, Supposition
from bayesbrief.results.verdict import Verdict

FEWEST_PER_ARM, MOST_ROWS = 4, 1e12
PRECISION, CLEARLY_MORE = 1.002, 1.03
DIGITS = 3
CURVE_POINTS, CURVE_REACH = 41, 2


@dataclass(frozen=True)
class Planner:
    basis: Basis
    analysis: Analysis
    shares: tuple[float, ...]  # of the rows, for each arm, the baseline first
    per_day: float | None = None

    @cached_property
    def judge(self) -> Judge:
        return Judge.at(self.basis.baseline or 0.0, max(len(self.shares) - 1, 1), self.basis.scale, self.analysis)

    def chances(self, effect: float, rows: float) -> dict[Verdict, float]:
        """Of each settled verdict, for the smallest arm against the baseline."""
        sizes = rows * np.array([self.shares[0], min(self.shares[1:])] if self.basis.has_arms else [np.inf, 1])
        return self.basis.foresee(effect, sizes, self.judge, self.analysis.prior.effect_scale).chances(self.judge)

    def chance(self, effect: float, rows: float) -> float:
        return sum(self.chances(effect, rows).values())

    def plan(self, stated_effect: float | None, pilot_size: int | None = None) -> SizePlan:
        effects = self._usual_effects()
        if stated_effect is not None:
            if not self.basis.allows(stated_effect):
                raise InputError("`--effect` would take the outcome beyond what it can be. Give a smaller one.")
            effects["stated"] = stated_effect
        needs = [self._need(supposition, effect) for supposition, effect in effects.items()]
        firsts = [need for need in needs if need.supposition in ("none", "rope")] or needs
        leading = needs.index(max(firsts, key=lambda need: need.rows or np.inf))
        largest = needs[leading].rows or max(need.rows or 0 for need in needs)
        sizes = np.linspace(self._fewest_rows, CURVE_REACH * largest, CURVE_POINTS).tolist() if largest else []
        return SizePlan(
            needs=[need.changed(curve=[self.chance(need.effect, rows) for rows in sizes]) for need in needs],
            leading=leading,
            sizes=sizes,
            chance=WANTED_CHANCE,
            scale=self.basis.scale,
            baseline=self.basis.baseline,
            rope=self.judge.rope,
            shares=list(self.shares),
            average_ratio=self.basis.average_ratio,
            per_day=self.per_day,
            pilot_size=pilot_size,
            has_clusters=bool(self.analysis.cluster),
            noun=self.analysis.rows_are or ("subjects" if self.analysis.subject else "rows"),
            unit=self.analysis.unit,
            odds_needed=self.analysis.odds_needed,
        )

    def _usual_effects(self) -> dict[Supposition, float]:
        """Towards the better side, if there is one and it has room; otherwise the side that takes more rows."""
        if not (rope := self.judge.rope):
            return {}
        ends = [end for end in reversed(rope) if end and self.basis.allows(end)]
        if not ends:
            raise InputError("`rope` reaches beyond what the outcome can be, so no effect could matter. Narrow it.")
        ends = [end for end in ends if end * self.judge.good_side > 0] or ends
        sizes = [self._need("rope", end).rows or np.inf for end in ends]
        edge = ends[-1] if sizes[-1] > CLEARLY_MORE * sizes[0] else ends[0]
        effects: dict[Supposition, float] = {"none": 0.0, "rope": edge, "twice_rope": 2 * edge}
        return {supposition: effect for supposition, effect in effects.items() if self.basis.allows(effect)}

    @property
    def _fewest_rows(self) -> float:
        return FEWEST_PER_ARM / min(self.shares)

    def _need(self, supposition: Supposition, effect: float) -> Need:
        too_few, enough = self._fewest_rows, MOST_ROWS
        if self.chance(effect, enough) < WANTED_CHANCE:
            return Need(supposition=supposition, effect=effect)
        if self.chance(effect, too_few) >= WANTED_CHANCE:
            enough = too_few
        while enough > PRECISION * too_few:
            middle = np.sqrt(too_few * enough)
            too_few, enough = (too_few, middle) if self.chance(effect, middle) >= WANTED_CHANCE else (middle, enough)
        arms = len(self.shares)
        per_arm = _rounded_up(enough / arms) if arms > 1 and len(set(self.shares)) == 1 else None
        rows = per_arm * arms if per_arm else _rounded_up(enough)
        chances = self.chances(effect, rows)
        return Need(
            supposition=supposition,
            effect=effect,
            rows=rows,
            per_arm=per_arm,
            days=ceil(rows / self.per_day) if self.per_day else None,
            verdict=max(chances, key=chances.__getitem__),
        )


def _rounded_up(size: float) -> int:
    step = 10 ** max(floor(log10(size)) + 1 - DIGITS, 0)
    return step * ceil(size / step - 1e-9)
