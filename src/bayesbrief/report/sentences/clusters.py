"""What page one says about rows that belong together."""

CLUSTER_NOTES = {
    "clustered": {
        "": "The data come from {n:,} different values of {column}, and the answer is for the average one.",
        "further": "It also allows for {n:,} different values of {column}.",
        "one_value": "The outcome is the same in all rows of each {column}, so the {n:,} of them count once each.",
        "one_outcome": "The outcome is the same in all rows of each {column}, so the {n:,} of them count once each, "
        "in the group that most of their rows are in.",
    },
    "cluster_variation": {
        "varies": "The effect clearly varies from one {column} to the next.",
        "reverses": "The effect clearly varies from one {column} to the next, and in about 1 in {one_in} it probably "
        "goes the other way.",
        "unclear": "The effect may vary from one {column} to the next, and the range allows for that.",
        "no_sign": "There is no sign that the effect varies from one {column} to the next.",
        "unknown": "These data cannot show whether the effect varies from one {column} to the next.",
    },
}
