"""Each model of single rows becomes two of clusters: with one effect for all, and with an effect that varies."""

from dataclasses import replace

import numpy as np

from bayesbrief.data.observations import Observations
from bayesbrief.designs.clusters.structure import Variation, hierarchy, variations, with_detectable_variation
from bayesbrief.designs.link import Link
from bayesbrief.designs.points import Points
from bayesbrief.inference.anchoring import integrated, unanchored
from bayesbrief.inference.hierarchy import Hierarchy
from bayesbrief.inference.target import Target
from bayesbrief.models.candidate import Candidate

FAR_BEHIND = 40
VARYING_ODDS = 3.0  # a few clusters cannot show that an effect varies, yet a range that ignored it would be too narrow


def with_clusters(
    candidates: list[Candidate], sample: Observations, points: Points, link: Link, widens_prior: bool
) -> list[Candidate]:
    structures = {False: hierarchy(sample, points, link, [], widens_prior)}
    if varying := variations(sample):
        varied = hierarchy(sample, points, link, varying, widens_prior)
        structures[True] = with_detectable_variation(varied, _information(candidates[0].target, varied, link))
    is_normal = link.is_identity and not points.response
    clustered = [
        replace(
            each,
            name=f"{each.name}_varying" if varies else each.name,
            target=integrated(each.target, structure, is_normal, is_curved=not link.is_identity),
            priors=each.priors | _described(structure, varying, sample.clustered_by, link),
            weight=each.weight * (VARYING_ODDS if varies else 1),
            varies_by_cluster=varies,
        )
        for varies, structure in structures.items()
        for each in candidates
    ]
    peaks = np.array([each.target.log_density(each.target.starts)[0] for each in clustered])
    return [
        replace(each, target=replace(each.target, is_far_behind=bool(peak < peaks.max() - FAR_BEHIND)))
        for each, peak in zip(clustered, peaks, strict=True)
    ]


def _information(rows: Target, structure: Hierarchy, link: Link) -> np.ndarray:
    """By site, about its linear predictor: in units of the spread where there is one, and with no effects at all."""
    if link.is_identity:
        return structure.to_sites.sum(axis=1)
    function = unanchored(rows, structure)
    start = function.anchor
    return function.parabolas(start.point[None], rows.data, start.means[None], start.sds).precision[0]


def _described(
    structure: Hierarchy, varying: list[Variation], names: tuple[str, ...], link: Link
) -> dict[str, tuple[str, str]]:
    labels = [f"SD between levels of {name}" for name in names]
    labels += [f"SD of {'slopes' if each.is_slope else 'groups'} within {names[each.factor]}" for each in varying]
    unit = " × scale" if link.is_identity else ""
    return {
        each.name: (label, f"{'Half-Cauchy' if each.freedom == 1 else f'Half-t{each.freedom}'}({each.scale:g}{unit})")
        for each, label in zip(structure.components, labels, strict=False)
    }
