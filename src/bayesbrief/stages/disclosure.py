"""Results as they may be forwarded. Every page and JSON file is made from what this returns."""

from collections.abc import Callable
from typing import Any

import numpy as np

from bayesbrief.data.binned import FEWEST_FOR_QUANTILES
from bayesbrief.errors import forwardable, in_full
from bayesbrief.publish.private_settings import forwardable_error, forwardable_settings
from bayesbrief.records import Record, plain

FEWEST_FOR_SD = 3  # the mean and SD of two values give both away
STEPS_PER_RANGE, MOST_STEPS = 10, 4


def without_private_causes(fit: Record) -> Record:
    """A date that cannot be read is text from the file, which an alarm would go on to quote."""
    problem = fit["data"]["date_problem"]
    return fit | {"data": fit["data"] | {"date_problem": problem and forwardable_error(problem, {})}}


def disclosed(results: Record, binned: Record, show_values: bool) -> Record:
    """`binned` pictures the data in place of their single values."""
    settings = {key: forwardable_settings(results[key], show_values) for key in ("settings", "stated_settings")}
    results = _unmarked(results | settings, in_full if show_values else forwardable)
    return results if show_values else plain(_without_single_values(results, binned))


def _unmarked(value: Any, unmark: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {key: _unmarked(item, unmark) for key, item in value.items()}
    if isinstance(value, list):
        return [_unmarked(item, unmark) for item in value]
    is_marked = isinstance(value, str) and in_full(value) != value
    return unmark(value) if is_marked else value


def _without_single_values(results: Record, binned: Record) -> Record:
    groups = results["plots"]["groups"]
    plots = results["plots"] | binned | {"dots": None, "groups": list(map(_summary, groups))}
    changed = {
        "groups": list(map(_summary, results["groups"])),
        "comparisons": [_with_means_if_tiny(each, groups) for each in results["comparisons"]],
    }
    if results["checks"] and results["kind"] != "binary":
        ranges = [each | {"observed": _coarse(each)} for each in results["checks"]["predictive"] or []]
        changed["checks"] = results["checks"] | {"predictive": ranges}
    if plots["x"]:
        plots["x"], changed["levels"] = _shortened_line(plots["x"], results["levels"], binned["bins"])
    return results | changed | {"plots": plots}


def _summary(group: Record) -> Record:
    least = {"min": np.inf, "max": np.inf, "median": FEWEST_FOR_QUANTILES, "sd": FEWEST_FOR_SD}
    return group | {key: None for key, n in least.items() if group["n"] < n}


def _with_means_if_tiny(comparison: Record, groups: list[Record]) -> Record:
    """The median of a tiny group is one person's value."""
    levels = comparison["levels"]
    if levels["statistic"] != "median" or min(group["n"] for group in groups) >= FEWEST_FOR_QUANTILES:
        return comparison
    means = {group["label"]: group["mean"] for group in groups}
    is_against_target = len(groups) == 1 and comparison["baseline"] is not None
    baseline = levels["baseline"] if is_against_target else groups[0]["mean"]
    if levels.get("is_adjusted"):  # these come from the model; only the plot's bars are observed
        return comparison | {"levels": levels | {"statistic": "mean"}}
    changed = {"statistic": "mean", "baseline": baseline, "group": means.get(comparison["group"], groups[-1]["mean"])}
    has_share = comparison["share_of_baseline"] is not None and baseline > 0
    share = comparison["estimate"] / baseline if has_share else None
    return comparison | {"levels": levels | changed, "share_of_baseline": share}


def _coarse(ranges: Record) -> np.ndarray:
    """Observed quantiles by their rough distance from the model's, which is all that the check of fit needs."""
    observed, expected = np.array(ranges["observed"]), np.array(ranges["posterior"])
    step = np.ptp(expected) / STEPS_PER_RANGE
    if not step:  # nearly all values are tied
        return observed
    steps = np.floor((observed - expected) / step).clip(-MOST_STEPS, MOST_STEPS - 1)
    return expected + (steps + 0.5) * step


def _shortened_line(x: list[float], levels: list[Record], bins: list[list[float]]) -> tuple[np.ndarray, list[Record]]:
    """The line ran from the predictor's lowest value to its highest. It now joins the outer bins."""
    centre, low, high = np.mean(x[:2]), bins[0][0], bins[-1][0]
    if low == high:
        reach = 10 ** np.floor(np.log10(np.ptp(x) / 2))
        low, high = centre - reach, centre + reach
    shown = np.append(centre + (high - low) * np.array([-1e-3, 1e-3]), np.linspace(low, high, len(x) - 2))
    if not levels or any(level["estimate"] is None for level in levels):
        return shown, levels
    order = np.argsort(x)
    curves = np.array([[level["estimate"], *level["hdi"]] for level in levels])[order].T
    estimates, *ends = (np.interp(shown, np.array(x)[order], curve) for curve in curves)
    return shown, [
        level | {"estimate": estimate, "hdi": hdi}
        for level, estimate, hdi in zip(levels, estimates, np.transpose(ends), strict=True)
    ]
