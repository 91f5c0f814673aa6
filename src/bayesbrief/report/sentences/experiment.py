"""The decision page's sentences, by action. {primary} and {others} are clauses about outcomes."""

from bayesbrief.report.sentences.catalogue import Slot
from bayesbrief.report.sentences.next_steps import COLLECT_MORE, DO_NOT_ACT

QUESTION: Slot = {
    "several": "Should any of the others replace {baseline}?",
    "choice": "Should {group} replace {baseline}?",
    "": "What do these outcomes show together?",
}
LABEL: Slot = {
    "adopt": "Choose {group}",
    "trade_off": "A trade-off: {group} does both good and harm",
    "keep": "Keep {baseline}: {group} does harm",
    "either": "Either will do",
    "wait": {
        "finished": {"toss_up": "Not settled: neither is ahead", "": "Not settled: {bet} is the better bet"},
        "": "Wait: it is too early to choose",
    },
    "fix_data": "Fix the data first",
    "": "No recommendation",
}
HEADLINE: Slot = {
    "adopt": "Choose {group} over {baseline}: {primary}{guarded}.{unchecked}",
    "trade_off": {
        "alone": "{group} is a trade-off against {baseline}: {primary}.",
        "": "{group} is a trade-off against {baseline}: {primary}, but {others}.",
    },
    "keep": "Keep {baseline}: with {group}, {others}.",
    "either": "Either {group} or {baseline} will do: {primary}{guarded}.{unchecked}",
    "wait": {
        "finished": {
            "toss_up": "With {group}, {others}. Neither is a better bet than the other.",
            "passes": "With {group}, {primary}, but {others}. {bet} is the better bet.",
            "": "With {group}, {others}. {bet} is the better bet.",
        },
        "passes": "Wait before choosing {group}: {primary}, but {others}.",
        "": "Wait before choosing between {group} and {baseline}: {others}.",
    },
    "fix_data": "No recommendation until the data are fixed: {others}.",
    "": "No recommendation is made. {primary_headline}",
}
SUMMARY: Slot = {
    "adopt": "It passes too: {primary}.",
    "trade_off": {"alone": "A trade-off: {primary}.", "": "A trade-off: {primary}, but {others}."},
    "keep": "Not this one: {others}.",
    "either": "As good as {baseline}: {primary}.",
    "wait": {"passes": "Not settled: {primary}, but {others}.", "": "Not settled: {others}."},
    "fix_data": "No recommendation: {others}.",
    "": "",
}
GUARDED = ", and harm is ruled out for {outcomes}"
# What one outcome shows. {size} is "about 3% higher".
CLAUSE: Slot = {
    "gain": "{outcome} is better ({size})",
    "loss": "{outcome} is worse ({size})",
    "tail": "{outcome} is worse in the worst cases",
    "mixed": "{outcome} goes one way in the typical case and the other way on average",
    "no_worse": "{outcome} is no worse",
    "negligible": "any difference in {outcome} is too small to matter",
    "may_harm": "harm is not ruled out for {outcome}",
    "off_plan": "the split between the groups is not as planned",
    "withheld": "there is no answer for {outcome}",
    "": "the difference in {outcome} is not settled",
}
SIZE = "about {size} {way}"
FOLLOWS: Slot = {
    "adopt": "Switch to {group}.",
    "keep": "Stay with {baseline}, and do not switch to {group}.",
    "wait": {
        "choose_horizon": "More data would not settle this.",
        "finished": {
            "toss_up": "No more data will come, so choose on cost or convenience.",
            "": "No more data will come, so go with the better bet.",
        },
        "": COLLECT_MORE,
    },
    "trade_off": "The data cannot weigh the gain against the harm: someone must decide which counts for more.",
    "either": "Choose on cost or convenience.",
    "fix_data": DO_NOT_ACT,
}
NO_ACTION: Slot = {
    "no_direction": "Tell the analyst which direction is good. With `better` set for the primary outcome, "
    "this page will recommend a choice.",
    "": "These are not options to choose between, so take each outcome on its own: its report says what to do.",
}
ON_OUTCOME = "On {outcome}, {sentences}"

ROLES = {"primary": "Main outcome", "guardrail": "Must not get worse", "secondary": "For interest", None: ""}
STANDING: Slot = {
    "failed": "Failed",
    "other_groups": "Compares other groups",
    "model_choice": "Chooses between models",
    "may_harm": "Harm not ruled out",
    "tail": "Worse in the worst cases",
}
BAR: Slot = {"margin": "Harm starts at {margin}", "": "Matters from {margin}"}
NO_BAR = "Nobody has said what size matters"
RANGE = "{low} to {high}"
NO_CHANGE = "About 0"
LEVELS = "{own} against {other}"
HOW_SURE = "{short}, on {outcome}. {reason}"
LIFT = "{lift} relative ({range})"
UNCHECKED = " But {outcomes} could not be checked for harm."
DISCOUNTED = (
    "With {count} secondary outcomes, one could look good by luck, so each needs stronger evidence here than in its "
    "own report. They have no say in the decision."
)

CAUSES: Slot = {"data": "the data changed", "": "only the software, or which outcomes could be analysed, changed"}
MOVED: Slot = {
    "moved": "The decision moved from “{old}” to “{new}”.",
    "other_arm": "The decision is now about another group.",
    "": "The decision has stood since {day}.",
}
PART_OF: Slot = {
    "primary": "This is the main outcome of “{name}”, whose report weighs them all.",
    "guardrail": "This outcome is a check for harm in “{name}”, whose report weighs them all.",
    "secondary": "This is a secondary outcome of “{name}”, with no say in the decision.",
    "": "This is one outcome of “{name}”, whose report weighs them all.",
}
