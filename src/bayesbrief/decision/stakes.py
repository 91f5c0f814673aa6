"""What is at stake: the difference scaled up, and the cost of choosing before the answer is known."""

from collections.abc import Iterable, Sequence

import numpy as np

from bayesbrief.config.analysis import Impact
from bayesbrief.decision.judge import Judge
from bayesbrief.inference.posterior import PROBABILITIES, Posterior
from bayesbrief.results.comparison import AnyComparison, Comparison, Risk, ScaledDifference
from bayesbrief.results.finding import Finding
from bayesbrief.results.fit import Evidence, FitRecord

Z_95 = 1.96


def scaled_up(judged: AnyComparison, impact: Impact | None, findings: Sequence[Finding]) -> ScaledDifference | None:
    """Totals follow the average, so that is scaled when the typical case tells another story.

    Where the effect clearly varies between clusters, that in the average cluster says nothing of a total.
    """
    varies = any(each.code == "cluster_variation" and each.case in ("varies", "reverses") for each in findings)
    if not impact or varies or not isinstance(judged, Comparison):
        return None
    difference = judged.average if judged.average and judged.averages_differ else judged
    low, high = (impact.times * end for end in difference.hdi)
    return ScaledDifference(
        estimate=impact.times * difference.estimate, hdi=(low, high), is_of_average=difference is not judged
    )


def risk_of_choosing(evidence: Evidence, judge: Judge) -> Risk:
    """The expected loss of each choice, in the units of the difference."""
    difference = Posterior.from_stored(evidence.main.posterior)
    masses = np.gradient(PROBABILITIES) if difference.masses is None else difference.masses
    gains = judge.good_side * difference.values
    p_higher, p_lower = difference.p_above(0), difference.p_below(0)
    loss_with_group, loss_with_baseline = (float(np.average(each.clip(0), weights=masses)) for each in (-gains, gains))
    favours_group = loss_with_group < loss_with_baseline
    if judge.asks_no_worse:
        favours_group = (judge.p_harm(evidence) or 0) < 0.5
    return Risk(
        p_group_better=p_higher if judge.good_side > 0 else p_lower,
        p_baseline_better=p_lower if judge.good_side > 0 else p_higher,
        loss_with_group=loss_with_group,
        loss_with_baseline=loss_with_baseline,
        favours_group=favours_group,
    )


def cannot_be_told_from(fit: FitRecord, lead: int, rivals: Iterable[int]) -> list[str]:
    """The arms whose 95% interval against the leading one takes in 0, with both taken as Normal.

    The arms' levels share any uncertainty about covariates or clusters, and their differences share the baseline's.
    Either overstates the spread of the gap between two arms, so the smaller is used.
    """

    def centre_and_sds(index: int) -> tuple[float, np.ndarray]:
        evidence = fit.contrasts[index].evidence
        assert isinstance(evidence, Evidence)
        stored = [evidence.main.posterior, *(level.posterior for level in fit.levels[index + 1 : index + 2])]
        posteriors = list(map(Posterior.from_stored, stored))
        return posteriors[0].median, np.array([each.normal_sd for each in posteriors])

    def is_tied(rival: int) -> bool:
        (one, sds), (other, other_sds) = centre_and_sds(lead), centre_and_sds(rival)
        return abs(one - other) < Z_95 * np.hypot(sds, other_sds).min()

    return [fit.contrasts[rival].group for rival in rivals if rival != lead and is_tied(rival)]
