"""The files in reports/."""

import shutil
from collections.abc import Mapping
from pathlib import Path

from bayesbrief.publish.atomic import write_atomically
from bayesbrief.records import Record, read_json, to_json

REPORTS = Path("reports")
OVERVIEW_FILES = INDEX_HTML, INDEX_PDF, SUMMARY_CSV = [
    REPORTS / name for name in ("index.html", "index.pdf", "summary.csv")
]


def report_files(name: str, folder: Path = REPORTS) -> list[Path]:
    return [folder / f"{name}.{suffix}" for suffix in ("pdf", "html", "json")]


def figure_files(name: str, folder: Path = REPORTS) -> list[Path]:
    return list((folder / "figures" / name).glob("*.svg"))


def publish_report(results: Record, pdf: bytes, html: str, figures: Mapping[str, str], folder: Path = REPORTS) -> None:
    """A report or a failure notice. Figures that it no longer has are removed."""
    name = results["name"]
    for path, content in zip(report_files(name, folder), (pdf, html.encode(), to_json(results)), strict=True):
        write_atomically(path, content)
    for figure, svg in figures.items():
        write_atomically(folder / "figures" / name / f"{figure}.svg", svg.encode())
    for path in figure_files(name, folder):
        if path.stem not in figures:
            path.unlink()


def publish_overview(pdf: bytes, html: str, csv: bytes) -> None:
    for path, content in {INDEX_PDF: pdf, INDEX_HTML: html.encode(), SUMMARY_CSV: csv}.items():
        write_atomically(path, content)


def read_published(name: str) -> Record:
    return read_json(report_files(name)[-1])


def withdraw(name: str) -> None:
    """A report that nothing updates any more would go stale. Its history stays."""
    shutil.rmtree(REPORTS / "figures" / name, ignore_errors=True)
    for path in report_files(name):
        path.unlink(missing_ok=True)
