"""An outcome that is measured against another column: reading that column, and each group's two totals."""

from dataclasses import replace

import numpy as np

from bayesbrief.config.analysis import ROWS, Analysis
from bayesbrief.data.description import describe_groups
from bayesbrief.data.observations import Covariate, Observations
from bayesbrief.data.outcome import Outcome
from bayesbrief.data.rows import EARLIER_EXPOSURE, EXPOSURE
from bayesbrief.errors import InputError, private
from bayesbrief.results.data import GroupSummary
from bayesbrief.sources.reading import Table

AMOUNT = "amount"  # the role of the outcome as recorded, once `y` holds a ratio
EARLIER_AMOUNT = "earlier_amount"


def with_exposure(outcome: Outcome, table: Table, analysis: Analysis) -> Outcome:
    name = str(analysis.per)
    exposure = np.ones(len(table)) if name == ROWS else table.numbers(name, "per")
    if (negative := np.flatnonzero(exposure < 0)).size:
        value = private(f"{exposure[negative[0]]:g}", "a negative number")
        raise InputError(
            f"Column '{name}' (`per`) cannot be below 0, but {table.locate(negative[0])} holds {value}. "
            f"Correct it, or leave it out with `where: {{{name}: {{min: 0}}}}`."
        )
    return replace(outcome, response={EXPOSURE: (name, exposure)})


def keeping_amounts(sample: Observations) -> Observations:
    amounts = {AMOUNT: sample.y}
    if sample.before is not None:
        amounts = {AMOUNT: sample.before + sample.y, EARLIER_AMOUNT: sample.before}
    return replace(sample, response={**sample.response, **amounts})


def unpaired(sample: Observations) -> Observations:
    """Pairs as two groups, with all the earlier halves first. Any other sample stays as it is."""
    if sample.before is None:
        return sample
    halves = {AMOUNT: EARLIER_AMOUNT, EXPOSURE: EARLIER_EXPOSURE}
    response = {role: np.append(sample.response[earlier], sample.response[role]) for role, earlier in halves.items()}
    weight, row, group = np.tile(sample.weight, 2), np.tile(sample.row, 2), np.repeat([0, 1], len(sample.y))
    return Observations(sample.labels, response[AMOUNT], weight, group, row, response=response, has_groups=True)


def totals(sample: Observations, role: str) -> np.ndarray:
    """One for each label."""
    sample = unpaired(sample)
    return np.bincount(sample.group, sample.weight * sample.response[role], sample.group_count)


def own_ratios(sample: Observations) -> Observations:
    """Each observation's amount over its own exposure, for those that have any."""
    sample = unpaired(sample)
    exposed = sample if sample.response[EXPOSURE].all() else sample.take(sample.response[EXPOSURE] > 0)
    ratios = exposed.response[AMOUNT] / exposed.response[EXPOSURE]
    return exposed if np.array_equal(ratios, exposed.y) else replace(exposed, y=ratios)


def amounts_beside_exposure(sample: Observations, exposure: np.ndarray) -> Observations:
    """The amounts as the outcome, with `exposure` as a last covariate whose form is settled."""
    covariates = [] if sample.covariates is None else [sample.covariates]
    adjusted = (*sample.adjusted, Covariate(EXPOSURE, "log"))
    return replace(
        sample, y=sample.response[AMOUNT], covariates=np.column_stack([*covariates, exposure]), adjusted=adjusted
    )


def describe_totals(sample: Observations) -> list[GroupSummary]:
    """The mean is the ratio of the totals. The spread and the range are those of the observations' own ratios."""
    sample = unpaired(sample)
    described = zip(
        describe_groups(own_ratios(sample)), sample.sizes, totals(sample, AMOUNT), totals(sample, EXPOSURE), strict=True
    )
    return [
        group.changed(n=round(n), mean=amount / per, level=amount / per, totals={"outcome": amount, "per": per})
        for group, n, amount, per in described
    ]
