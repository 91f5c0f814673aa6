"""The answer in a few words, above the headline and in the index."""

from bayesbrief.report.sentences.catalogue import Slot

WITHHELD = "No answer yet: the analyst must look into a problem"
# By what follows, where that is a choice.
CHOICES = {
    "choose": "Choose {group}: it is better than {baseline}",
    "choose_if_worth_it": "Choose {group}: it is better than {baseline}",
    "safe_to_choose": "Safe to choose: {group} is no worse than {baseline}",
    "choose_on_cost": "Either will do: no difference that matters",
    "keep_baseline": "Keep {baseline}: {group} is worse",
    "keep_baseline_for_now": "Keep {baseline} for now: {group} is worse",
    "keep_for_tail": "Keep {baseline}: {group} is worse in the worst cases",
    "weigh_tail": "A trade-off: {group} is worse in the worst cases",
}
HARMED_SEGMENT = "{group} does well overall, but does harm where {column} is {segments}"
# Otherwise by verdict. {finding} and {hint} say which way it points.
ANSWERS: Slot = {
    "withheld": WITHHELD,
    "mixed": "It depends: typically {way}, but {opposite} on average",
    "no_worse": {"slope": "No link that does harm", "": "No worse than {baseline}"},
    "negligible": "No {difference} that matters",
    "leaning": {"finished": "Too close to call: {hint}", "": "Too early to call: {hint}"},
    "unsettled": {
        "only_on_average": "It depends: {average_way} on average, but not clearly in the typical case",
        "may_harm": "Not settled: harm is not ruled out",
        "among_groups": "Not settled: no group clearly differs from {baseline}",
        "several": "Not settled: {group} is not clearly different from {baseline}",
        "": "Not settled: no clear {difference}",
    },
    "": {"good": "Good news: {finding}", "bad": "Bad news: {finding}", "": "{finding}"},
}
FINDING: Slot = {
    "slope": "{measure} {moves} as {predictor} rises",
    "slopes": "{measure} {pace} for {group}",
    "target": "{measure} is {side} the target",
    "": "{measure} is {way} for {group}",
}
HINT: Slot = {
    "slope": "{measure} may {move} as {predictor} rises",
    "slopes": "the trend may differ for {group}",
    "target": "{measure} may be {side} the target",
    "good": "{group} may be better",
    "bad": "{group} may be worse",
    "": "{measure} may be {way} for {group}",
}
# By the way that both trends run, then by the way that the group's differs.
PACE: Slot = {
    "both_rise": {"higher": "rises faster", "lower": "rises more slowly"},
    "both_fall": {"higher": "falls more slowly", "lower": "falls faster"},
    "": {"higher": "rises, rather than falls,", "lower": "falls, rather than rises,"},
}
