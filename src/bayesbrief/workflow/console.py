"""What a run prints: its progress, then a table of verdicts and any failures."""

import csv
import sys
from collections.abc import Mapping
from pathlib import Path

from bayesbrief.errors import in_full
from bayesbrief.publish.reports import INDEX_HTML, SUMMARY_CSV


def say(text: str) -> None:
    sys.stderr.write(f"{text}\n")  # in one piece, since jobs speak at the same time


def say_left_alone(path: Path) -> None:
    say(f"{path} was not written by bayesbrief, so it stays, and ours is left out. Move it away to get ours.")


def closing_text(failures: Mapping[str, str]) -> str:
    lines = [] if "index" in failures else _verdict_table()
    names_by_reason: dict[str, list[str]] = {}
    for name, reason in failures.items():
        names_by_reason.setdefault(in_full(reason), []).append(name)
    if failures:
        lines += ["", "Failed:", *(f"  {', '.join(names)}: {reason}" for reason, names in names_by_reason.items())]
    return "\n".join(lines)


def _verdict_table() -> list[str]:
    if not SUMMARY_CSV.exists():
        return []
    with SUMMARY_CSV.open(encoding="utf-8-sig", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["status"] == "ok"]
    cells = [("analysis", "group", "verdict", "alarms")]
    cells += [(row["analysis"], " ".join(row["group"].split())[:30], row["verdict"], row["alarms"]) for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    table = ["  ".join(map(str.ljust, row, widths, strict=True)).rstrip() for row in cells] if rows else []
    decisions = {row["part_of"]: row["decision_headline"] for row in rows if row.get("part_of")}
    table += [f"\n{name}: {headline}" for name, headline in decisions.items()]
    return ["", *table, f"Reports: {INDEX_HTML.resolve()}"]
