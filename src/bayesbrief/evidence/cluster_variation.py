"""How many clusters there are, and whether the effect differs between them."""

import numpy as np
from scipy.special import ndtr

from bayesbrief.designs.clusters.structure import variations
from bayesbrief.evidence.comparison import Comparison
from bayesbrief.models.candidate import Quantities
from bayesbrief.models.ensemble import varies_by_cluster
from bayesbrief.results.finding import Fact, Finding

LOG_CLEAR = np.log(10)
RARE = 20  # in fewer than one cluster in this many, a reversal rests on the Normal's tail alone


def cluster_notes(comparison: Comparison) -> list[Finding]:
    sample = comparison.setup.sample
    if sample.clusters is None:
        return []
    notes = [
        Finding(
            code="clustered",
            effect="note",
            case="further" if index else "",
            facts={"column": name, "n": len(set(codes))},
        )
        for index, (name, codes) in enumerate(zip(sample.clustered_by, sample.clusters.T, strict=True))
    ]
    if comparison.problem or not comparison.setup.design.has_free_level:
        return notes
    if (log_bf := comparison.tested.ensemble.log_bf(varies_by_cluster)) is None:
        return [
            *notes,
            Finding(code="cluster_variation", effect="note", case="unknown", facts={"column": sample.clustered_by[0]}),
        ]
    varying = variations(sample)
    facts: dict[str, Fact] = {"column": sample.clustered_by[varying[0].factor], "log_bf": log_bf}
    case = "varies" if log_bf >= LOG_CLEAR else "unclear" if log_bf > 0 else "no_sign"
    varied = comparison.estimating.only(varies_by_cluster)
    compares_slopes = sample.has_groups and sample.x is not None  # what varies is then a slope, not the gap in slopes
    if case == "varies" and varied.members and sample.group_count <= 2 and not compares_slopes:

        def reversed_share(drawn: Quantities) -> np.ndarray:
            """Each of two groups has an effect of its own in a cluster, so their difference has twice the variance."""
            return ndtr(-np.sign(mean) * drawn["effect"][:, 0] / (np.sqrt(sample.group_count) * drawn[varying[0].name]))

        mean = varied.posterior(lambda drawn: drawn["effect"][:, 0]).median
        if (share := varied.posterior(reversed_share).median) > 1 / RARE:
            case, facts = "reverses", facts | {"one_in": round(1 / share)}
    return [*notes, Finding(code="cluster_variation", effect="note", case=case, facts=facts)]
