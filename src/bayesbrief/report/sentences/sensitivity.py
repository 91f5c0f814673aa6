"""The sentences of "Would the answer change?"."""

from bayesbrief.report.sentences.catalogue import Slot

SUMMARY: Slot = {
    "tips": "It could. The answer is {verdict}, but {moved} of the {tried} that we tried gave another.",
    "holds": "Not with any of the {tried} that we tried: the answer stays {verdict}.",
    "untried": "The answer is {verdict}. These models cannot be refitted quickly, so no other assumptions were tried.",
}
TURN = "It would become {verdict} {causes}, because {reason}."
CAUSE: Slot = {
    "narrower": "if we had expected a {difference} only 1/{times} the size",
    "wider": "if we had expected a {difference} {times} times the size",
    "likelihood": "if we assumed {assumes}",
    "without_rows": {
        "one": "without the one {noun} that sways it most",
        "": "without the {count} {nouns} that sway it most",
    },
    "without_cluster": "without the cluster that sways it most",
    "default_priors": "with the built-in models and priors",
    "with_absurd_value": "with the absurd value kept",
}
REASON = {
    "withheld": "no case would be typical",
    "opposed": "the typical case and the average would point opposite ways",
    "agreed": "the typical case and the average would no longer point opposite ways",
    "harmless": "the likely range would stop short of harm",
    "harmful": "the likely range would reach into harm",
    "inside": "the likely range would lie wholly among the sizes that are too small to matter",
    "outside": "the likely range would reach sizes that matter",
    "spans_zero": "the likely range would take in zero",
    "clears_zero": "the likely range would leave out zero",
    "fragile": "the evidence would rest on a group too small to show how much it varies",
    "weaker": "the odds of a real {difference} would fall short of the {needed} to 1 needed",
    "stronger": "the odds of a real {difference} would pass the {needed} to 1 needed",
    "clears_band": "the whole likely range would be big enough to matter",
    "touches_band": "the likely range would take in sizes too small to matter",
    "for": "the odds would tip in favour of a real {difference}",
    "against": "the odds would tip against a real {difference}",
}
BAR: Slot = {
    "clears": {
        "dismissed": "The {difference} is clearly more than {below}. You could call it too small to matter only if "
        "you would ignore anything up to {above}.",
        "": "The {difference} is clearly more than {below}, so it matters if that much does.",
    },
    "dismissed": "If you would ignore a {difference} of up to {above}, this one is too small to matter.",
    "": "",
}
ROW: Slot = {
    "reported": "As reported",
    "narrower": "Expecting 1/{times} the size",
    "wider": "Expecting {times}× the size",
    "likelihood": "Assuming {assumes}",
    "without_rows": {"one": "Without 1 {noun}", "": "Without {count} {nouns}"},
    "without_cluster": "Without one cluster",
    "default_priors": "Built-in models",
    "with_absurd_value": "Absurd value kept",
}
