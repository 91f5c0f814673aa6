"""The random effects that a layout calls for, and their priors."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from bayesbrief.data.codes import lies_within
from bayesbrief.data.observations import Observations
from bayesbrief.designs.clusters.cells import values_if_constant
from bayesbrief.designs.compression import number_cells
from bayesbrief.designs.link import Link
from bayesbrief.designs.points import Points
from bayesbrief.errors import InputError
from bayesbrief.inference.hierarchy import Component, Hierarchy

LEVEL_SCALE, LINK_LEVEL_SCALE = 0.5, 1.0
WIDEST_VARIATION = 0.35
LOGISTIC_VARIANCE = np.pi**2 / 3
FEWEST_COMPARING, UNEVEN = 2, 1.25
MOST_SHARED_EFFECTS = 500


@dataclass(frozen=True)
class Variation:
    """How the effect can differ between the clusters of one factor."""

    factor: int
    is_slope: bool

    @property
    def name(self) -> str:
        return f"{'slope' if self.is_slope else 'difference'}_sd_{self.factor}"


def check_cluster_counts(sample: Observations) -> None:
    """A group that has one cluster to itself cannot be told from that cluster."""
    for name, codes in zip(sample.clustered_by, [] if sample.clusters is None else sample.clusters.T, strict=True):
        if sample.x is not None and not sample.has_groups and not _comparing(sample.x, codes) and len(set(codes)) < 3:
            raise InputError(
                f"The predictor only differs between two values of '{name}', which is too few. Collect more."
            )
        if sample.group_count > 1 and lies_within(codes, sample.group) and len(set(codes)) == sample.group_count:
            raise InputError(
                f"Each group is a single '{name}', so a difference between the groups cannot be told from one between "
                "those. Collect more of them or, to compare just these, remove `cluster`."
            )


def spreads_could_matter(sample: Observations) -> bool:
    """Where groups meet within clusters in equal numbers they cannot, and without repeats there they cannot be told."""
    assert sample.cluster is not None
    cell = number_cells(sample.cluster, sample.group)
    repeats = np.bincount(sample.group, np.bincount(cell, sample.weight)[cell] > 1) > 0
    varies = np.bincount(sample.group, np.isnan(values_if_constant(sample.y, cell))[cell]) > 0
    if lies_within(sample.cluster, sample.group):  # a group's spread must have something to keep it from 0
        return bool((varies == repeats).all()) and all(len(tally.values) > 1 for tally in sample.tallies)
    has_repeats = varies.all() and sample.weight.sum() >= 2 * (cell.max() + 1)
    return bool(has_repeats and sample.sizes.max() > UNEVEN * sample.sizes.min())


def variations(sample: Observations) -> list[Variation]:
    """Where clusters hold a comparison of their own, with rows to spare. Within a nest, only the outermost such."""
    assert sample.clusters is not None
    assert sample.arm is not None
    factors = [number_cells(codes) for codes in sample.clusters.T]
    found: list[Variation] = []
    for index, codes in enumerate(factors):
        if any(lies_within(codes, factors[outer.factor]) for outer in found):
            continue
        arms = number_cells(codes, sample.arm)
        spare = sample.weight.sum() / (arms.max() + 1)
        if sample.x is not None and spare > 2 and _comparing(sample.x, arms) >= FEWEST_COMPARING:
            found.append(Variation(index, is_slope=True))
        is_stated = any(lies_within(arms, other) and lies_within(other, arms) for other in factors)
        if spare > 1 and not is_stated and _comparing(sample.arm, codes) >= FEWEST_COMPARING:
            found.append(Variation(index, is_slope=False))
    return found


def hierarchy(
    sample: Observations, points: Points, link: Link, varying: list[Variation], widens_prior: bool
) -> Hierarchy:
    """`widens_prior` is false where the analyst has stated the prior in the outcome's units."""
    assert sample.clusters is not None
    assert sample.arm is not None
    assert points.example is not None
    example, group = points.example.ravel(), np.repeat(np.arange(len(points.y)), points.y.shape[1])
    factors, arm = [number_cells(codes) for codes in sample.clusters[example].T], sample.arm[example]
    x = points.x.ravel() if any(each.is_slope for each in varying) else np.zeros(len(example))
    site = number_cells(*factors, *([arm, x] if varying else []))
    cell = np.empty(site.max() + 1, int)  # one of each site
    cell[site] = np.arange(len(site))
    compared = points.x.ravel() if points.x.size else arm

    components, logistic = [], (link.name == "logit") / LOGISTIC_VARIANCE
    for index, codes in enumerate(factors):
        # Between clusters, a standardised difference is one in total SDs. An odds ratio is diluted by every effect.
        is_between = _comparing(compared, codes) <= (codes.max() + 1) / 2
        dilution = widens_prior * (float(is_between) if link.is_identity else logistic)
        own_group = group[cell] if lies_within(factors[0], group) and lies_within(codes, group) else None
        prior: tuple[Literal[1, 2], float] = (1, LEVEL_SCALE) if link.is_identity else (2, LINK_LEVEL_SCALE)
        components.append(Component(f"level_sd_{index}", codes[cell], np.ones(len(cell)), own_group, *prior, dilution))
    dilution = widens_prior * (1.0 if link.is_identity else logistic)
    for each in varying:
        level, multiplier = (
            number_cells(factors[each.factor], arm)[cell],
            x[cell] if each.is_slope else np.ones(len(cell)),
        )
        components.append(Component(each.name, level, multiplier, None, 1, WIDEST_VARIATION, dilution))
    _refuse_too_many(components, factors[0][cell], sample.clustered_by)
    kept = np.unique(sample.clusters[example, 0])
    own_size = np.bincount(sample.clusters[:, 0], sample.weight)[kept]
    copies = np.round(np.bincount(factors[0], points.weights.ravel()) / own_size)
    weights = points.weights.ravel() / copies[factors[0]]
    return Hierarchy(site, weights, factors[0][cell], kept, copies, components, len(points.y))


