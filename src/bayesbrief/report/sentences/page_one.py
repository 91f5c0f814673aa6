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
    "leaning": "found",
    "negligible": "levels",
    "no_worse": "levels",
    "unsettled": "levels",
}
DOUBT: Slot = {"small": ", but with {sample_size} that could be chance", "": ", but that could be chance"}
# What the likely range allows: by whether it takes in zero, then by relation.
CLOSING: Slot = {
    "leaning": {
        "slope": "That could still be chance, though the {shift} could be as large as {far}.",
        "": "That could still be chance, though the gap could be as large as {far}.",
    },
    "either_way": {
        "slope": "It could really be a rise of up to {high}, or a fall of up to {low}.",
        "slopes": "The trend for {group} could really be up to {high} higher, or up to {low} lower.",
        "target": "It could really be up to {high} above the target, or up to {low} below.",
        "": "For {group} it could really be up to {high} {higher}, or up to {low} {lower}.",
    },
    "one_way": {
        "slope": "The true {shift} is {likely} between {near} and {far}.",
        "": "The true gap is {likely} between {near} and {far}.",
    },
}
TOO_SMALL: Slot = {
    "negligible": {
        "real_but_tiny": "{closing} That is real but tiny: too little to matter.",
        "": "{closing} That is too little to matter.",
    },
    "": "{closing}",
}
HARM: Slot = {
    "no_worse": "{closing} So a {harm} of more than {margin} is ruled out.",
    "": "{closing} A {harm} of more than {margin} is not ruled out.",
}
EACH_STEP: Slot = {"unit": "each extra {amount} of {name}", "": "each increase of {step} in {group}"}
RAW_GAP: Slot = {
    "informed": "The raw gap is {raw}; the estimate of {estimate} also draws on what was expected beforehand.",
    "median": "The raw gap, between middle values, is {raw}; the estimate of {estimate} draws on all the values.",
    "smaller": "The raw gap is {raw}; the estimate of {estimate} is more cautious, since luck tends to inflate gaps.",
    "": "The raw gap is {raw}; the estimate of {estimate} allows for how the values scatter.",
}
_IN_FULL = "Counting {extremes} in full, as totals do, "
AVERAGE: Slot = {
    "one_way": {
        "slope": _IN_FULL + "each step was about {gap} on average.",
        "target": _IN_FULL + "it was about {gap} on average than the target.",
        "": _IN_FULL + "it was about {gap} on average for {group}.",
    },
    "either_way": {
        "slope": _IN_FULL + "each step could be anywhere {span} on average.",
        "target": _IN_FULL + "it could be anywhere {span} on average than the target.",
        "": _IN_FULL + "it could be anywhere {span} on average for {group}.",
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
            "slope": "Results were {way} as {predictor} rose, by more than chance explains.",
            "slopes": "The trend was {way} for {group}, by more than chance explains.",
            "": "Results were {way} for {group}, by more than chance explains.",
        },
    ),
    "both_ways": (
        "Yes, both ways",
        {
            "target": "Results were {way} than the target in the typical case, and the opposite on average.",
            "slope": "Results were {way} as {predictor} rose in the typical case, and the opposite on average.",
            "slopes": "The trend was {way} for {group} in the typical case, and the opposite on average.",
            "": "Results were {way} for {group} in the typical case, and the opposite on average.",
        },
    ),
    "among_groups": ("Somewhere, yes", "The groups are not all alike, but none differs clearly from {baseline}."),
    "too_early": (
        "Too early to call",
        {
            "target": "Results were {way} than the target, but chance could still explain that.",
            "slope": "Results were {way} as {predictor} rose, but chance could still explain that.",
            "slopes": "The trend was {way} for {group}, but chance could still explain that.",
            "": "Results were {way} for {group}, but chance could still explain that.",
        },
    ),
    "tiny": (
        "Yes, a tiny one",
        {
            "target": "Results were {way} than the target, but barely.",
            "slope": "Results were {way} as {predictor} rose, but barely.",
            "slopes": "The trend was {way} for {group}, but barely.",
            "": "Results were {way} for {group}, but barely.",
        },
    ),
    "none_that_matters": ("None that matters", "A very small one is still possible."),
    "none_that_harms": ("Not a harmful one", "A gain, or a slight loss, is still possible."),
    "only_on_average": ("Only on average", _FROM_THE_EXTREMES),
    "perhaps_on_average": ("Perhaps on average", _FROM_THE_EXTREMES),
    "no_sign": ("No sign so far", "That is not proof that there is none."),
    "not_settled": ("Not settled", "These data are not enough to tell."),
}
SIZE: dict[str, tuple[str, Slot]] = {
    "not_judged": ("Your call", "Nobody has yet said what size would matter."),
    "enough": ("Yes", "It takes {bar} to matter, and this clearly goes beyond that."),
    "too_small": ("No", "It takes {bar} to matter, and this clearly falls short."),
    "depends": ("It depends", "It takes {bar} to matter. The typical case and the average disagree."),
    "enough_on_average": ("On average, yes", "It takes {bar} to matter, and the average gap is more."),
    "possibly_on_average": ("Possibly", "It takes {bar} to matter, and the average gap may be more."),
    "unless_on_average": (
        "Probably not",
        "It takes {bar} to matter. The typical gap is less, but the average is less certain.",
    ),
    "unless_more_events": (
        "Probably not",
        "It takes {bar} to matter. This looks less, but there are too few events to rule that out.",
    ),
    "harm_ruled_out": ("Not enough to do harm", "It takes a {harm} of {margin} to do harm, and that is ruled out."),
    "harm_possible": ("Possibly", "It takes a {harm} of {margin} to do harm, and that is not ruled out."),
    "possibly": ("Possibly", "It takes {bar} to matter. The true size could be more, or less."),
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
FRAGILE = "One group is too small to show how much it varies, so the evidence cannot be trusted yet."
CHANCE_IT_IS_REAL: Slot = {
    "average": "The chance that the averages really differ is {chance}.",
    "": "The chance that the {difference} is real is {chance}.",
}
# While the question is open, three chances that add up. {likelier} is the way that the estimate points.
CHANCES: Slot = {
    "slope": "The chance is {p_likelier} that results {likelier} with {predictor}, {p_other} that they {other}, and "
    "{p_none} that there is no link.",
    "slopes": "The chance is {p_likelier} that the trend for {group} is {likelier}, {p_other} that it is {other}, and "
    "{p_none} that there is no difference.",
    "target": "The chance is {p_likelier} that it is {likelier} than the target, {p_other} that it is {other}, and "
    "{p_none} that it is on target.",
    "": "The chance is {p_likelier} that {group} is {likelier}, {p_other} that it is {other}, and {p_none} that there "
    "is no difference.",
}
# For the later pages, by the side that is favoured.
WEIGHING: Slot = {
    "neither": "The data favour neither side.",
    "some": "The data favour a {difference} over none by {odds}.",
    "none": {
        "slope": "The data favour “unlinked” over “linked” by {odds}.",
        "": "The data favour “the same” over “different” by {odds}.",
    },
}

BAR: Slot = {"even": "{high} either way", "": "a rise of {high} or a fall of {low}"}
RATIO_BAR = "a level under {low}% or over {high}% of that for {baseline}"
TAIL: Slot = {
    "weigh_tail": "But the worst cases got clearly worse: the value that 1 case in 20 exceeds was about {gap} {way} "
    "for {group}.",
    "": "The top end tells another story: the value that 1 case in 20 exceeds was clearly {way} for {group}, by about "
    "{gap}.",
}
NON_ZERO: Slot = {
    "level": "The share of non-zero values was {own} against {other}.",
    "real": "The share of non-zero values was {own} against {other}, a real gap.",
    "": "The share of non-zero values was {own} against {other}, a gap that chance could explain.",
}
EACH_GROUP = "Compared with {baseline}, results were {results}."
RESULT: Slot = {
    "negligible": "as good as the same",
    "no_worse": "no worse",
    "mixed": "mixed",
    "withheld": "unknown",
    "leaning": "possibly {way}",
    "unsettled": "not clearly different",
    "": "clearly {way}",
}
FRONT_RUNNER: Slot = {
    "unproven": "{group} looks the {best} of all, though it does not yet differ clearly from {baseline}.",
    "close": "No one group stands out as the {best}.",
    "open": "{group} looks the {best} so far.",
    "": "{group} looks the {best} of all.",
}

START: Slot = {"withheld": "The analysis would rest on", "": "The answer rests on"}
BASED_ON: Slot = {
    "combined": {
        "dropped": "{start} {observations}, from {used:,} of the {read}. Not used: {dropped}.",
        "": "{start} {observations}, from {read}.",
    },
    "tallied": {
        "dropped": "{start} {observations}, from {used:,} of the {read}. Not used: {dropped}.",
        "": "{start} {observations}.",
    },
    "": {
        "dropped": "{start} {used:,} of the {read}. Not used: {dropped}.",
        "": "{start} {read}; none were left out.",
    },
}
SKIPPED = "The file also had {empty}."
RUNS_TO = "The data run to {day}."
READ_AS: Slot = {
    "event": "The rate is the share of {records} for which {column} is “{event}”.",
    "count": "The values are treated as counts of events.",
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
    "new_dataset": "the earlier data were replaced, so this is a new dataset and the trend restarts",
    "added": {"one": "1 {record} was added", "": "{count:,} {records} were added"},
    "edited": {
        "one": "1 earlier {record} was edited or replaced",
        "": "{count:,} earlier {records} were edited or replaced",
    },
    "removed": {"one": "1 earlier {record} was removed", "": "{count:,} earlier {records} were removed"},
    "file": "the file changed but the values used did not",
    "settings": "the analyst changed the settings",
    "prior": "the prior taken from “{source}” changed",
    "software": "only the software changed",
}
SETTINGS_CHANGED = "The settings that changed: {keys}."
MOVED: Slot = {
    "still": "The verdict has not moved.",
    "moved": "The verdict moved {moves}.",
    "other_groups": "The groups compared are not the same as before.",
}
MOVES: Slot = {
    "verdict": {"several": "from “{old}” to “{new}” for {group}", "": "from “{old}” to “{new}”"},
    "side": {"several": "to the opposite direction for {group}", "": "to the opposite direction"},
}
