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


LIKELIHOODS = {
    "normal": Likelihood("Normal", "no outliers"),
    "student_t": Likelihood("Student-t", "some outliers"),
    "laplace": Likelihood("Laplace", "some outliers"),
    "gamma": Likelihood("Gamma", "skewed values"),
    "lognormal": Likelihood("Lognormal", "skewed values"),
    "beta": Likelihood("Beta", "values between 0 and 1"),
    "binomial": Likelihood("Binomial", "yes or no"),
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


def questions_about(subject: str) -> dict[str, Slot]:
    """By relation."""
    return {
        "slope": "Is there a link between {group} and " + subject + "?",
        "target": "Is there a difference between " + subject + " and the target of {target}?",
        "several": "Is there a difference in " + subject + " between the other groups and {baseline}?",
        "": "Is there a difference in " + subject + " between {group} and {baseline}?",
    }


QUESTION: Slot = {"outcome": questions_about("{outcome}"), "proportion": questions_about("the rate of {outcome}")}


# The headline's first sentence: the gap that was "found" or, where there may be none, just the "levels". Each goes by
# relation; a slope goes by link, since only a straight line has the same slope everywhere.
# {gap} is "2 cm higher", and {size} is "2 cm". {doubt} is ", but that could be chance", or empty.
# {each_step} is "each extra 10 kg of weight".


def of_levels(subject: str, was: str = "was") -> dict[str, Slot]:
    start = f"{subject} {was}"
    return {
        "found": {
            "target": start + " about {own_level}{adjustment}, which is {size} {way} than the target of {other_level}.",
            "": start + " about {gap} for {group} than for {baseline}{adjustment}: {estimated}{own_level} "
            "against {other_briefly}.",
        },
        "levels": {
            "target": start + " {about}{own_level}{adjustment}, against a target of {other_level}{doubt}.",
            "level": start + " {about}{own_level} for both {group} and {baseline}{adjustment}.",
            "": start + " {about}{own_level} for {group} and {other_briefly} for {baseline}{adjustment}{doubt}.",
        },
    }


def of_slope(subject: str) -> dict[str, Slot]:
    finding = "{each_step} goes with a {shift} of about {size} in " + subject + "{adjustment}{doubt}."
    return {"identity": finding, "": "Around the average of {predictor}, " + finding}


_TYPICAL = of_levels("{outcome}", "was typically")
_AVERAGE = of_levels("{outcome}", "averaged")
_RATE = of_levels("The rate of {outcome}")
_SLOPE = of_slope("{outcome}")
_SLOPE_OF_RATE = of_slope("the rate of {outcome}")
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
    "slopes": "difference in slopes",
    "at_least": "difference in the share of answers",
    "median": "difference in medians",
    "time_without_event": "difference in restricted mean time",
    "per_unit": "difference in events per unit",
    "ratio_of_totals": "difference in the ratio of totals",
    "percentile": "difference in the percentile",
}
