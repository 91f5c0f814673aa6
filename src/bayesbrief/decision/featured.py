"""Which of several comparisons page one leads with, and which group is ahead."""

from collections.abc import Sequence

from bayesbrief.config.analysis import SIDES, Analysis
from bayesbrief.decision.action import is_claimed
from bayesbrief.decision.comparisons import judge_contrast
from bayesbrief.decision.judge import Judge
from bayesbrief.results.analysis import FrontRunner
from bayesbrief.results.comparison import AnyComparison
from bayesbrief.results.fit import Contrast, FitRecord, Scale
from bayesbrief.results.verdict import CLAIMS, Verdict

# After those that are withheld or mixed, a clear gain leads whatever its verdict.
BY_NEED_OF_ATTENTION = ("withheld", "mixed", "gain", "matters", "different", "leaning", "unsettled", "negligible")


def good_side(analysis: Analysis) -> int | None:
    return SIDES[analysis.better] if analysis.better else None


def featured(contrasts: Sequence[Contrast], scale: Scale, analysis: Analysis) -> int:
    """A clear gain if there is one, else the most telling.

    A problem with the data withholds every verdict alike, so it has no say. The fit can therefore ask which
    contrast to test before such problems are all known.
    """
    if len(contrasts) == 1:
        return 0
    comparisons = [
        judge_contrast(each, Judge.of(each, len(contrasts), scale, analysis), analysis) for each in contrasts
    ]

    def rank(index: int) -> tuple[int, int, float]:
        each = comparisons[index]
        need = _need(each.verdict)
        if is_claimed(each, good_side(analysis)):
            return BY_NEED_OF_ATTENTION.index("gain"), need, -abs(each.estimate or 0)
        return need, need, -(each.log_bf10 or 0)

    return min(range(len(comparisons)), key=rank)


def front_runner(fit: FitRecord, comparisons: Sequence[AnyComparison], analysis: Analysis) -> FrontRunner | None:
    if len(comparisons) == 1 or not fit.levels:
        return None
    chances = [level.p_lowest if analysis.better == "lower" else level.p_highest for level in fit.levels]
    group = fit.groups[chances.index(max(chances))].label
    clear = [each.group for each in comparisons if each.verdict in CLAIMS]
    is_unproven = bool(clear) and group not in (*clear, comparisons[0].baseline)
    return FrontRunner(group=group, probability=max(chances), is_unproven=is_unproven)


def _need(verdict: Verdict) -> int:
    return BY_NEED_OF_ATTENTION.index(verdict)
