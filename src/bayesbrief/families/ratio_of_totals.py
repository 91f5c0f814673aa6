"""One total over another, such as revenue per order: Normal models of each unit's delta-method value."""

from dataclasses import replace

import numpy as np

from bayesbrief.config.analysis import Analysis
from bayesbrief.data.observations import Observations
from bayesbrief.data.outcome import Outcome, holds_amounts
from bayesbrief.data.rows import EXPOSURE, RESPONSE
from bayesbrief.data.totals import AMOUNT, describe_totals, keeping_amounts, own_ratios, totals, unpaired, with_exposure
from bayesbrief.designs.arrange import Arranged
from bayesbrief.designs.delta_method import linearised
from bayesbrief.designs.link import Link
from bayesbrief.errors import InputError
from bayesbrief.estimands import Estimand
from bayesbrief.families.binary import SHARES
from bayesbrief.families.binary.events import read_events
from bayesbrief.families.continuous import FEW_NON_ZERO, Continuous
from bayesbrief.families.continuous.ties import constant_groups
from bayesbrief.families.family import CONVENTIONAL_SHARE, Chosen, Family, Quantity, Setup, Simulated
from bayesbrief.models.candidate import ModelSet, Quantities, Units
from bayesbrief.results.base import OpenInterval
from bayesbrief.results.data import Binned, Dots, GroupSummary, Inferred
from bayesbrief.results.finding import Fact
from bayesbrief.results.models import Classical
from bayesbrief.sources.reading import Table

RATIO_OF_TOTALS = Estimand("ratio_of_totals", "own")


class RatioOfTotals(Continuous):
    """The values depend on all the rows, so each refit works them out again."""

    likelihoods = ("normal",)
    picture = "rates"
    voice = "per"
    is_variant = True
    may_be_mostly_zero = False

    def is_asked_for(self, analysis: Analysis) -> bool:
        return bool(analysis.per) and analysis.kind != "count"

    def read(self, table: Table, analysis: Analysis, earlier: Inferred | None) -> Outcome:
        if _is_yes_or_no(table, analysis, earlier):
            return with_exposure(replace(read_events(table, analysis, earlier), kind="binary"), table, analysis)
        return with_exposure(replace(super().read(table, analysis, earlier), kind=analysis.kind), table, analysis)

    def for_layout(self, arranged: Arranged) -> tuple[Family, Observations]:
        rows = arranged.frame
        is_share = (rows[RESPONSE + EXPOSURE] == 1).all() and rows["y"].isin((0, 1)).all()
        return SHARE_OF_ROWS if is_share else self, linearised(keeping_amounts(arranged.sample))

    def check_settings(self, setup: Setup) -> None:
        sample = unpaired(setup.sample)
        if setup.options.focus == "typical":
            raise InputError("`per` compares totals, which have no typical case. Remove `focus` or `per`.")
        if np.bincount(sample.group, sample.weight * (sample.response[EXPOSURE] > 0)).min() < 2:
            raise InputError(
                f"A group has '{setup.options.per}' above 0 only once, which does not show how much its ratio varies. "
                "Collect more or, if the outcome counts separate events, set `kind: count`."
            )
        super().check_settings(setup)

    def working(self, sample: Observations) -> tuple[Observations, Link]:
        return linearised(sample), self.link

    def choose(self, setup: Setup) -> Chosen:
        return setup, constant_groups(own_ratios(setup.sample))

    def reconsider(self, setup: Setup) -> Chosen:
        return _linearised(setup), []

    def models(self, setup: Setup) -> ModelSet:
        return super().models(_linearised(setup))

    def estimand(self, is_about_average: bool) -> Estimand:
        return RATIO_OF_TOTALS

    def quantities(self, setup: Setup, units: Units, reported: Quantities) -> dict[str, Quantity]:
        """The spread of the values is no spread of the outcome, so it is not reported."""
        return Family.quantities(self, setup, units, reported)

    def prior_free_interval(self, setup: Setup) -> OpenInterval | None:
        sample = unpaired(setup.sample)
        non_zero = np.bincount(sample.group, sample.weight * (sample.response[AMOUNT] != 0))
        return (None, None) if non_zero.min() < FEW_NON_ZERO else None

    def classical(self, setup: Setup) -> Classical:
        return super().classical(_linearised(setup))

    def summaries(self, setup: Setup) -> list[GroupSummary]:
        return describe_totals(setup.sample)

    def pictured(self, setup: Setup) -> tuple[Dots, Binned]:
        return super().pictured(setup.on(own_ratios(setup.sample)))

    def has_true_zero(self, setup: Setup) -> bool:
        return bool(unpaired(setup.sample).response[AMOUNT].min() >= 0)

    def facts(self, setup: Setup) -> dict[str, Fact]:
        return {"per": str(setup.options.per)}

    def conventional_size(self, setup: Setup) -> float:
        baseline = setup.design.reference or totals(setup.sample, AMOUNT)[0] / totals(setup.sample, EXPOSURE)[0]
        is_relative = self.has_true_zero(setup) and baseline > 0
        return CONVENTIONAL_SHARE * baseline if is_relative else super().conventional_size(setup)

    def simulate(self, shift: np.ndarray, rng: np.random.Generator) -> Simulated:
        """Customers differ in how often they order and in how much they spend each time."""
        levels, orders = 50 + 20 * shift, rng.geometric(0.3, len(shift))
        spent = rng.gamma(4 * orders, levels / 4) * rng.gamma(25, 1 / 25, len(shift))
        return Simulated({"y": spent, "orders": orders}, {"per": "orders"}, levels)


class ShareOfRows(RatioOfTotals):
    """Yeses over rows, where a subject has several."""

    scale = "proportion"

    def check_settings(self, setup: Setup) -> None:
        SHARES.check_settings(setup)
        super().check_settings(setup)


FAMILY = RATIOS = RatioOfTotals()
SHARE_OF_ROWS = ShareOfRows()


def _is_yes_or_no(table: Table, analysis: Analysis, earlier: Inferred | None) -> bool:
    """Two amounts other than 0 and 1, such as two prices, are still amounts to add up."""
    name = str(analysis.outcome)
    if analysis.kind:
        return analysis.kind == "binary"
    if analysis.event or not holds_amounts(table, name):
        return True
    is_new_or_was = earlier is None or earlier.kind in (None, "binary")
    return is_new_or_was and bool(np.isin(np.nan_to_num(table.numbers(name, "outcome")), (0, 1)).all())


def _linearised(setup: Setup) -> Setup:
    return replace(setup, sample=linearised(setup.sample))
