"""What changed since the last report, and why."""

from typing import TYPE_CHECKING

from bayesbrief.data.inferred import Role, applying_keys, is_same_role
from bayesbrief.publish.private_settings import comparable_settings
from bayesbrief.records import Record
from bayesbrief.results.data import Inferred, Roles

if TYPE_CHECKING:  # the Snakefile imports this module, and starts faster without NumPy
    from bayesbrief.data.fingerprint import Overlap

MOST_TREND_POINTS = 24
MOSTLY_KEPT = 0.5
INFERRED_WORDS = {
    "baseline": "The baseline group",
    "kind": "The type of outcome",
    "event": "The value counted as the event",
    "rounding": "The step that values count as rounded to",
}


def is_same_run(results: Record, other: Record) -> bool:
    """The same data, settings and carried prior, with the same verdicts."""
    return _identity(results) == _identity(other)


def with_changes(results: Record, previous: Record | None, overlap: "Overlap | None") -> Record:
    if previous is None or overlap is None:
        return results | {"changes": None, "trend": [_trend_point(results)]}
    settings = changed_settings(results["stated_settings"], previous["stated_settings"])
    data_changed = results["data"]["sha256"] != previous["data"]["sha256"]
    has_same_rows = not data_changed or overlap.added == overlap.removed == 0
    vanished = _vanished(results, previous, settings, has_same_rows)
    # Rows of a group that vanished say nothing about whether the others were replaced.
    lost = sum(group["n"] for group in previous["groups"] if group["label"] in vanished)
    remains = overlap.is_beyond_chance or overlap.kept > MOSTLY_KEPT * (overlap.kept + overlap.removed - lost)
    is_cut = any(alarm["code"] == "rows_vanished" for alarm in _raised(results))
    is_new = data_changed and not remains and not is_cut
    if is_new and len(vanished) == len(previous["groups"]):
        vanished = []  # another study altogether
    changes = {
        "since": previous["produced"],
        "data_changed": data_changed,
        "is_new_dataset": is_new,
        "rows": {"kept": overlap.kept, "added": overlap.added, "removed": overlap.removed},
        "vanished_groups": vanished,
        "settings": settings,
        "prior_moved": "prior" not in settings and _carried_prior(results) != _carried_prior(previous),
        "verdicts_before": verdicts_of(previous),
        "verdict_moved": verdicts_of(previous) != verdicts_of(results),
    }
    continues = not is_new and _is_same_measure(results, previous)
    trend = [point for point in previous["trend"] if continues and point["sha256"] != results["data"]["sha256"]]
    alarms = _switches(results, previous, settings, has_same_rows) + [
        {"code": "group_vanished", "message": f"The group '{label}' was in an earlier report but now has no rows."}
        for label in vanished
    ]
    overruled = results["settings"]["ignore"]
    return results | {
        "changes": changes,
        "trend": [*trend, _trend_point(results)][-MOST_TREND_POINTS:],
        "alarms": results["alarms"] + [alarm for alarm in alarms if alarm["code"] not in overruled],
        "ignored": results["ignored"] + [alarm for alarm in alarms if alarm["code"] in overruled],
    }


def changed_settings(now: Record, before: Record) -> list[str]:
    now, before = comparable_settings(now), comparable_settings(before)
    return sorted(key for key in now.keys() | before.keys() if now.get(key) != before.get(key))


def verdicts_of(results: Record) -> Record:
    """By group, each verdict with the side it points to, since "higher" turning into "lower" is a change too."""
    return {
        each["group"]: {
            "verdict": each["verdict"],
            "side": (each["estimate"] > 0) - (each["estimate"] < 0)
            if each["verdict"] in ("matters", "different", "leaning")
            else 0,
        }
        for each in results["comparisons"]
    }


def _identity(results: Record) -> list[object]:
    settings = comparable_settings(results["stated_settings"])
    return [results["data"]["sha256"], settings, _carried_prior(results), verdicts_of(results)]


def _raised(results: Record) -> list[Record]:
    return results["alarms"] + results.get("ignored", [])


def _carried_prior(results: Record) -> Record | None:
    return results["data"].get("carried_prior")


def _is_same_measure(results: Record, previous: Record) -> bool:
    now, before = (each["comparisons"][each["lead"]] for each in (results, previous))
    return (
        all(now[key] == before[key] for key in ("group", "baseline", "estimand"))
        and results["inferred"]["event"] == previous["inferred"]["event"]
        and all(_keeps_role(role, results, previous) for role in ("outcome", "group"))
    )


def _keeps_role(role: Role, results: Record, previous: Record) -> bool:
    return is_same_role(role, Roles(**results["inferred"]["source"]), Roles(**previous["inferred"]["source"]))


def _trend_point(results: Record) -> Record:
    lead = results["comparisons"][results["lead"]]
    point = {key: lead[key] for key in ("estimate", "hdi", "log_bf10", "verdict")}
    return point | {
        "until": results["produced"],
        "n": results["rows"]["observations"],
        "sha256": results["data"]["sha256"],
    }


def _switches(results: Record, previous: Record, changed: list[str], has_same_rows: bool) -> list[Record]:
    alarms = []
    for key in applying_keys(Inferred(**previous["inferred"]), Roles(**results["inferred"]["source"])):
        if key in changed:
            continue
        old, new = (str(each["inferred"][key] or "none") for each in (previous, results))
        if old.casefold() != new.casefold():
            message = f"{INFERRED_WORDS[key]} changed from {old} to {new}, because the data did. Set `{key}` to fix it."
            alarms.append({"code": f"{key}_changed", "message": message})
        elif has_same_rows:
            alarms += [alarm for alarm in _raised(previous) if alarm["code"] == f"{key}_changed"]
    return alarms


def _vanished(results: Record, previous: Record, changed: list[str], has_same_rows: bool) -> list[str]:
    """Groups that lost their rows to the data, not to the settings. They stay listed until the rows change again."""
    is_chosen = {"group_columns", "where"} & {*changed} or not _keeps_role("group", results, previous)
    if results["design"] != "groups" or is_chosen:
        return []
    expected = [group["label"] for group in previous["groups"]]
    if has_same_rows and previous["changes"]:
        expected += previous["changes"].get("vanished_groups", [])
    present = {group["label"].casefold() for group in results["groups"]}
    return [label for label in expected if label.casefold() not in present]
