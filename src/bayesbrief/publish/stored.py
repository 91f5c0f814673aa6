"""Stored JSON to typed results, whichever release wrote it."""

from typing import Any

from bayesbrief.results.analysis import Published, Results
from bayesbrief.results.experiment import ExperimentResults
from bayesbrief.results.failure import Failure
from bayesbrief.results.verdict import CLAIMS

# Release 0.1 stored no layout. It followed from the design and the kind, of which there were only these.
_RELATIONS = {"groups": "groups", "paired": "change", "one_sample": "target", "regression": "slope"}
_LINKS = {"continuous": "identity", "binary": "logit", "count": "log"}


def open_published(stored: dict[str, Any]) -> Published:
    if stored["status"] == "failed":
        return Failure.model_validate(stored)
    return ExperimentResults.model_validate(stored) if "decision" in stored else open_results(stored)


def open_results(stored: dict[str, Any]) -> Results:
    return Results.model_validate(stored if "layout" in stored else _from_release_0_1(stored))


def _from_release_0_1(stored: dict[str, Any]) -> dict[str, Any]:
    """Adds what follows from the stored keys. What 0.1 never recorded, such as a finding's facts, has a default."""
    reasons = stored["comparisons"][0]["withheld_because"] or ""
    has_other_likelihoods = any(model["likelihood"] != "normal" for model in stored["models"])
    return stored | {
        "layout": _layout(stored),
        "rests_on_averages": has_other_likelihoods and stored["log_bf_any"] != stored["inclusion"]["difference"],
        "comparisons": [each | {"side": _side(each)} for each in stored["comparisons"]],
        "alarms": [
            each | {"effect": "withhold" if each["message"] in reasons else "warn"} for each in stored["alarms"]
        ],
        "notes": [each | {"effect": "note"} for each in stored["notes"]],
    }


def _layout(stored: dict[str, Any]) -> dict[str, Any]:
    relation, link, settings = _RELATIONS[stored["design"]], _LINKS[stored["kind"]], stored["settings"]
    are_treatments = relation == "change" and bool(settings["group"]) and not settings["visit"]
    of_groups = "bars" if link == "logit" else "dots"
    return {
        "relation": relation,
        "is_choice": relation == "groups" or are_treatments,
        "scale": "proportion" if stored["inferred"]["kind"] == "binary" else "outcome",
        "link": link,
        "picture": "line" if relation == "slope" else of_groups,
    }


def _side(comparison: dict[str, Any]) -> int:
    if comparison["verdict"] not in (*CLAIMS, "leaning"):
        return 0
    return 1 if comparison["estimate"] > 0 else -1
