"""Page one's sentences, by what decision/ decided and then by relation.

{difference} is "difference" or, for a slope, "link". {way} is "higher" or "lower".
"""

from bayesbrief.report.sentences.catalogue import Slot

VERDICT_WORDS = {
    "withheld": "No answer yet",
    "mixed": "Mixed",
    "no_worse": "No worse",
    "negligible": "Too small to matter",
    "matters": "Big enough to matter",
    "different": "Different",
    "leaning": "Too early to call",
    "unsettled": "Not settled",
    "best_model": "One model is best",
    "tied_models": "Models are tied",
}

# Above the headline: by what follows, where that is a choice; else by whether a claim is good news.
LABELS = {
    "choose": "Choose {group}: it is better, by enough to matter",
    "choose_if_worth_it": "{group} is better than {baseline}",
    "safe_to_choose": "{group} is no worse than {baseline}",
    "keep_baseline": "Keep {baseline}: {group} is worse",
    "keep_baseline_for_now": "Keep {baseline} for now: {group} is worse",
    "keep_for_tail": "Keep {baseline}: {group} is worse at the top end",
    "weigh_tail": "A trade-off: {group} is worse at the top end",
}
CLAIM_WORDS: Slot = {
    "matters": {"gain": "Better, by enough to matter", "loss": "Worse, by enough to matter"},
    "different": {"gain": "Better", "loss": "Worse"},
}
TOO_CLOSE = "Too close to call"

WITHHELD = "No answer can be given yet. {because}"
# Which of an estimand's openings the headline starts with.
OPENING_OF = {
    "mixed": "found",
    "matters": "found",
    "different": "found",
    "leaning": "leaning",
    "negligible": "bounds",
    "no_worse": "bounds",
    "unsettled": "bounds",
}
CLOSING: Slot = {
    "negligible": {
        "real_but_tiny": "The {difference} is real but tiny.",
        "": "So there is no {difference} that matters.",
    },
    "unsettled": {
        "no_sign": "There is no sign of a {difference} so far.",
        "": "The data do not settle it.",
    },
    "leaning": {
        "slope": "If real, the change is {likely} between {near} and {far}.",
        "": "If real, the gap is {likely} between {near} and {far}.",
    },
    "": {
        "slope": "The true change is {likely} between {near} and {far}.",
        "": "The true gap is {likely} between {near} and {far}.",
    },
}
# After the levels seen.
EITHER_WAY: Slot = {
    "no_sign": "There is no sign of a difference, though {group} could be {high} higher, or {low} lower.",
    "": "{group} could really be {high} higher, or {low} lower.",
}
HARM: Slot = {
    "no_worse": "So a {harm} of more than {margin} is ruled out.",
    "": "A {harm} of more than {margin} is not ruled out.",
}
AGAINST: Slot = {
    "target": "the target of {level}",
    "adjusted": "{baseline} ({level} after adjusting)",
    "median": "{baseline} (median {level})",
    "": "{baseline} (where it was {level})",
}
LEVELS: Slot = {"adjusted": ", at {own} against {other} after adjusting", "": ", at {own} against {other}"}
EACH_STEP: Slot = {"unit": "each extra {amount} of {name}", "": "each step of {step} in {group}"}
GAP_SEEN: Slot = {
    "median": "The two middle values are {seen} apart; the estimate draws on all the values.",
    "smaller": "The gap seen is {seen}; the estimate is more cautious, since chance inflates gaps in small samples.",
    "": "The gap seen is {seen}; the estimate comes from the models.",
}
AVERAGE: Slot = {
    "one_way": {
        "slope": "Counting {extremes} in full, each step came out about {gap} on average, and totals follow the "
        "average.",
        "": "Counting {extremes} in full, it came out about {gap} on average, and totals follow the average.",
    },
    "either_way": {
        "slope": "Counting {extremes} in full, each step could be anywhere {span} on average, and totals follow the "
        "average.",
        "": "Counting {extremes} in full, it could be anywhere {span} on average, and totals follow the average.",
    },
}

