"""Which of the other groups lend their rows to a contrast's models."""

from dataclasses import replace
from typing import TYPE_CHECKING

from bayesbrief.data.observations import Observations
from bayesbrief.designs.once import once_per_sample
from bayesbrief.designs.other_groups import alike_groups, can_lend

if TYPE_CHECKING:
    from bayesbrief.families.family import Family, Setup

KNOWN_SPREAD_ROWS = 200  # with so many, knowing the spread exactly would narrow an interval by under 1%


def with_others(setup: Setup) -> Setup:
    """The setup's two groups come first, and then those that lend."""
    whole, family = setup.whole, setup.family
    if whole is None or not _has_something_to_learn(setup):
        return setup
    alike = _alike(whole, family)
    compared = [whole.labels.index(label) for label in setup.sample.labels]
    if not set(compared) <= set(alike):
        return setup
    others = [index for index in alike if index not in compared and can_lend(whole, index)]
    others = sorted(others, key=lambda index: -whole.sizes[index])[: family.most_lenders(whole)]
    return replace(setup.on(whole.of_groups(compared + others)), design=replace(setup.design, others=len(others)))


@once_per_sample
def _alike(whole: Observations, family: Family) -> list[int]:
    return alike_groups(*family.for_covariates(whole), family.shares_spread)


def _has_something_to_learn(setup: Setup) -> bool:
    sample, family = setup.sample, setup.family
    if family.is_analysts or not family.takes_covariates:  # their models have no place for the other groups' levels
        return False
    if sample.covariates is not None or sample.clusters is not None:
        return True
    return family.shares_spread and sample.sizes.sum() < KNOWN_SPREAD_ROWS
