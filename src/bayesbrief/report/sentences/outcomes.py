"""All the words that depend on the kind of outcome, its scale, its link or its estimand."""

from typing import NamedTuple

from bayesbrief.report.sentences.catalogue import Slot, found_and_leaning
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

# The headline's first sentence: what was "found", the same with a doubt when "leaning", the levels "seen" while even
# the direction is open, or only the "bounds". Each goes by relation; a slope goes by link, since only a straight line
# has the same slope everywhere.
# {gap} is "2 cm higher", {span} is "from 1 lower to 3 cm higher", and {against} is the baseline with its level.
# {levels} is ", at 5 cm against 3", or empty. {each_step} is "each extra 10 kg of weight".
# {facts[name]} is one of the family's own facts.


def _of_levels(subject: str, was: str, could_be: str) -> Slot:
    return {
        **found_and_leaning(
            {
                "target": f"{subject} {was} about {{gap}} than {{against}}{{adjustment}}",
                "": f"{subject} {was} about {{gap}} for {{group}} than for {{baseline}}{{adjustment}}{{levels}}",
            }
        ),
        "seen": f"{subject} {was} {{own_level}} for {{group}} and {{other_level}} for {{baseline}}{{adjustment}}, but "
        "with {sample_size} that could be chance.",
        "bounds": {
            "target": f"{subject} {could_be} anywhere {{span}} than {{against}}{{adjustment}}.",
            "": f"{subject} {could_be} anywhere {{span}} for {{group}} than for {{against}}{{adjustment}}.",
        },
    }


def _of_slope(subject: str) -> Slot:
    steps = {"identity": "With {each_step}", "": "With {each_step} near its average"}
    return {
        **found_and_leaning(
            {link: f"{step}, {subject} was about {{gap}}{{adjustment}}" for link, step in steps.items()}
        ),
        "bounds": {
            link: f"{step}, {subject} could be anywhere {{span}}{{adjustment}}." for link, step in steps.items()
        },
    }


_TYPICAL = _of_levels("{outcome}", "was typically", "could typically be")
_AVERAGE = _of_levels("{outcome}", "averaged", "could average")
_RATE = _of_levels("The rate of {outcome}", "was", "could be")
_SLOPE = _of_slope("{outcome}")
_SLOPE_OF_RATE = _of_slope("the rate of {outcome}")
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
