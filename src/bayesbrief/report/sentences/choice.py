"""The sentences of a report on which model is best."""

from bayesbrief.report.sentences.catalogue import Slot
from bayesbrief.report.sentences.labels import WITHHELD

QUESTION = "Which model of {outcome} is best?"
LABEL: Slot = {
    "withheld": WITHHELD,
    "alone": "Only one model was tried",
    "pattern": "None of the models fits well",
    "best_model": "{best} is the best model",
    "tied_models": "A tie: no one model is best",
}
HEADLINE: Slot = {
    "alone": "{best} is the only model of {outcome}, so it has nothing to beat.",
    "best_model": {
        "probability": "Of {count} models of {outcome}, {best} is the best: it is {chance} likely to be the right one "
        "among them.",
        "loo": "Of {count} models of {outcome}, {best} is the best: it predicts new {rows} better than {others}.",
    },
    "tied_models": {
        "all": "The data cannot tell apart the models of {outcome}: {leaders} do about equally well.",
        "": "Of {count} models of {outcome}, {leaders} are tied for best: the data cannot tell them apart.",
    },
}
DIFFERENCE: Slot = {
    "both": "{one} has {only_one}, where {other} has {only_other}.",
    "adds": "{one} has {only_one}, which {other} lacks.",
    "omits": "{one} does without {only_other}, which {other} has.",
    "": "{one} and {other} have the same terms, so they differ only in their priors or weights.",
}
MISSES = "Its predictions are off by about {one} on average, against {other}."
PREDICTS_BETTER = (
    "Yet {other} predicts new {rows} clearly better. Probabilities depend on the priors, and very wide ones count "
    "against a model; check those of {other}."
)
UNRELIABLE = (
    "The score of {best} is too generous for {count} of the {rows}, which it could not be fitted without. "
    "The analyst can set `criteria: kfold` to add a safer score to the appendix."
)

WHICH = "Which is best?"
WHICH_SHORT: Slot = {"tied_models": "A tie", "": "{best}"}
WHICH_REASON: Slot = {
    "alone": "Add another model to compare it with.",
    "tied_models": {"all": "No model stands out.", "": "{behind} can be set aside."},
    "": "Next comes {second}.",
}
HOW_SURE = "How sure is that?"
SURENESS = {"very_sure": "Very sure", "sure": "Sure", "fairly_sure": "Fairly sure", "not_sure": "Not sure"}
SURE_REASON: Slot = {
    "probability": {
        "not_sure": "The odds for {best} over {closest} are only {odds}; a lead takes 3 to 1.",
        "": "The odds for {best} over {closest} are {odds}.",
    },
    "loo": {
        "not_sure": "On {rows} that it had not seen, {best} scored only {lead} points more than {closest}; a lead "
        "would take {needed}.",
        "": "On {rows} that it had not seen, {best} scored {lead} points more than {closest}, give or take {error}.",
    },
}
DOES_IT_FIT = "Does it fit?"
FIT_SHORT: Slot = {"pattern": "No", "fits": "Yes", "few": "Hard to say", "": "Not quite"}
FIT_REASON = {
    "pattern": "{best} runs too high in some stretches and too low in others.",
    "uneven": "{best} follows the trend, but its errors are larger in some stretches than in others.",
    "spread": "The range that {best} gives for 9 {rows} in 10 holds {coverage} of the real ones.",
    "shape": "The real values are scattered in another shape than {best} expects. Another family may suit them.",
    "fits": "The errors of {best} show no pattern, and are as large as it expects.",
    "few": "With so few {rows}, only a gross misfit would show. None does.",
}
FOLLOWS: Slot = {
    "pattern": "Even the best of these models misses part of the pattern. Add one that can bend more before relying "
    "on any.",
    "alone": "Add another model, to see whether this one can be beaten.",
    "best_model": "Use {best}. A model that was not tried could still do better.",
    "tied_models": {
        "same_size": "Any of the tied models will do. Choose on other grounds.",
        "": "Any of the tied models will do. {simplest} is the simplest.",
    },
}
MISFITS = {
    "model": "The results follow a pattern in '{column}' that the best model, '{model}', does not. Try a model with a "
    "curve in it, such as `bs(..., df=5)`, or with a larger `df`.",
    "predictions": "The best model, '{model}', is too high for some of its predictions and too low for others. Try a "
    "model in which two columns interact, or another family.",
}

# What a model has, each as a thing that another may lack.
PARTS = {
    "line": "a straight line in {column}",
    "categories": "a level for each {column}",
    "polynomial": "a curve of degree {size} in {column}",
    "spline": "a flexible curve in {column} ({size} parts)",
    "transformed": "a line in {written}",
    "offset": "a fixed allowance for {column}",
}
INTERACTION = "an effect of {first} that depends on {others}"
VARYING: Slot = {"level": "a level that varies by {cluster}", "": "an effect of {column} that varies by {cluster}"}
OF_PARAMETER: Slot = {"nu": "a share of outliers that changes with {column}", "": "a spread that changes with {column}"}
FAMILIES = {
    "normal": "an even, bell-shaped scatter",
    "student_t": "room for outliers",
    "laplace": "a sharply peaked scatter with room for outliers",
    "gamma": "a skewed scatter (gamma)",
    "lognormal": "a skewed scatter (lognormal)",
    "beta": "a scatter that stays between 0 and 1",
    "poisson": "chance variation only",
    "negative_binomial": "extra variation",
}
LINKS = {
    "identity": "effects that add",
    "log": "effects that multiply",
    "logit": "effects on the odds",
    "probit": "effects on the probit scale",
}
NO_TERMS = "one level for all"

SAME_CHOICE = "The choice is the same."
OTHER_CHOICE: Slot = {
    "best_model": "The choice has changed: before, {before} was the best.",
    "tied_models": "The choice has changed: before, {before} were tied.",
    "": "The last report made no choice between models.",
}
IDLE_SETTINGS = "No difference is tested, so these settings play no part: {keys}."
READ_AS = {"ordinal": "The answers have an order."}
ANSWER_AXIS = "{outcome}, in steps above the lowest answer"
