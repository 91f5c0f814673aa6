"""All the words that depend on the kind of outcome, its scale, its link or its estimand."""

from typing import NamedTuple

from bayesbrief.report.sentences.catalogue import Slot
from bayesbrief.results.fit import EstimandKey, LinkName, Scale


class Likelihood(NamedTuple):
    name: str
    assumes: str


class LinkWords(NamedTuple):
    centre: str
    effect: str | None
    """The name of the effect on the link's scale, if that is not the outcome's own."""


KINDS = {"continuous": "a measurement", "binary": "yes or no", "count": "a count"}
LIKELIHOODS = {
    "normal": Likelihood("Normal", "no outliers"),
    "student_t": Likelihood("Student-t", "some outliers"),
    "laplace": Likelihood("Laplace", "some outliers"),
    "gamma": Likelihood("Gamma", "skewed values"),
    "poisson": Likelihood("Poisson", "chance variation only"),
    "negative_binomial": Likelihood("Negative binomial", "extra variation"),
    "bernoulli": Likelihood("Bernoulli", "yes or no"),
    "categorical": Likelihood("Categorical", "down, same or up"),
}
LINKS: dict[LinkName, LinkWords] = {
    "identity": LinkWords("centre", None),
    "logit": LinkWords("rate", "Log odds ratio"),
    "log": LinkWords("rate", "Log rate ratio"),
}
# By scale, then relation.
QUESTION: Slot = {
    "outcome": {
        "slope": "Is there a link between {group} and {outcome}?",
        "target": "Is there a difference between {outcome} and the target of {target}?",
        "several": "Is there a difference in {outcome} between the other groups and {baseline}?",
        "": "Is there a difference in {outcome} between {group} and {baseline}?",
    },
    "proportion": {
        "slope": "Is there a link between {group} and the rate of {outcome}?",
        "target": "Is there a difference between the rate of {outcome} and the target of {target}?",
        "several": "Is there a difference in the rate of {outcome} between the other groups and {baseline}?",
        "": "Is there a difference in the rate of {outcome} between {group} and {baseline}?",
    },
}

# The headline's first sentence: what was "found", the same with a doubt when "leaning", or only its "bounds". Each
# goes by relation; a slope goes by link, since only a straight line has the same slope everywhere.
# {gap} is "2 cm higher", {span} is "from 1 lower to 3 cm higher", and {against} is the baseline with its level.
# {facts[name]} is one of the family's own facts.
_TYPICAL: Slot = {
    "found": {
        "target": "{outcome} typically came out about {gap} than {against}{adjustment}.",
        "": "On {outcome}, {group} typically came out about {gap} than {against}{adjustment}.",
    },
    "leaning": {
        "target": "{outcome} typically came out about {gap} than {against}{adjustment}, but it is too early to call.",
        "": "On {outcome}, {group} typically came out about {gap} than {against}{adjustment}, but it is too early to "
        "call.",
    },
    "bounds": {
        "target": "{outcome} could typically be anywhere {span} than {against}{adjustment}.",
        "": "On {outcome}, {group} could typically be anywhere {span} than {against}{adjustment}.",
    },
}
_AVERAGE: Slot = {
    "found": {
        "target": "{outcome} averaged about {gap} than {against}{adjustment}.",
        "": "On {outcome}, {group} averaged about {gap} than {against}{adjustment}.",
    },
    "leaning": {
        "target": "{outcome} averaged about {gap} than {against}{adjustment}, but it is too early to call.",
        "": "On {outcome}, {group} averaged about {gap} than {against}{adjustment}, but it is too early to call.",
    },
    "bounds": {
        "target": "{outcome} could be anywhere {span} than {against}{adjustment}, on average.",
        "": "On {outcome}, {group} could be anywhere {span} than {against}{adjustment}, on average.",
    },
}
_RATE: Slot = {
    "found": {
        "target": "The rate of {outcome} was about {gap} than {against}{adjustment}.",
        "": "The rate of {outcome} was about {gap} for {group} than for {against}{adjustment}.",
    },
    "leaning": {
        "target": "The rate of {outcome} was about {gap} than {against}{adjustment}, but it is too early to call.",
        "": "The rate of {outcome} was about {gap} for {group} than for {against}{adjustment}, but it is too early to "
        "call.",
    },
    "bounds": {
        "target": "The rate of {outcome} could be anywhere {span} than {against}{adjustment}.",
        "": "The rate of {outcome} could be anywhere {span} for {group} than for {against}{adjustment}.",
    },
}
_SLOPE: Slot = {
    "found": {
        "identity": "For each step of {step} in {group}, {outcome} came out about {gap}{adjustment}.",
        "": "For each step of {step} in {group} near its average, {outcome} came out about {gap}{adjustment}.",
    },
    "leaning": {
        "identity": "For each step of {step} in {group}, {outcome} came out about {gap}{adjustment}, but it is too "
        "early to call.",
        "": "For each step of {step} in {group} near its average, {outcome} came out about {gap}{adjustment}, but it "
        "is too early to call.",
    },
    "bounds": {
        "identity": "For each step of {step} in {group}, {outcome} could be anywhere {span}{adjustment}.",
        "": "For each step of {step} in {group} near its average, {outcome} could be anywhere {span}{adjustment}.",
    },
}
_SLOPE_OF_RATE: Slot = {
    "found": {
        "identity": "For each step of {step} in {group}, the rate of {outcome} was about {gap}{adjustment}.",
        "": "For each step of {step} in {group} near its average, the rate of {outcome} was about {gap}{adjustment}.",
    },
    "leaning": {
        "identity": "For each step of {step} in {group}, the rate of {outcome} was about {gap}{adjustment}, but it is "
        "too early to call.",
        "": "For each step of {step} in {group} near its average, the rate of {outcome} was about {gap}{adjustment}, "
        "but it is too early to call.",
    },
    "bounds": {
        "identity": "For each step of {step} in {group}, the rate of {outcome} could be anywhere {span}{adjustment}.",
        "": "For each step of {step} in {group} near its average, the rate of {outcome} could be anywhere "
        "{span}{adjustment}.",
    },
}
OPENINGS: dict[tuple[Scale, EstimandKey], Slot] = {
    ("outcome", "typical"): _TYPICAL,
    ("outcome", "average"): _AVERAGE,
    ("outcome", "rate"): _AVERAGE,
    ("outcome", "slope"): _SLOPE,
    ("proportion", "average"): _RATE,
    ("proportion", "rate"): _RATE,
    ("proportion", "slope"): _SLOPE_OF_RATE,
}
ESTIMANDS: dict[EstimandKey, str] = {
    "typical": "typical difference",
    "average": "average difference",
    "rate": "rate difference",
    "slope": "slope",
    "at_least": "difference in the share of answers",
    "median": "difference in medians",
    "time_without_event": "difference in restricted mean time",
    "per_unit": "difference in events per unit",
    "ratio_of_totals": "difference in the ratio of totals",
    "percentile": "difference in the percentile",
}
