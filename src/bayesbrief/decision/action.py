"""What follows from a verdict, for a single outcome. `good_side` is 1 or -1, or None without `better`."""

from bayesbrief.results.comparison import Compared, Decision
from bayesbrief.results.verdict import CLAIMS, OPEN, Action, Follows


def action(
    decision: Compared, good_side: int | None, is_choice: bool, is_off_plan: bool, is_harm_ruled_out: bool
) -> Action | None:
    """The first row that fits. Only options have an action; slopes, targets and visits do not."""
    if not good_side or not is_choice:
        return None
    if decision.verdict == "withheld" or is_off_plan:
        return "fix_data"
    harms_tail = _harms_tail(decision, good_side)
    if decision.verdict == "mixed" or (is_claimed(decision, good_side) and harms_tail):
        return "trade_off"
    if harms_tail or (is_claimed(decision, -good_side) and not is_harm_ruled_out):
        return "keep"
    if is_claimed(decision, good_side):
        return "adopt"
    return "either" if decision.verdict == "negligible" else "wait"


def what_follows(decision: Compared, good_side: int | None, is_choice: bool, any_is_open: bool) -> Follows | None:
    """The advice on page one. Without `better` there is no recommendation, though there may be a next step."""
    if decision.verdict == "withheld":
        return "do_not_act"
    if decision.verdict == "mixed" or decision.nuance == "only_on_average":
        return "choose_measure"
    if good_side and is_choice and _harms_tail(decision, good_side):
        return "weigh_tail" if is_claimed(decision, good_side) else "keep_for_tail"
    if decision.verdict in OPEN:
        return "collect_more"
    if not good_side:
        return None
    if decision.verdict == "negligible":
        return "choose_on_cost" if is_choice else "no_action"
    is_gain = is_claimed(decision, good_side)
    if not is_choice:
        return "is_better" if is_gain else "is_worse"
    if is_gain:
        return "choose" if decision.verdict == "matters" else "choose_if_worth_it"
    return "keep_baseline_for_now" if any_is_open else "keep_baseline"


def is_claimed(decision: Decision, side: int | None) -> bool:
    return decision.verdict in CLAIMS and decision.side == side


def _harms_tail(decision: Compared, good_side: int) -> bool:
    return decision.tail is not None and decision.tail_differs and is_claimed(decision.tail, -good_side)
