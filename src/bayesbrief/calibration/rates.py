"""Runs to rates with their Monte Carlo errors."""

from collections.abc import Callable

import numpy as np

from bayesbrief.calibration.scenarios import METHODS, Run
from bayesbrief.results.study import Data, Detection, Rate, Rates

FALSE_ALARMS = 0.05
RESAMPLES = 500


def rate(flags: list[bool], weights: list[int] | None = None) -> Rate:
    """Where nothing or everything happened, the error is that of one exception, and not 0."""
    shares = np.ones(len(flags)) if weights is None else np.array(weights)
    tables = shares.sum()
    value = shares @ flags / tables
    error = np.linalg.norm(shares * (np.array(flags) - value)) / tables
    return Rate(value=value, error=error or 1 / len(flags), runs=len(flags))


def percentage(flags: list[bool], decimals: int) -> str:
    found = rate(flags)
    return f"{100 * found.value:.{decimals}f} ± {100 * found.error:.{decimals}f}"


def rate_of(runs: list[Run], flag: Callable[[Run], bool | None]) -> Rate | None:
    """Among the runs that it applies to."""
    applying = [run for run in runs if flag(run) is not None]
    return rate([bool(flag(run)) for run in applying], [run["weight"] for run in applying]) if applying else None


def rates(data: Data, null: list[Run], shifted: list[Run]) -> Rates:
    runs = null + shifted
    compared = [run for run in runs if "methods" in run]
    weights = [run["weight"] for run in compared]
    return Rates(
        data=data,
        runs=len(runs),
        false_claims=rate_of(null, lambda run: run["claims"]),
        power=rate_of(shifted, lambda run: run["claims"]),
        coverage=rate_of(runs, lambda run: run["covers"]),
        withheld=rate_of(runs, lambda run: bool(run["withheld_for"])),
        cautioned=rate_of(runs, lambda run: bool(run["cautions"])),
        coverage_of_average=rate_of(runs, lambda run: run.get("covers_average")),
        claims_by_method={
            method: rate([run["methods"][method][0] for run in compared], weights) for method in METHODS if compared
        },
    )


def detection(data: Data, null: list[Run], shifted: list[Run]) -> Detection:
    """With every method's threshold set to give 5% false alarms on the matching null. Errors are the bootstrap's."""
    null_scores, scores = (
        np.array([[run["methods"][method][1] for method in METHODS] for run in runs]) for runs in (null, shifted)
    )
    weights = np.array([run["weight"] for run in null])

    def detected(null_rows: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """By each method, then ours over Welch's."""
        thresholds = np.quantile(
            null_scores[null_rows], 1 - FALSE_ALARMS, axis=0, weights=weights[null_rows], method="inverted_cdf"
        )
        found = np.mean(scores[rows] > thresholds, axis=0)
        return np.append(found, found[0] / max(found[-1], 1 / len(rows)))

    rng, counts = np.random.default_rng(0), (len(null), len(shifted))
    resampled = [detected(*(rng.integers(count, size=count) for count in counts)) for _ in range(RESAMPLES)]
    *by_method, against_welch = (
        Rate(value=value, error=error, runs=len(shifted))
        for value, error in zip(detected(*map(np.arange, counts)), np.std(resampled, axis=0), strict=True)
    )
    return Detection(data=data, detects=dict(zip(METHODS, by_method, strict=True)), against_welch=against_welch)
