"""The study's rates with their Monte Carlo errors, set against the targets."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from datetime import date
from itertools import chain

import numpy as np
from scipy import stats

from bayesbrief.calibration.scenarios import (
    CLUSTER_PARTS,
    FAMILY_PARTS,
    LOOK_PARTS,
    METHODS,
    POWER_SHIFT,
    SCENARIOS,
    FamilyRun,
    Part,
    Run,
    Scenario,
)
from bayesbrief.results.study import FamilyRates, Measure, Power, Ranks, Rate, ScenarioRates, Study, Target

FALSE_ALARMS = 0.05
RESAMPLES = 500


def summarise(parts: list[Part], size: str, today: date) -> Study:
    runs = {part["part"]: part["runs"] for part in parts}
    scenarios = [_scenario(scenario, runs[name]) for name, scenario in SCENARIOS.items()]
    power = [_power(each, runs) for each in SCENARIOS.values() if each.measures_power and each.shift == POWER_SHIFT]
    looks = _rate([run["claims"] for part in LOOK_PARTS for run in runs[part]])
    families = _families([run for part in FAMILY_PARTS for run in runs[part]])
    clustered = {part: _families(runs[part]) for part in CLUSTER_PARTS}
    return Study(
        size=size,
        produced=today.isoformat(),
        targets=[*_targets(scenarios, power, looks), *_family_targets(families), *_cluster_targets(clustered)],
        families=[*families, *chain(*clustered.values())],
        scenarios=scenarios,
        power=power,
        ranks=[_ranks(name, [run[name] for run in runs["ranks"]]) for name in runs["ranks"][0]],
    )


def _families(runs: list[FamilyRun]) -> list[FamilyRates]:
    found = []
    for family in dict.fromkeys(run["family"] for run in runs):
        own = [run for run in runs if run["family"] == family]
        found.append(
            FamilyRates(
                family=family,
                false_claims=_rate([run["claims"] for run in own if not run["shift"]]),
                claims=_rate([run["claims"] for run in own if run["shift"]]),
                covers=_rate([run["covers"] for run in own if run["covers"] is not None]),
                no_answer=_rate([run["covers"] is None for run in own]),
            )
        )
    return found


def _family_targets(families: list[FamilyRates]) -> Iterator[Target]:
    yield _target("false_claims_by_family", {each.family: each.false_claims for each in families}, None, 0.01)
    yield _target("coverage_by_family", {each.family: each.covers for each in families}, 0.93, 0.98)


def _cluster_targets(parts: dict[str, list[FamilyRates]]) -> Iterator[Target]:
    """With six clusters a range must allow for variation that it cannot see, so its coverage has no ceiling."""
    few, many = (
        [each for part, rates in parts.items() if (CLUSTER_PARTS[part][1] < 20) == is_few for each in rates]
        for is_few in (True, False)
    )
    yield _target("false_claims_in_clusters", {each.family: each.false_claims for each in few + many}, None, 0.015)
    yield _target("coverage_in_clusters", {each.family: each.covers for each in many}, 0.92, 0.98)
    yield _target("coverage_in_few_clusters", {each.family: each.covers for each in few}, 0.92, None)


def _ranks(quantity: str, ranks: list[float]) -> Ranks:
    counts, _ = np.histogram(ranks, 10, (0, 1))
    return Ranks(quantity=quantity, p_uniform=stats.kstest(ranks, "uniform").pvalue, counts=counts.tolist())


def _rate(flags: list[bool]) -> Rate:
    rate = float(np.mean(flags))
    return Rate(value=rate, error=np.sqrt(rate * (1 - rate) / len(flags)), runs=len(flags))


def _scenario(scenario: Scenario, runs: list[Run]) -> ScenarioRates:
    return ScenarioRates(
        **asdict(scenario),
        name=scenario.name,
        claims={method: _rate([run["methods"][method][0] for run in runs]) for method in METHODS},
        covers={
            which: _rate([run["covers"][which] for run in runs if run["covers"]]) for which in ("named", "average")
        },
        withheld=_rate([run["verdict"] == "withheld" for run in runs]),
    )


def _power(scenario: Scenario, runs: dict[str, list[Run]]) -> Power:
    """Detection rates when every method's threshold is set to give 5% false alarms on the matching null."""
    null, shifted = (
        np.array([[run["methods"][method][1] for method in METHODS] for run in runs[each.name]])
        for each in (replace(scenario, shift=0), scenario)
    )

    def rates(null: np.ndarray, shifted: np.ndarray) -> np.ndarray:
        found = np.mean(shifted > np.quantile(null, 1 - FALSE_ALARMS, axis=0), axis=0)
        return np.append(found, found[0] / max(found[-1], 1 / len(shifted)))

    rng = np.random.default_rng(0)
    errors = np.std(
        [rates(rng.choice(null, len(null)), rng.choice(shifted, len(shifted))) for _ in range(RESAMPLES)], axis=0
    )
    entries = [
        Rate(value=value, error=error, runs=len(shifted))
        for value, error in zip(rates(null, shifted), errors, strict=True)
    ]
    return Power(shape=scenario.shape, detects=dict(zip(METHODS, entries, strict=False)), against_welch=entries[-1])


def _targets(scenarios: list[ScenarioRates], power: list[Power], looks: Rate) -> Iterator[Target]:
    """Coverage uses only scenarios with enough runs to judge it."""
    nulls = [each for each in scenarios if not each.shift]
    symmetric = [each for each in nulls if each.shape != "skewed"]
    skewed = [each for each in nulls if each.shape == "skewed"]
    identical_skewed = [each for each in skewed if each.ratio == 1]
    large = [each for each in scenarios if each.shape != "skewed" and min(each.sizes) >= 20]
    large = [each for each in large if not each.shift or SCENARIOS[each.name].measures_power]

    def claims(chosen: list[ScenarioRates]) -> dict[str, Rate]:
        return {each.name: each.claims["bayesbrief"] for each in chosen}

    yield _target("false_claims", claims(symmetric), None, 0.01)
    yield _target("false_claims_skewed", claims(identical_skewed), None, 0.02)
    yield _target("false_claims_over_looks", {"10 to 200 per group": looks}, None, 0.05)
    yield _target("coverage", {each.name: each.covers["named"] for each in large}, 0.93, 0.97)
    yield _target("coverage_of_average", {each.name: each.covers["average"] for each in skewed}, 0.9, None)
    for each, least in zip(power, (0.95, 2), strict=True):
        target = _target("detection", {"30 per group": each.against_welch}, least, None)
        yield target.changed(shape=each.shape, is_rate=False)


def _target(measure: Measure, found: dict[str, Rate], low: float | None, high: float | None) -> Target:
    """Judged on its worst scenario."""

    def shortfall(name: str) -> float:
        value = found[name].value
        return max(-np.inf if low is None else low - value, -np.inf if high is None else value - high)

    worst = max(found, key=shortfall)
    is_met, rate = shortfall(worst) <= 1e-12, found[worst]
    return Target(measure=measure, scenario=worst, is_met=is_met, low=low, high=high, is_rate=True, **dict(rate))
