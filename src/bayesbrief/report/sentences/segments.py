"""The sentences about segments."""

from bayesbrief.report.sentences.catalogue import Slot

# {where} names the harmed segments, each with its difference.
HARM: Slot = {
    "slope": "Where {column} is {where}, results clearly got worse as {group} rose.",
    "slopes": "Where {column} is {where}, the trend was clearly worse for {group}.",
    "target": "Where {column} is {where}, results were clearly worse than the target.",
    "": "Where {column} is {where}, {group} was clearly worse than {baseline}.",
}
HARMED = "{label} (about {gap} {way})"
DEPENDS = "The {difference} depends on {column}: from about {low} for {lowest} to {high} for {highest}."
WEIGHING: Slot = {
    "unknown": "Too few segments have an estimate to tell whether the {difference} depends on {column}.",
    "claimed": "The {difference} depends on {column}: the data favour that over one {difference} for all by {odds}.",
    "some": "The {difference} may depend on {column}: the data favour that by {odds}, which is short of proof.",
    "none": "There is no sign that the {difference} depends on {column}: the data favour one {difference} for all by "
    "{odds}. That is not proof that it is the same.",
    "neither": "The data do not say whether the {difference} depends on {column}.",
}
SCALE = "Segments count as alike if they share one {ratio}, even where their levels, and so their gaps, differ."
