"""What a difference comes to, what waiting would bring, and what choosing now would risk."""

from bayesbrief.report.sentences.catalogue import Slot

LIFT: Slot = {
    "one_way": {
        "open": "In relative terms, {subject} is about {lift} {way} (if real, likely {near} to {far}).",
        "": "In relative terms, {subject} is about {lift} {way} (likely range: {near} to {far}).",
    },
    "either_way": "In relative terms, {subject} is up to {high} higher, or up to {low} lower.",
}
LIFT_OF: Slot = {"after_other_gap": "the typical case", "": "that"}
IMPACT: Slot = {
    "one_way": {
        "claimed": "{scaled}, {subject} comes to a {way} of about {amount} (likely range: {near} to {far}).",
        "": "{scaled}, {subject} would come to a {way} of about {amount} (likely range: {near} to {far}).",
    },
    "either_way": "{scaled}, {subject} could be anything from a fall of {low} to a rise of {high}.",
}
SCALED: Slot = {"of_average": "Scaled up from the average", "": "Scaled up"}
IMPACT_OF: Slot = {"slope": "each step", "": "the {difference}"}

# {more} is "570 more plants" or "12 more days at the rate so far (570 more plants)".
FORECAST: Slot = {
    "enough": "About {more} would probably settle it.",
    "not_enough": "Even {more} might not settle it; deciding that only a larger size matters would settle it sooner.",
}
IN_CLUSTERS = "{count} more {clusters} like these"
NO_TOTAL = "No total is given, since it depends on which {cluster} counts for most."
IN_DAYS = "{days} at the rate so far ({records})"
FAR_OFF = "That is over {times} times the data so far, so wait only if much is at stake."
SMALL_GROUP = "Fewer may do if they go to the smaller group."

# {loss} is the expected loss, given that the choice is wrong.
RISK = "Should {bet} prove the wrong choice, it would cost about {loss}."
BET: Slot = {
    "harmless": "If you must choose now, {group} probably does no harm, but {baseline} is the safe choice.",
    "finished": "{bet} is the better bet{why}.",
    "baseline": "Keep {baseline} meanwhile: it is the better bet{why}.",
    "": "If you must choose now, {bet} is the better bet{why}.",
}
TOSS_UP = "Neither is a better bet than the other, so a choice now can rest on cost or convenience."
WHY: Slot = {
    "harmless": ", since it probably does no harm",
    "harmful": ", since {group} probably does harm",
    "likelier": ", since it is more likely to be ahead than behind",
    "": "",
}
NO_UNIT = "{gap} in {outcome}"
RISK_OF_HARM = "The chance that {group} is worse by more than {margin} is {chance}."
CANNOT_BE_TOLD_APART = "{others} would do too, and cannot be told apart from {group}."
