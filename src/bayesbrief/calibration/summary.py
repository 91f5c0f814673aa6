"""The study's rates with their Monte Carlo errors, set against the targets."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from datetime import date

import numpy as np
from scipy import stats

from bayesbrief.calibration.scenarios import LOOK_PARTS, POWER_SHIFT, SCENARIOS, Scenario
from bayesbrief.records import FORMAT_VERSION, Record, plain

METHODS = ("bayesbrief", "normal", "student_t", "jzs", "welch")
FALSE_ALARMS = 0.05
RESAMPLES = 500


def summarise(parts: list[Record], size: str, today: date) -> Record:
    runs = {part["part"]: part["runs"] for part in parts}
    scenarios = [_scenario(scenario, runs[name]) for name, scenario in SCENARIOS.items()]
    power = [_power(each, runs) for each in SCENARIOS.values() if each.measures_power and each.shift == POWER_SHIFT]
    looks = _rate([run["claims"] for part in LOOK_PARTS for run in runs[part]])
    ranks = {name: [run[name] for run in runs["ranks"]] for name in runs["ranks"][0]}
    return plain(
        {
            "format_version": FORMAT_VERSION,
            "name": "calibration",
            "size": size,
            "produced": today.isoformat(),
            "targets": list(_targets(scenarios, power, looks)),
            "scenarios": scenarios,
            "power": power,
            "ranks": [
                {
                    "quantity": name,
                    "p_uniform": stats.kstest(values, "uniform").pvalue,
                    "counts": np.histogram(values, 10, (0, 1))[0],
                }
                for name, values in ranks.items()
            ],
        }
    )


def _rate(flags: list[bool]) -> Record:
    rate = float(np.mean(flags))
    return {"value": rate, "error": np.sqrt(rate * (1 - rate) / len(flags)), "runs": len(flags)}


def _scenario(scenario: Scenario, runs: list[Record]) -> Record:
    return asdict(scenario) | {
        "name": scenario.name,
        "claims": {method: _rate([run["methods"][method][0] for run in runs]) for method in METHODS},
        "covers": {which: _rate([run["covers"][which] for run in runs]) for which in ("named", "average")},
        "withheld": _rate([run["verdict"] == "withheld" for run in runs]),
    }


def _power(scenario: Scenario, runs: Record) -> Record:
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
        {"value": value, "error": error, "runs": len(shifted)}
        for value, error in zip(rates(null, shifted), errors, strict=True)
    ]
    return {"shape": scenario.shape, "detects": dict(zip(METHODS, entries, strict=False)), "against_welch": entries[-1]}


def _targets(scenarios: list[Record], power: list[Record], looks: Record) -> Iterator[Record]:
    """Each target is judged on its worst scenario. Coverage uses only scenarios with enough runs to judge it."""
    nulls = [each for each in scenarios if not each["shift"]]
    symmetric = [each for each in nulls if each["shape"] != "skewed"]
    skewed = [each for each in nulls if each["shape"] == "skewed"]
    large = [each for each in scenarios if each["shape"] != "skewed" and min(each["sizes"]) >= 20]
    large = [each for each in large if not each["shift"] or SCENARIOS[each["name"]].measures_power]

    def target(
        what: str, found: dict[str, Record], low: float | None, high: float | None, is_rate: bool = True
    ) -> Record:
        def shortfall(name: str) -> float:
            value = found[name]["value"]
            return max(-np.inf if low is None else low - value, -np.inf if high is None else value - high)

        worst = max(found, key=shortfall)
        limits = {"low": low, "high": high, "is_rate": is_rate}
        return {"what": what, "scenario": worst, "is_met": shortfall(worst) <= 1e-12} | limits | found[worst]

    def claims(chosen: list[Record]) -> dict[str, Record]:
        return {each["name"]: each["claims"]["bayesbrief"] for each in chosen}

    yield target("False claims, symmetric data", claims(symmetric), None, 0.01)
    yield target(
        "False claims, identical skewed groups", claims([each for each in skewed if each["ratio"] == 1]), None, 0.02
    )
    yield target("False claims over 20 looks", {"10 to 200 per group": looks}, None, 0.05)
    yield target("Coverage, symmetric data", {each["name"]: each["covers"]["named"] for each in large}, 0.93, 0.97)
    yield target(
        "Coverage of the average, skewed data", {each["name"]: each["covers"]["average"] for each in skewed}, 0.9, None
    )
    for each, least in zip(power, (0.95, 2), strict=True):
        yield target(
            f"Detection against Welch's, {each['shape']}", {"30 per group": each["against_welch"]}, least, None, False
        )