QUESTIONS = ("Is there a {difference}?", "Is it big enough to matter?", "How sure are we?")
NO_ANSWER = "Cannot say"
_FROM_THE_EXTREMES = "The gap comes from the more extreme values, not from the typical case."
# Each is a short answer and its reason.
EXISTENCE: dict[str, tuple[str, Slot]] = {
    "yes": (
        "Yes",
        {
            "target": "Results were {way} than the target, by more than chance explains.",
            "slope": "Results were {way} as {group} rose, by more than chance explains.",
            "slopes": "The trend was {way} for {group}, by more than chance explains.",
            "": "Results were {way} for {group}, by more than chance explains.",
        },
    ),
    "both_ways": (
        "Yes, both ways",
        {
            "target": "Results were {way} than the target in the typical case, and the opposite on average.",
            "slope": "Results were {way} as {group} rose in the typical case, and the opposite on average.",
            "slopes": "The trend was {way} for {group} in the typical case, and the opposite on average.",
            "": "Results were {way} for {group} in the typical case, and the opposite on average.",
        },
    ),
    "among_groups": ("Yes, among the groups", "But no group differs clearly from {baseline}."),
    "too_early": (
        "Too early to call",
        {
            "target": "Results were {way} than the target, but chance could still explain that.",
            "slope": "Results were {way} as {group} rose, but chance could still explain that.",
            "slopes": "The trend was {way} for {group}, but chance could still explain that.",
            "": "Results were {way} for {group}, but chance could still explain that.",
        },
    ),
    "tiny": (
        "Yes, a tiny one",
        {
            "target": "Results were {way} than the target, but barely.",
            "slope": "Results were {way} as {group} rose, but barely.",
            "slopes": "The trend was {way} for {group}, but barely.",
            "": "Results were {way} for {group}, but barely.",
        },
    ),
    "none_that_matters": ("None that matters", "A very small one is still possible."),
    "none_that_harms": ("None that does harm", "A gain, or a slight loss, is still possible."),
    "only_on_average": ("Only on average", _FROM_THE_EXTREMES),
    "perhaps_on_average": ("Perhaps on average", _FROM_THE_EXTREMES),
    "no_sign": ("No sign so far", "That is not proof that there is none."),
    "not_settled": ("Not settled", "The data fit both a {difference} and none."),
}
SIZE: dict[str, tuple[str, Slot]] = {
    "not_judged": ("Not judged", "Nobody has yet said what size would matter."),
    "enough": ("Yes", "To matter, it must reach {bar}, and it does."),
    "too_small": ("No", "To matter, it must reach {bar}, and it does not."),
    "depends": ("It depends", "To matter, it must reach {bar}; the typical case and the average disagree."),
    "enough_on_average": ("On average, yes", "To matter, it must reach {bar}; the average does."),
    "possibly_on_average": ("Possibly", "To matter, it must reach {bar}; the average may."),
    "unless_on_average": (
        "Not known yet",
        "To matter, it must reach {bar}. That looks unlikely, but the average is less certain.",
    ),
    "unless_more_events": (
        "Not known yet",
        "To matter, it must reach {bar}. That looks unlikely, but there are too few events to be sure.",
    ),
    "harm_ruled_out": ("Not as harm", "To do harm, a {harm} must reach {margin}, and it does not."),
    "harm_possible": ("Possibly", "To do harm, a {harm} must reach {margin}. The chance of that is {p_harm}."),
    "possibly": (
        "Possibly",
        "To matter, it must reach {bar}. If there is a {difference}, the chance of that is {beyond}.",
    ),
}
CERTAINTY = {
    "sure_it_is_small": "Sure",
    "fairly_sure_it_is_small": "Fairly sure",
    "sure_of_no_harm": "Sure",
    "sure_of_average": "Sure of the average",
    "very_sure": "Very sure",
    "sure": "Sure",
    "fairly_sure": "Fairly sure",
    "not_sure": "Not sure",
}
CHANCE_IT_IS_SMALL = "The chance that it is too small to matter is {chance}."
CHANCE_OF_HARM = "The chance of harm that matters is {chance}."
FRAGILE = "But one group is too small to show how much it varies."
# By what is weighed, then by the side that is favoured.
WEIGHING: Slot = {
    "average": "On that, the data favour a {difference} over none by {odds}.",
    "one_of_several": {
        "neither": "Allowing for the number of groups, the data favour neither side.",
        "some": "Allowing for the number of groups, the data favour a difference over none by {odds}.",
        "none": "Allowing for the number of groups, the data favour “the same” over “different” by {odds}.",
    },
    "all_groups": {
        "neither": "Across all groups, the data favour neither side.",
        "some": "Across all groups, the data favour a difference over none by {odds}.",
        "none": "Across all groups, the data favour “the same” over “different” by {odds}.",
    },
    "": {
        "neither": "The data favour neither side.",
        "some": "The data favour a {difference} over none by {odds}.",
        "none": {
            "slope": "The data favour “unlinked” over “linked” by {odds}.",
            "": "The data favour “the same” over “different” by {odds}.",
        },
    },
}

