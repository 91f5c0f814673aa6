"""What to do about one arm, given its outcomes. A single analysis is one primary outcome."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bayesbrief.config.analysis import Role
from bayesbrief.results.comparison import Compared, Decision
from bayesbrief.results.verdict import CLAIMS, OPEN, Action, Follows


@dataclass(frozen=True)
class Bearing:
    """How one outcome bears on one arm."""

    role: Role | None
    comparison: Compared | None
    """None if its analysis failed, or does not make this comparison."""
    good_side: int = 0
    is_off_plan: bool = False
    turns_on_horizon: bool = False
    """Each side is ahead for part of the time, which no further data would change."""

    @property
    def blocks(self) -> bool:
        has_no_answer = self.comparison is None or self.comparison.verdict == "withheld"
        return self.is_off_plan or (has_no_answer and self.role in ("primary", "guardrail"))

    @property
    def succeeds(self) -> bool:
        each = self.comparison
        return each is not None and (is_claimed(each, self.good_side) or each.verdict == "no_worse")

    @property
    def harms(self) -> bool:
        each = self.comparison
        if each is None or not self.good_side or self.role == "secondary":
            return False
        is_worse = each.verdict == "mixed" or is_claimed(each, -self.good_side)
        return (is_worse and not each.rules_out_harm) or harms_tail(each, self.good_side)

    @property
    def may_hide_harm(self) -> bool:
        return self.role == "guardrail" and not (self.comparison and self.comparison.rules_out_harm)


class Ruling(NamedTuple):
    action: Action
    because: list[int]
    """The positions of the outcomes that block, harm or hold it up."""


def rule_on_arm(outcomes: Sequence[Bearing]) -> Ruling:
    """The first row that fits."""
    (position,) = (index for index, each in enumerate(outcomes) if each.role == "primary")
    primary = outcomes[position]
    if blocking := [index for index, each in enumerate(outcomes) if each.blocks]:
        return Ruling("fix_data", blocking)
    assert primary.comparison
    verdict = primary.comparison.verdict
    harming = [index for index, each in enumerate(outcomes) if each.harms]
    if verdict == "mixed" or (primary.succeeds and harming):
        return Ruling("trade_off", harming)
    if harming:
        return Ruling("keep", harming)
    holding = [index for index, each in enumerate(outcomes) if each.may_hide_harm]
    if not (primary.succeeds or verdict == "negligible"):
        return Ruling("wait", [position, *holding])
    if holding:
        return Ruling("wait", holding)
    return Ruling("adopt" if primary.succeeds else "either", [])


def what_follows(outcome: Bearing, is_choice: bool, any_is_open: bool, is_finished: bool) -> Follows | None:
    """The advice on page one. Without `better` there is no recommendation, though there may be a next step."""
    decision, good_side = outcome.comparison, outcome.good_side
    assert decision
    if decision.verdict == "withheld":
        return "do_not_act"
    if decision.verdict == "mixed" or decision.nuance == "only_on_average":
        return "choose_measure"
    if good_side and is_choice and harms_tail(decision, good_side) and decision.tail_differs:
        return "weigh_tail" if outcome.succeeds else "keep_for_tail"
    if decision.verdict in OPEN or decision.action == "wait":
        if outcome.turns_on_horizon:
            return "choose_horizon"
        return "stays_open" if is_finished else "collect_more"
    if not good_side:
        return None
    if decision.verdict == "no_worse":
        return "safe_to_choose" if is_choice else "is_no_worse"
    if decision.verdict == "negligible":
        return "choose_on_cost" if is_choice else "no_action"
    if not is_choice:
        return "is_better" if outcome.succeeds else "is_worse"
    if outcome.succeeds:
        return "choose" if decision.verdict == "matters" else "choose_if_worth_it"
    return "keep_baseline_for_now" if any_is_open and not is_finished else "keep_baseline"


def is_claimed(decision: Decision, side: int | None) -> bool:
    return decision.verdict in CLAIMS and decision.side == side


def harms_tail(decision: Compared, good_side: int) -> bool:
    return decision.tail is not None and is_claimed(decision.tail, -good_side)
