"""What the figures of the later pages find, for readers who cannot see them."""

from bayesbrief.report.sentences.catalogue import Slot

MODELS = "The most probable explanation is “{best}”. The probabilities: {found}. By LOO, “{predicts}” predicts best."
SCALE = "The data favour {side} by {odds}, which is {strength} evidence."
PRIOR_WIDTHS: Slot = {
    "all": "The evidence is enough to call a {difference} with every width of prior tried. Bayes factors: {found}.",
    "some": "The evidence is enough to call a {difference} with only some widths of prior. Bayes factors: {found}.",
    "none": "The evidence is too weak to call a {difference} with every width of prior tried. Bayes factors: {found}.",
}
SIZE_OVER_TIME = "The likely range went from {first} at first, to {last} now. At each look: {found}."
EVIDENCE_OVER_TIME = "The Bayes factor went from {first} at first, to {last} now. At each look: {found}."
PREDICTIVE_RANGE = "Nine in ten real values{among} lie from {observed}. The fitted model gives {simulated}."
UPDATING = (
    "The data alone point to a {difference} of about {likelihood}. With the prior, which peaks near {prior}, the "
    "estimate is {estimate}."
)
GRID = "After the data, the likeliest rates are {group_rate}% for {group} and {baseline_rate}% for {baseline}."
ERRORS: Slot = {
    "pattern": "Against {column}, the errors follow a pattern that the model misses.",
    "uneven": "Against {column}, the errors are more uneven in size than the model expects.",
    "none": "Against {column}, the errors show no clear pattern.",
}
RANKING: Slot = {
    "probability": "The models by probability, highest first: {found}.",
    "loo": "The models by points behind the best, nearest first: {found}.",
}
HISTOGRAM = "The real outcomes beside those that the models simulate. The overlap is {found}."
CURVE = "As {column} goes from {start} to {end}, the model {model} expects {outcome} to go from {first} to {last}."
PREDICTED = "The real outcomes against the predictions of the model {model}. {covered} lie in its 90% range."
