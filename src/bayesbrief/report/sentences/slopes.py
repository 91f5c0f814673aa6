"""The sentences for a comparison of slopes, which readers know as trends."""

from bayesbrief.report.sentences.catalogue import Slot

# What has the trend: by the kind's voice, else by scale.
SUBJECT: Slot = {
    "ordinal": "the share at {answers}",
    "survival": "average {outcome} (counting {period})",
    "per": "{measure}",
    "proportion": "the rate of {outcome}",
    "": "{outcome}",
}
QUESTION: Slot = {
    "several": "Does {outcome} change with {predictor} differently for the other groups than for {baseline}?",
    "": "Does {outcome} change with {predictor} differently for {group} than for {baseline}?",
}
_TRENDS = "With {each_step}, {subject} {own_trend} for {group} and {other_trend} for {baseline}{adjustment}"
OPENINGS: Slot = {"found": _TRENDS + ": a gap of {size}.", "levels": _TRENDS + "{doubt}."}
TREND: Slot = {"rises": "rose by about {size}", "falls": "fell by about {size}", "": "stayed level"}
CURVED = (
    "The lines bend, so these trends are for cases that start from the same level, near the average of {predictor}."
)
METHODS: Slot = {
    "straight": "Every model gave each group its own level; the effect is the difference in slopes.",
    "": "Every model gave each group its own level; the effect is the difference in slopes on the link scale. Slopes "
    "in the outcome's units are taken at the predictor's mean, from a level halfway between the groups'.",
}
POINTS: Slot = {"dots": "Dots are the data.", "bins": "Each dot is the average of several values.", "none": ""}
LINES: Slot = {
    "several": "Bands are where the true lines very likely run; grey lines are the other groups.",
    "": "Bands are where the true lines very likely run.",
}
