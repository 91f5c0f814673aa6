"""Two groups of measurements in awkward shapes, with four textbook methods on the same data."""

import numpy as np
from scipy import stats

from bayesbrief.calibration.pipeline import Analysed, analyse, scored
from bayesbrief.calibration.scenarios import METHODS, Run, Scenario
from bayesbrief.calibration.tables import Rng, as_exported, of_arms
from bayesbrief.decision.table import side_of
from bayesbrief.models.ensemble import Ensemble
from bayesbrief.results.verdict import LOG_STRONG

SKEW = 0.75  # SD of the logs; skewness 3.3
RATING_SD = 0.8
LOOK_SIZES = range(10, 201, 10)
NO_CHANCE_OF_A_CLAIM = 0.03  # a look with a larger p value is not analysed; a claim needs about 0.005
NO_LIKELY_ERROR, THINNING = 0.09, 15
TRIM = 0.1
NO_EVIDENCE = -1000.0  # the score of a method that gave no answer


def scenario_run(scenario: Scenario, index: int, rng: Rng) -> Run | None:
    """With no difference, nearly every false claim and missed range comes with a small p value.

    So of the other tables one in `THINNING` is analysed, and weighs that much: two-phase sampling, which is unbiased.
    """
    groups = draw_groups(scenario, rng)
    trim = 0 if scenario.focus or scenario.shape == "ratings" else TRIM  # their verdicts follow the plain mean
    is_thinned = not scenario.shift and _least_p_value(groups, trim) > NO_LIKELY_ERROR
    if is_thinned and index % THINNING:
        return None
    trial = of_arms(groups, {"focus": scenario.focus}, true_mean_difference(scenario))
    analysed = analyse(as_exported(trial, rng), rng)
    run = scored(analysed, trial.truth)
    run["weight"], run["methods"] = THINNING if is_thinned else 1, _by_method(analysed, run["claims"])
    if analysed.first and (average := analysed.first.average):
        run["covers_average"] = bool(average.hdi[0] <= trial.truth <= average.hdi[1])
    return run


def ever_claims(rng: Rng) -> bool:
    """Whether any of 20 looks at growing Normal groups with no difference ends in a claim."""
    arms = rng.normal(size=(2, LOOK_SIZES[-1]))
    looks = (list(arms[:, :size]) for size in LOOK_SIZES)
    promising = (groups for groups in looks if _least_p_value(groups, TRIM) < NO_CHANCE_OF_A_CLAIM)
    return any(analyse(as_exported(of_arms(groups, {}), rng), rng).claims for groups in promising)


def draw_groups(scenario: Scenario, rng: Rng) -> list[np.ndarray]:
    groups = []
    for size, shift, scale in zip(scenario.sizes, (0, scenario.shift), (1, scenario.ratio), strict=True):
        noise = rng.normal(size=size)
        if scenario.shape == "outliers":
            noise *= np.where(rng.random(size) < 0.1, 10, 1)
        elif scenario.shape == "skewed":
            noise = (np.exp(SKEW * noise) - stats.lognorm.mean(SKEW)) / stats.lognorm.std(SKEW)
        values = shift + scale * noise
        groups.append(np.round(3 + RATING_SD * values).clip(1, 5) if scenario.shape == "ratings" else values)
    return groups


def true_mean_difference(scenario: Scenario) -> float:
    if scenario.shape != "ratings":
        return scenario.shift
    return float(
        stats.norm.sf([1.5, 2.5, 3.5, 4.5], 3 + RATING_SD * scenario.shift, RATING_SD * scenario.ratio).sum() - 2
    )


def _least_p_value(groups: list[np.ndarray], trim: float) -> float:
    """Of Welch's test, and of Yuen's for trimmed means."""
    return min(stats.ttest_ind(*groups, equal_var=False, trim=each).pvalue for each in {0, trim})


def _by_method(analysed: Analysed, claims: bool) -> dict[str, tuple[bool, float]]:
    """Whether each claims a difference, and a score that rises with its evidence for one."""
    if not analysed.prepared:
        return dict.fromkeys(METHODS, (False, NO_EVIDENCE))
    ensemble, judged = analysed.comparisons[0].ensemble, analysed.first
    classical = analysed.prepared.setup.on(analysed.prepared.complete).classical().model_dump()
    return {
        "bayesbrief": (claims, judged.log_bf10 if judged and judged.log_bf10 is not None else NO_EVIDENCE),
        "normal": _single_model(ensemble, "normal"),
        "student_t": _single_model(ensemble, "student_t"),
        "jzs": (bool(classical["jzs_log_bf10"] >= LOG_STRONG), classical["jzs_log_bf10"]),
        "welch": (bool(classical["p_value"] < 0.05), -classical["p_value"]),
    }


def _single_model(ensemble: Ensemble, likelihood: str) -> tuple[bool, float]:
    """The textbook use of one model with a mean and a scale per group: does its 95% HDI leave out zero?"""
    single = ensemble.having(likelihood=likelihood, means="separate", spreads="separate")
    if not single.members:
        return False, 0.0
    posterior = single.posterior(ensemble.models.units.difference)
    return bool(side_of(posterior.hdi(0.95))), abs(posterior.median) / posterior.normal_sd
