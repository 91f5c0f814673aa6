"""What to do. Every answer has a next step."""

from bayesbrief.report.sentences.catalogue import Slot

DO_NOT_ACT = "Do not act on these data until the analyst has dealt with the problem above."
COLLECT_MORE = "Collect more before deciding."
_NOT_A_CAUSE = (
    "Use {predictor} to predict the result. Before you count on changing it, run a test: a link alone does not show "
    "a cause."
)
_OF_TRENDS = "Do not assume one trend for both groups. Which is ahead may depend on {predictor}, so check the plot."
_OF_A_GAP = "Treat the gap as real. Unless this was a randomised test, look into what else could explain it."
_OF_A_CHANGE = "Treat the change as real, but check whether anything else could have caused it."

# By what decision/ says follows; where it says nothing, as without `better`, by verdict. Then by relation.
NEXT_STEP: Slot = {
    "do_not_act": DO_NOT_ACT,
    "choose_measure": "Decide which counts. If it is the total, go by the average; if not, by the typical case.",
    "choose_horizon": "Decide whether the short run or the long run counts for more: they point opposite ways, and "
    "more data would not change that.",
    "weigh_tail": "Decide which counts for more: the typical case, where {group} does well, or the worst cases, where "
    "it does badly.",
    "keep_for_tail": "Keep {baseline}: {group} is worse in the worst cases, with no clear gain in the typical one.",
    "collect_more": COLLECT_MORE,
    "stays_open": {
        "has_bet": "No more data will come, so choose on what is known.",
        "": "No more data will come, so treat the question as open: claim neither a {difference} nor the lack of one.",
    },
    "safe_to_choose": "Choose {group} if you prefer it for other reasons, such as cost.",
    "is_no_worse": {
        "slope": "No action is needed: results are no worse at higher values of {predictor}.",
        "target": "No action is needed: the result is no worse than the target.",
        "slopes": "No action is needed: the trend for {group} is no worse than for {baseline}.",
        "": "No action is needed: {group} is no worse than {baseline}.",
    },
    "choose_on_cost": "Choose on cost or convenience: the results are as good as equal.",
    "no_action": "No action is needed: any {difference} is too small to matter.",
    "is_better": {
        "slope": "Results are better at higher values of {predictor}. Test raising it before you rely on that: a link "
        "alone does not show a cause.",
        "target": "Carry on: the result is better than the target.",
        "slopes": "The trend is better for {group}. Before choosing it, check in the plot that it is also ahead at "
        "the values of {predictor} that concern you.",
        "": "Carry on: {group} is better than {baseline}. Check whether anything else could have caused the change.",
    },
    "is_worse": {
        "slope": "Results are worse at higher values of {predictor}. Test lowering it before you rely on that: a link "
        "alone does not show a cause.",
        "target": "Look for the cause: the result is worse than the target.",
        "slopes": "The trend is worse for {group}. Before dropping it, check in the plot that it is also behind at "
        "the values of {predictor} that concern you.",
        "": "Look for the cause: {group} is worse than {baseline}.",
    },
    "choose": "Choose {group} over {baseline}: it is better, by enough to matter.",
    "choose_if_worth_it": {
        "harms_segment": "Choose {group} over {baseline}: it is better overall.",
        "": "Choose {group} over {baseline}: it is better. Hold back only if switching costs more than the gain is "
        "worth.",
    },
    "keep_baseline": "Keep {baseline}, and do not switch to {group}: it is worse.",
    "keep_baseline_for_now": "Keep {baseline} while the other groups are unsettled, and drop {group}: it is worse.",
    "negligible": {
        "slope": "Leave {predictor} out of your plans: any link is too small to matter.",
        "target": "Treat the result as on target.",
        "": "Treat {group} and {baseline} as the same for practical purposes.",
    },
    "": {
        "slope": _NOT_A_CAUSE,
        "slopes": _OF_TRENDS,
        "target": "Plan for a result {side} the target, or look for the cause of the gap.",
        "change": _OF_A_CHANGE,
        "": _OF_A_GAP,
    },
}
HARMED_SEGMENT = "But first look into the harm noted above."
