"""Simulated datasets, put through the product's own screening, models and verdict."""

import zlib
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import stats

from bayesbrief.calibration.clustered import clustered_runs
from bayesbrief.calibration.families import family_runs
from bayesbrief.calibration.fitting import fit_quickly, quick_engine
from bayesbrief.calibration.scenarios import (
    CLUSTER_PARTS,
    FAMILY_PARTS,
    LOOK_PARTS,
    METHODS,
    QUICK_SHARE,
    SCENARIOS,
    Part,
    Run,
    Scenario,
)
from bayesbrief.checks.extremes import set_aside_absurd
from bayesbrief.config.analysis import Focus
from bayesbrief.config.prior import Prior
from bayesbrief.data.observations import Observations
from bayesbrief.decision.judge import Judge
from bayesbrief.decision.table import side_of
from bayesbrief.designs import Groups
from bayesbrief.evidence.comparison import Comparison
from bayesbrief.families.continuous import CONTINUOUS
from bayesbrief.families.continuous.models import EFFECT_SCALE, NU_RATE, NU_SHAPE
from bayesbrief.families.family import Choice, Options, Setup
from bayesbrief.inference.weights import normalised
from bayesbrief.models.ensemble import Ensemble, Member
from bayesbrief.results.comparison import Judgement
from bayesbrief.results.verdict import CLAIMS, LOG_STRONG

SKEW = 0.75  # SD of the logs; skewness 3.3
RATING_SD = 0.8
LOOK_SIZES = range(10, 201, 10)
NO_CHANCE_OF_A_CLAIM = 0.1  # looks with larger p values by both tests are not fitted; a claim needs about 0.005


def simulate_part(part: str, size: str) -> Part:
    rng = np.random.default_rng(zlib.crc32(part.encode()))
    share = QUICK_SHARE if size == "quick" else 1
    runs: list[Any]
    if part in SCENARIOS:
        runs = [compare_methods(SCENARIOS[part], rng) for _ in range(round(share * SCENARIOS[part].runs))]
    elif part in LOOK_PARTS:
        runs = [{"claims": ever_claims(rng)} for _ in range(round(share * 1000 / len(LOOK_PARTS)))]
    elif part in CLUSTER_PARTS:
        runs = clustered_runs(part, share, rng)
    elif part in FAMILY_PARTS:
        runs = family_runs(share / len(FAMILY_PARTS), rng)
    else:
        runs = [ranks_of_truth(rng) for _ in range(round(share * 2000))]
    return {"part": part, "runs": runs}


def compare_methods(scenario: Scenario, rng: np.random.Generator) -> Run:
    """Per method: whether it claims a difference, and a score that rises with its evidence for one."""
    sample = two_groups(*draw_groups(scenario, rng))
    comparison, judged = judge(sample, scenario.focus, rng)
    if not (judged and judged.average):
        return {"methods": dict.fromkeys(METHODS, (False, 0.0)), "verdict": "withheld", "covers": {}}
    classical = CONTINUOUS.classical(comparison.setup.on(sample)).model_dump()
    methods = {
        "bayesbrief": (judged.verdict in CLAIMS, judged.log_bf10),
        "normal": _single_model(comparison.ensemble, "normal"),
        "student_t": _single_model(comparison.ensemble, "student_t"),
        "jzs": (classical["jzs_log_bf10"] >= LOG_STRONG, classical["jzs_log_bf10"]),
        "welch": (classical["p_value"] < 0.05, -classical["p_value"]),
    }
    truth = true_mean_difference(scenario)
    covers = {
        name: each.hdi[0] <= truth <= each.hdi[1] for name, each in (("named", judged), ("average", judged.average))
    }
    return {"methods": methods, "verdict": judged.verdict, "covers": covers}


def ever_claims(rng: np.random.Generator) -> bool:
    """Whether any of 20 looks at growing Normal groups with no difference ends in a claim."""
    first, second = rng.normal(size=(2, LOOK_SIZES[-1]))
    for size in LOOK_SIZES:
        groups = first[:size], second[:size]
        if min(stats.ttest_ind(*groups).pvalue, stats.mannwhitneyu(*groups).pvalue) > NO_CHANCE_OF_A_CLAIM:
            continue
        _, judged = judge(two_groups(*groups), None, rng)
        if judged and judged.verdict in CLAIMS:
            return True
    return False


def ranks_of_truth(rng: np.random.Generator, size: int = 15) -> dict[str, float]:
    """Simulation-based calibration of the largest model (Talts et al. 2018): each rank should be uniform.

    Location and scale have flat priors, under which any fixed true values give uniform ranks.
    """
    nu, log_ratio, delta = 1 + rng.gamma(NU_SHAPE, 1 / NU_RATE), rng.normal(), EFFECT_SCALE * rng.standard_cauchy()
    scales = np.exp(np.array([-0.5, 0.5]) * log_ratio)
    difference = delta * np.sqrt(np.mean(scales**2))
    groups = np.array([[0], [difference]]) + scales[:, None] * rng.standard_t(nu, (2, size))
    models = _setup(two_groups(*groups), None).models()
    largest = models.candidates[-1]
    # The ranks are uniform only under the very prior that the truth came from, so it must not be widened.
    target = replace(largest.target, data={**largest.target.data, "ratio_sd": np.asarray(1.0)})
    member = Member(replace(largest, target=target), quick_engine(rng).fit(target))
    drawn, units = member.quantities, models.units
    pairs = {
        "difference": (units.difference(drawn), difference),
        "baseline centre": (units.levels(drawn)[:, 0], 0),
        "baseline scale": (units.scale * drawn["spread"][:, 0], scales[0]),
        "ratio of scales": (drawn["log_scale_ratio"][:, 0], log_ratio),
        "nu": (drawn["nu"], nu),
    }
    return {name: float(normalised(member.fit.log_weights) @ (draws < truth)) for name, (draws, truth) in pairs.items()}


def judge(sample: Observations, focus: Focus | None, rng: np.random.Generator) -> tuple[Comparison, Judgement | None]:
    """No judgement when the fit failed its checks."""
    setup, _ = CONTINUOUS.choose(_setup(set_aside_absurd(sample, sample, str)[0], focus))
    setup, _ = CONTINUOUS.reconsider(setup)
    comparison = fit_quickly(setup, rng)
    evidence = comparison.sound_evidence()
    return comparison, Judge(has_focus=focus is not None)(evidence) if evidence else None


def _setup(sample: Observations, focus: Focus | None) -> Setup:
    return Setup(sample, Groups(), CONTINUOUS, Options(Prior(), focus), Choice(CONTINUOUS.likelihoods))


def two_groups(first: np.ndarray, second: np.ndarray) -> Observations:
    y, group = np.append(first, second), np.repeat([0, 1], [len(first), len(second)])
    return Observations(("A", "B"), y, np.ones(len(y)), group, np.arange(len(y)), has_groups=True)


def draw_groups(scenario: Scenario, rng: np.random.Generator) -> list[np.ndarray]:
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


def _single_model(ensemble: Ensemble, likelihood: str) -> tuple[bool, float]:
    """The textbook use of one model with a mean and a scale per group: does its 95% HDI leave out zero?"""
    single = ensemble.having(likelihood=likelihood, means="separate", spreads="separate")
    if not single.members:
        return False, 0.0
    posterior = single.posterior(ensemble.models.units.difference)
    return bool(side_of(posterior.hdi(0.95))), abs(posterior.median) / posterior.normal_sd
