"""The fit's record as the dictionaries that the later stages still take."""

from typing import Any

from bayesbrief.errors import private
from bayesbrief.records import Record
from bayesbrief.report.words.findings import drop_reason, message
from bayesbrief.results.finding import Finding
from bayesbrief.results.fit import Evidence, FitRecord


def _problem(found: Finding) -> str:
    return (f"in the model {found.facts['model']}, " if "model" in found.facts else "") + message(found)


def evidence_record(evidence: Evidence | Finding | None) -> Any:
    if not isinstance(evidence, Evidence):
        return evidence and {"problem": _problem(evidence), "log_bf10": None}
    record = evidence.model_dump(mode="json")
    if record["prior_free"] == [None, None]:
        record["prior_free"] = [-1e300, 1e300]
    return record | record.pop("main") | {"problem": None}


def as_record(fit: FitRecord) -> Record:
    record = fit.model_dump(mode="json")
    for row, dropped in zip(record["rows"]["dropped"], fit.rows.dropped, strict=True):
        row["reason"] = drop_reason(dropped)
    for row, model in zip(record["models"], fit.models, strict=True):
        row["problem"] = model.failure and message(model.failure)
    for row, contrast in zip(record["contrasts"], fit.contrasts, strict=True):
        row["evidence"], row["non_zero_share"] = map(evidence_record, (contrast.evidence, contrast.non_zero_share))
        row["has_true_zero"] = contrast.has_percentage
    record |= record.pop("robustness")
    for key in ("prior_widths", "variants", "looks", "segments"):
        for row, each in zip(record[key], getattr(fit.robustness, key), strict=True):
            row["evidence"] = evidence_record(each.evidence)
    for row in record["segments"]:
        row["label"] = row["label"] or "(blank)"
    record["alarms"] = [
        {
            "code": each.code,
            "message": private(message(each), message(each.changed(observed={}))) if each.observed else message(each),
            "level": {"warn": "warning"}.get(each.effect, each.effect),
            "unless_labelled": each.facts["label"] if each.code == "stray_group" else None,
        }
        for each in fit.findings
    ]
    return record | {"lead": fit.robustness.contrast}
