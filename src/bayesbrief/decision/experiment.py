"""The outcomes of one experiment, decided together, arm by arm."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import prod
from typing import Self

from bayesbrief.config.analysis import Analysis, Role
from bayesbrief.decision.action import Bearing, rule_on_arm
from bayesbrief.decision.analysis import bearing, forecast_for, judges_of, risk_of
from bayesbrief.decision.comparisons import judge_contrast
from bayesbrief.decision.featured import rank_of_arm
from bayesbrief.decision.judge import Judge
from bayesbrief.decision.stakes import cannot_be_told_from
from bayesbrief.results.analysis import Results
from bayesbrief.results.comparison import AnyComparison, Decision, Risk
from bayesbrief.results.experiment import Arm, Bears, Row
from bayesbrief.results.fit import FitRecord
from bayesbrief.results.verdict import Action

BEARS: dict[Action | None, Bears] = {"fix_data": "blocks", "trade_off": "harms", "keep": "harms", "wait": "holds_up"}


@dataclass(frozen=True)
class Analysed:
    fit: FitRecord
    analysis: Analysis
    results: Results


@dataclass(frozen=True)
class Member:
    name: str
    role: Role | None
    analysed: Analysed | None
    """None if its analysis failed."""


@dataclass(frozen=True)
class DecidedArms:
    arms: list[Arm]
    lead: int
    tied_with: list[str]


@dataclass(frozen=True)
class _Seen:
    """One outcome's comparison of one arm with the baseline."""

    analysed: Analysed
    index: int
    judge: Judge
    comparison: AnyComparison

    @classmethod
    def of(cls, analysed: Analysed, index: int, among: int) -> Self:
        judge = judges_of(analysed.fit, analysed.analysis, analysed.results.alarms, among)[index]
        return cls(analysed, index, judge, judge_contrast(analysed.fit.contrasts[index], judge, analysed.analysis))


def decide_arms(members: Sequence[Member]) -> DecidedArms:
    (position,) = (index for index, member in enumerate(members) if member.role == "primary")
    primary = members[position].analysed
    if not primary or not primary.results.comparisons:
        return DecidedArms([_without_primary(members, position)], 0, [])
    arms = [_arm(members, position, own) for own in primary.results.comparisons]

    def rank(index: int) -> tuple[tuple[int, float], bool]:
        action, estimate = arms[index].action, arms[index].rows[position].estimate or 0
        by_action = rank_of_arm(action, primary.analysis.good_side * estimate) if action else (0, 0)
        return by_action, index != primary.results.featured

    lead = min(range(len(arms)), key=rank)
    adoptable = [index for index, arm in enumerate(arms) if arm.action == "adopt"]
    return DecidedArms(arms, lead, cannot_be_told_from(primary.fit, lead, adoptable))


def _arm(members: Sequence[Member], position: int, own: AnyComparison) -> Arm:
    """`own` is the primary outcome's comparison, which names the arm."""
    seen = [_seen(member, members, own if own.action else None, own.group) for member in members]
    primary = seen[position]
    assert primary
    has_plan = bool(primary.analysed.analysis.allocation)
    bearings = [_bearing(member, each, has_plan) for member, each in zip(members, seen, strict=True)]
    action, because = rule_on_arm(bearings) if own.action else (None, [])
    rows = [
        _row(member, each, bearings[index], BEARS.get(action) if index in because else None)
        for index, (member, each) in enumerate(zip(members, seen, strict=True))
    ]
    risk = _risk(primary, bearings) if action == "wait" else None
    return Arm(group=own.group, baseline=own.baseline, action=action, rows=rows, risk=risk)


def _without_primary(members: Sequence[Member], position: int) -> Arm:
    """It has no arms to name: it failed, or it only chooses between models."""
    has_failed = members[position].analysed is None
    rows = [
        _row(member, _seen(member, members), None, "blocks" if has_failed and index == position else None)
        for index, member in enumerate(members)
    ]
    return Arm(group=None, baseline=None, action="fix_data" if has_failed else None, rows=rows)


def _seen(
    member: Member, members: Sequence[Member], like: AnyComparison | None = None, group: str | None = None
) -> _Seen | None:
    """A decision takes the same two sides in every outcome. Without one, any comparison is worth showing."""
    if not member.analysed or not (comparisons := member.analysed.results.comparisons):
        return None
    if like:
        index = next((index for index, each in enumerate(comparisons) if _sides(each) == _sides(like)), None)
    else:
        groups = [each.group for each in comparisons]
        index = groups.index(group) if group in groups else member.analysed.results.featured
    among = sum(each.role == "secondary" for each in members) if member.role == "secondary" else 1
    return None if index is None else _Seen.of(member.analysed, index, among)


def _sides(comparison: AnyComparison) -> list[str]:
    return [(label or "").casefold() for label in (comparison.group, comparison.baseline)]


def _bearing(member: Member, seen: _Seen | None, primary_has_plan: bool) -> Bearing:
    if not seen:
        return Bearing(member.role, None)
    found = bearing(member.role, seen.comparison, seen.judge, seen.analysed.fit, seen.analysed.results.alarms)
    # The primary outcome vouches for the split. Another can be off plan by being blank, as an order's value is.
    return replace(found, is_off_plan=False) if primary_has_plan and member.role != "primary" else found


def _row(member: Member, seen: _Seen | None, found: Bearing | None, bears: Bears | None) -> Row:
    if not seen:
        results = member.analysed.results if member.analysed else None
        return Row(
            outcome=member.name, verdict=results.verdict if results and results.choice else "withheld", bears=bears
        )
    each, analysed = seen.comparison, seen.analysed
    decision = {key: getattr(each, key) for key in Decision.model_fields}
    row = Row(outcome=member.name, comparison=seen.index, bears=bears, **decision | {"withheld_for": []})
    if each.verdict == "withheld":  # people act on numbers
        return row
    needs_more = found and bears == "holds_up" and not (found.turns_on_horizon or analysed.analysis.finished)
    return row.changed(
        estimate=each.estimate,
        hdi=each.hdi,
        rope=None if each.rope_is_conventional else each.rope,
        lift=each.lift,
        log_bf10=each.log_bf10,
        rules_out_harm=each.rules_out_harm,
        succeeds=found is not None and found.succeeds,
        forecast=forecast_for(analysed.fit, seen.index, each, seen.judge) if needs_more else None,
    )


def _risk(primary: _Seen, bearings: Sequence[Bearing]) -> Risk | None:
    """The arm is the better bet if the primary outcome leans its way, and the guardrails probably all hold."""
    if not (risk := risk_of(primary.analysed.fit.contrasts[primary.index], primary.judge)):
        return None
    guardrails = [each.comparison for each in bearings if each.role == "guardrail" and each.comparison]
    p_all_hold = prod(1 - (each.p_harm or 0) for each in guardrails)
    has_gain = risk.favours_group and primary.comparison.verdict != "negligible"
    return risk.changed(favours_group=has_gain and p_all_hold > 0.5)
