"""The captions of the pictures of the data."""

from bayesbrief.report.sentences.catalogue import Slot

LEVEL: Slot = {
    "adjusted": {
        "rate": "adjusted rate",
        "median": "adjusted typical value",
        "own": "adjusted value",
        "": "adjusted average",
    },
    "estimated": {
        "rate": "estimated rate",
        "median": "estimated typical value",
        "own": "estimate",
        "": "estimated average",
    },
    "": {"rate": "rate", "median": "middle value", "own": "value seen", "": "average"},
}
SPREAD: Slot = {
    "all_dots": "Each dot is one value; the bar is the {bar}.",
    "some_dots": "Dots show the spread of the values; the bar is the {bar}.",
    "boxes": "Each box holds about the middle half of the values; the bar is the {bar}.",
    "no_boxes": "The groups are too small to show their spread; the bar is the {bar}.",
}
PAIRS = "Lines join pairs."
FAR_VALUES = "Far values sit at the edge."
RATES: Slot = {
    "clustered": "Each bar is the rate for the average {cluster}.",
    "adjusted": "Each bar is the {bar}, which can be far from the raw counts in brackets.",
    "": "Each bar is the {bar}; the raw counts are in brackets.",
}
UNADJUSTED = "Nothing is adjusted here."
LINE: Slot = {"dots": "Dots are the data.", "bins": "Each dot is the average of several neighbouring values."}
BAND = "The band is where the true line very likely runs."