FOLLOWS: Slot = {
    "do_not_act": "Do not act on these data until the analyst has dealt with the problem above.",
    "choose_measure": "Decide which counts: the total, which follows the average, or the typical case.",
    "weigh_tail": "{group} passes in the typical case and is worse at the top end. Decide which counts.",
    "keep_for_tail": "{group} is worse at the top end, with no clear gain in the typical case: keep {baseline}.",
    "collect_more": "Collect more before deciding.",
    "stays_open": "No more data will come, so the question stays open.",
    "safe_to_choose": "{group} is no worse than {baseline}: it is safe to choose.",
    "is_no_worse": {
        "slope": "Higher values of {group} went with results that are no worse.",
        "target": "The result is no worse than the target.",
        "slopes": "The trend for {group} is no worse than for {baseline}.",
        "": "{group} is no worse than {baseline}.",
    },
    "choose_on_cost": "Choose on cost or convenience: the results are as good as equal.",
    "no_action": "No action is needed.",
    "is_better": {
        "slope": "Higher values of {group} went with better results. That alone does not show that they cause them.",
        "target": "The result is better than the target.",
        "slopes": "The trend is better for {group} than for {baseline}. That says nothing of their levels.",
        "": "{group} is better than {baseline}.",
    },
    "is_worse": {
        "slope": "Higher values of {group} went with worse results. That alone does not show that they cause them.",
        "target": "The result is worse than the target.",
        "slopes": "The trend is worse for {group} than for {baseline}. That says nothing of their levels.",
        "": "{group} is worse than {baseline}.",
    },
    "choose": "{group} is better: choose it over {baseline}.",
    "choose_if_worth_it": "{group} is better: choose it over {baseline} if the gain is worth the change.",
    "keep_baseline": "{group} is worse: keep {baseline}.",
    "keep_baseline_for_now": "{group} is worse: keep {baseline} while the other groups are unsettled.",
}

RATIO_BAR = "{high}% of the level for {baseline} or fall to {low}%"
TAIL: Slot = {
    "weigh_tail": "But the top end got clearly worse: the value that 1 case in 20 exceeds was about {gap} {way} "
    "for {group}.",
    "": "The top end tells another story: the value that 1 case in 20 exceeds was clearly {way} for {group}, by about "
    "{gap}.",
}
NON_ZERO: Slot = {
    "level": "The share of non-zero values was {own} against {other}.",
    "real": "The share of non-zero values was {own} against {other}, a real gap.",
    "": "The share of non-zero values was {own} against {other}, a gap that chance could explain.",
}
EACH_GROUP = "Against {baseline}, the result is {results}."
CHANCES_OF_BEST = "If the groups differ, the chance of being best is {chances}."
FRONT_RUNNER: Slot = {
    "unproven": "If the groups differ, {group} is likeliest to be {best} ({chance}), though it does not yet differ "
    "clearly from {baseline}.",
    "": "If the groups differ, {group} is likeliest to be {best} ({chance}).",
}

ROWS: Slot = {
    "combined": {
        "skipped": "{used:,} of {read} used, making {observations}; {dropped}; {empty} skipped.",
        "": "{used:,} of {read} used, making {observations}; {dropped}.",
    },
    "": {
        "skipped": "{used:,} of {read} used; {dropped}; {empty} skipped.",
        "": "{used:,} of {read} used; {dropped}.",
    },
}
PRODUCED = "Produced on {day}."
RUNS_TO: Slot = {
    "dated": "The data run to {day}.",
    "": "The data run to {day}, when the file was last changed.",
}
READ_AS: Slot = {
    "event": "The outcome is read as {kind}, with “{event}” as the event.",
    "": "The outcome is read as {kind}.",
}
MEASURED_FROM: Slot = {
    "groups": "Differences are measured from {baseline}.",
    "slopes": "Differences in trend are measured from {baseline}.",
    "change": "Differences are measured from {baseline}, within pairs.",
    "": "",
}
COVARIATES = "The models allow for {covariates}."
COVARIATE_FORMS = {
    "line": "{names} as a straight line",
    "log": "{names} on a log scale",
    "curve": "{names} as a curve",
    "categories": "{names} as categories",
    "periods": "{names} as periods of time",
}

SINCE = "Since the report of {day}, {causes}."
CAUSES: Slot = {
    "new_dataset": "the earlier rows were replaced, so this is a new dataset and the trend restarts",
    "added": {"one": "1 row was added", "": "{count:,} rows were added"},
    "edited": {"one": "1 earlier row was edited or replaced", "": "{count:,} earlier rows were edited or replaced"},
    "removed": {"one": "1 earlier row was removed", "": "{count:,} earlier rows were removed"},
    "file": "the file changed but the values used did not",
    "settings": "the settings changed ({keys})",
    "prior": "the prior taken from “{source}” changed",
    "software": "only the software changed",
}
MOVED: Slot = {
    "still": "The verdict has not moved.",
    "moved": "The verdict moved {moves}.",
    "other_groups": "The groups compared are not the same as before.",
}
MOVES: Slot = {
    "verdict": {"several": "from “{old}” to “{new}” for {group}", "": "from “{old}” to “{new}”"},
    "side": {"several": "to the opposite direction for {group}", "": "to the opposite direction"},
}
