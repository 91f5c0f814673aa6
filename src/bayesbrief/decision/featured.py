"""Which of several comparisons page one leads with, and which group is ahead."""

from collections.abc import Sequence

from bayesbrief.config.analysis import Analysis
from bayesbrief.decision.action import Bearing, rule_on_arm
from bayesbrief.decision.comparisons import judge_contrast
from bayesbrief.decision.judge import Judge
from bayesbrief.results.analysis import FrontRunner
from bayesbrief.results.comparison import AnyComparison
from bayesbrief.results.fit import Contrast, FitRecord, Scale
from bayesbrief.results.verdict import CLAIMS, Action

LEADING_ACTIONS = ("adopt", "trade_off", "wait", "either", "keep", "fix_data")
BY_NEED_OF_ATTENTION = ("withheld", "mixed", "matters", "different", "no_worse", "leaning", "unsettled", "negligible")


def featured(contrasts: Sequence[Contrast], scale: Scale, analysis: Analysis) -> int:
    """The arm whose action leads; without `better`, the most telling.

    A problem with the data withholds every verdict alike, so it has no say. The fit can therefore ask which
    contrast to test before such problems are all known.
    """
    if len(contrasts) == 1:
        return 0
    judges = [Judge.of(each, len(contrasts), scale, analysis) for each in contrasts]
    comparisons = [judge_contrast(each, judge, analysis) for each, judge in zip(contrasts, judges, strict=True)]

    def rank(index: int) -> tuple[tuple[int, float], int, float]:
        each, judge = comparisons[index], judges[index]
        by_action = (0, 0.0)
        if judge.good_side:
            action = rule_on_arm([Bearing("primary", each, judge.good_side)]).action
            by_action = rank_of_arm(action, judge.good_side * (each.estimate or 0))
        return by_action, BY_NEED_OF_ATTENTION.index(each.verdict), -(each.log_bf10 or 0)

    return min(range(len(comparisons)), key=rank)


def rank_of_arm(action: Action, gain: float) -> tuple[int, float]:
    """The lowest leads. Among arms that are still in the running, that is the one with the best estimate."""
    return LEADING_ACTIONS.index(action), -gain if action in ("adopt", "trade_off", "wait") else 0


def front_runner(fit: FitRecord, comparisons: Sequence[AnyComparison], analysis: Analysis) -> FrontRunner | None:
    if len(comparisons) == 1 or not fit.levels:
        return None
    chances = [level.p_lowest if analysis.better == "lower" else level.p_highest for level in fit.levels]
    group = fit.groups[chances.index(max(chances))].label
    clear = [each.group for each in comparisons if each.verdict in CLAIMS]
    is_unproven = bool(clear) and group not in (*clear, comparisons[0].baseline)
    return FrontRunner(group=group, probability=max(chances), is_unproven=is_unproven)
