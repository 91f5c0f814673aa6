"""What page one says about rows that belong together."""

CLUSTER_NOTES = {
    "clustered": {
        "": "The data come from {n:,} {column:plural}, and the answer is for the average {column:noun}.",
        "further": "It also allows for differences between {n:,} {column:plural}.",
        "one_value": "The result never varies within any one {column:noun}, so the {n:,} {column:plural} count once "
        "each.",
        "one_outcome": "The result never varies within any one {column:noun}, so the {n:,} {column:plural} count once "
        "each, in the group that most of their data are in.",
    },
    "cluster_variation": {
        "varies": "The effect clearly varies from one {column:noun} to the next.",
        "reverses": "The effect clearly varies from one {column:noun} to the next, and in about 1 in {one_in} it "
        "probably goes the other way.",
        "unclear": "The effect may vary from one {column:noun} to the next, and the range allows for that.",
        "no_sign": "There is no sign that the effect varies from one {column:noun} to the next.",
        "unknown": "These data cannot show whether the effect varies from one {column:noun} to the next.",
    },
}
