"""The sentences of the pages after the first, where the templates do not hold them."""

from bayesbrief.report.sentences.catalogue import Slot

# By whether a model's means are equal or separate, then by relation.
MEANS: Slot = {
    "equal": {
        "groups": "Same {centre}",
        "change": "No change",
        "target": "On target",
        "slope": "No link",
        "slopes": "Same slope",
    },
    "separate": {
        "groups": "Different {centre}",
        "change": "A change",
        "target": "Off target",
        "slope": "A link",
        "slopes": "Different slope",
    },
}
SPREADS = {"equal": "same spread", "separate": "different spread"}

DISAGREEMENT: Slot = {
    "interval_only": {
        "several": "The interval leaves out zero but the Bayes factor, which here also allows for the number of "
        "groups, is short of {needed}, because the interval takes a {difference} for granted and asks its size, while "
        "the Bayes factor asks whether one is needed at all.",
        "": "The interval leaves out zero but the Bayes factor is short of {needed}, because the interval takes a "
        "{difference} for granted and asks its size, while the Bayes factor asks whether one is needed at all.",
    },
    "fragile": "The Bayes factor passes {needed} but no difference is claimed, because it falls short once the small "
    "group is allowed to vary far more than its few rows show.",
    "factor_only": "The Bayes factor leans towards a {difference} but the interval still takes in zero, because so few "
    "rows leave its size, and even its direction, uncertain.",
    "loo_ties": {
        "some": "Cross-validation (LOO) calls it a tie while the Bayes factor favours a {difference}, because LOO asks "
        "only how well single new cases are predicted, and that changes little either way.",
        "none": "Cross-validation (LOO) calls it a tie while the Bayes factor favours the simpler explanation, because "
        "LOO asks only how well single new cases are predicted, and that changes little either way.",
    },
    "loo_opposes": "Cross-validation (LOO) and the Bayes factor rank the explanations in opposite orders, because the "
    "Bayes factor also charges for every size of {difference} that the prior allowed and the data ruled out.",
}

VARIANT_HEADING: Slot = {
    "likelihood": "Assuming {assumes} ({likelihood} models only)",
    "without_rows": {
        "one": "Without the most influential {noun} ({rows})",
        "": "Without the {count} most influential {nouns} ({rows})",
    },
    "without_cluster": "Without the most influential cluster (the one with {rows})",
    "default_priors": "With the built-in models and priors",
    "with_absurd_value": "With the absurd value kept",
}
MODEL_FIT: Slot = {
    "bends": "The line does not fit: the results follow a curve, so it runs above them in parts and below in others.",
    "misses": "The most probable model does not reproduce the range of {groups} closely. Its estimate of the centre "
    "can still be sound, but do not use it to predict single cases.",
    "unchecked": "That cannot be checked: the file holds only summaries, which hide any outliers or skew.",
    "fits": "Data simulated from the most probable model look like the real data.",
}
