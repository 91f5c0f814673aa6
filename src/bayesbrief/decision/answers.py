"""Page one's three short answers: is there a difference, does it matter, and how sure are we?"""

from collections.abc import Sequence
from math import log

from bayesbrief.decision.judge import Judge
from bayesbrief.decision.table import side_of
from bayesbrief.results.comparison import AnyComparison, Comparison
from bayesbrief.results.verdict import CLAIMS, LOG_STRONG, OPEN, Certainty, Existence, ShortAnswers, Size

LOG_OVERWHELMING = log(100)
SURE_INSIDE_ROPE = 0.9


def short_answers(comparison: AnyComparison, groups_differ: bool, judge: Judge) -> ShortAnswers | None:
    if not isinstance(comparison, Comparison) or comparison.verdict == "withheld":
        return None
    return ShortAnswers(
        existence=_existence(comparison, groups_differ),
        size=_size(comparison, judge),
        certainty=_certainty(comparison, judge),
    )


def differ_as_a_whole(comparisons: Sequence[AnyComparison], log_bf_any: float | None, odds_needed: float) -> bool:
    """Whether three or more groups clearly differ, although none does from the baseline."""
    is_strong = (log_bf_any or 0) >= log(odds_needed)
    is_explained = any(each.is_fragile or each.verdict in CLAIMS for each in comparisons)
    return len(comparisons) > 1 and is_strong and not is_explained


def _existence(comparison: Comparison, groups_differ: bool) -> Existence:
    verdict, nuance = comparison.verdict, comparison.nuance
    if verdict in CLAIMS or nuance == "also_better":
        return "yes"
    if verdict == "no_worse":
        return "tiny" if nuance == "real_but_tiny" else "none_that_harms"
    if verdict == "mixed":
        return "both_ways"
    if verdict == "negligible":
        return "tiny" if nuance == "real_but_tiny" else "none_that_matters"
    if verdict in OPEN and groups_differ:
        return "among_groups"
    if verdict == "leaning":
        return "too_early"
    match nuance:
        case "only_on_average" | "perhaps_on_average" | "no_sign":
            return nuance
    return "not_settled"


def _size(comparison: Comparison, judge: Judge) -> Size:
    if comparison.rope_is_conventional:
        return "not_judged"
    if comparison.verdict == "matters":
        return "enough"
    if comparison.verdict == "mixed":
        return "depends"
    if judge.asks_no_worse:
        return "harm_ruled_out" if comparison.rules_out_harm else "harm_possible"
    if comparison.verdict == "negligible":
        return "too_small"
    if comparison.average and comparison.nuance == "only_on_average":
        return "enough_on_average" if side_of(comparison.average.hdi, comparison.rope) else "possibly_on_average"
    if comparison.p_in_rope > judge.hdi_prob:
        return "unless_on_average" if comparison.average else "unless_more_events"
    return "possibly"


def _certainty(comparison: Comparison, judge: Judge) -> Certainty:
    verdict, log_bf10 = comparison.verdict, comparison.log_bf10
    if verdict == "no_worse":
        return "sure_of_no_harm"
    if verdict == "negligible" and comparison.p_in_rope >= SURE_INSIDE_ROPE:
        return "sure_it_is_small"
    if verdict == "negligible" or log_bf10 is None:
        return "fairly_sure_it_is_small"
    if comparison.nuance == "only_on_average":
        return "sure_of_average"
    if verdict == "mixed" and not judge.is_real(comparison):
        return "fairly_sure"
    if verdict in (*CLAIMS, "mixed"):
        if log_bf10 < LOG_STRONG:
            return "fairly_sure"
        return "very_sure" if log_bf10 >= LOG_OVERWHELMING else "sure"
    return "not_sure"