def with_detectable_variation(varied: Hierarchy, information: np.ndarray) -> Hierarchy:
    """Narrows the prior on each varying effect to a typical cluster's standard error, given each site's information.

    A prior far wider than what large clusters can detect would let the constant effect win when it should not.
    """

    def narrowed(each: Component) -> Component:
        by_level = np.bincount(each.level, information * each.multiplier**2)
        typical = np.quantile(
            by_level[each.level],
            0.5,
            weights=varied.copies[varied.cluster] / np.bincount(each.level)[each.level],
            method="inverted_cdf",
        )
        return replace(each, scale=float(f"{min(each.scale, typical**-0.5):.2g}"))

    return replace(varied, components=[c if c.name.startswith("level") else narrowed(c) for c in varied.components])


def _comparing(values: np.ndarray, codes: np.ndarray) -> int:
    """The number of clusters within which the values vary."""
    return int(np.isnan(values_if_constant(values, codes)).sum())


def _refuse_too_many(components: list[Component], cluster: np.ndarray, names: tuple[str, ...]) -> None:
    """All but the largest set of effects are solved for together, within a cluster or, if crossed, across them."""
    is_nested = all(lies_within(each.level, cluster) for each in components)
    block = cluster if is_nested else np.zeros_like(cluster)
    _, *rest = sorted(components, key=lambda each: -each.level.max())
    shared = sum(np.bincount(block[np.unique(each.level, return_index=True)[1]]).max() for each in rest)
    if shared > MOST_SHARED_EFFECTS:
        raise InputError(
            f"Apart from the most numerous, these clusters need {shared:,} effects that bear on each other; the limit "
            f"is {MOST_SHARED_EFFECTS}. Keep the one that matters most, as in `cluster: {names[0]}`."
        )
