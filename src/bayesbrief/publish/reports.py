"""The files in reports/. A file that is not ours stays as it is."""

import contextlib
import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from bayesbrief.errors import InputError, private
from bayesbrief.publish.atomic import write_atomically
from bayesbrief.publish.authorship import is_free, is_ours, marked_figure, marked_page
from bayesbrief.results.base import to_json
from bayesbrief.results.failure import Failure

if TYPE_CHECKING:
    from bayesbrief.results.analysis import Published
    from bayesbrief.results.study import Study

REPORTS = Path("reports")
OVERVIEW_FILES = INDEX_HTML, INDEX_PDF, SUMMARY_CSV = [
    REPORTS / name for name in ("index.html", "index.pdf", "summary.csv")
]


def report_files(name: str, folder: Path = REPORTS) -> list[Path]:
    return [folder / f"{name}.{suffix}" for suffix in ("pdf", "html", "json")]


def figure_files(name: str, folder: Path = REPORTS) -> list[Path]:
    return list(filter(is_ours, (folder / "figures" / name).glob("*.svg")))


def refuse_clashes(paths: Iterable[Path]) -> None:
    if taken := [private(str(path), path.name) for path in paths if not is_free(path)]:
        raise InputError(
            f"In the way, and not written by bayesbrief: {', '.join(taken)}. Move or rename what is yours, "
            "then run again."
        )


def publish_report(
    results: Published | Study, pdf: bytes, html: str, figures: Mapping[str, str], folder: Path = REPORTS
) -> list[Path]:
    """A report or a failure notice, less the figures that it no longer has. Returns the places that were taken."""
    name = results.name
    pdf_file, html_file, json_file = report_files(name, folder)
    taken = _write_where_free({html_file: marked_page(html), pdf_file: pdf, json_file: to_json(results)})
    drawn = {folder / "figures" / name / f"{figure}.svg": marked_figure(figure, svg) for figure, svg in figures.items()}
    remove(path for path in figure_files(name, folder) if path not in drawn)
    return taken + _write_where_free(drawn)


def publish_overview(pdf: bytes, html: str, csv: bytes) -> None:
    _write_where_free({INDEX_HTML: marked_page(html), INDEX_PDF: pdf, SUMMARY_CSV: csv})


def publish_bare_notice(failure: Failure) -> None:
    """When no page can be made, the old ones must at least not pass for current."""
    *pages, json_file = report_files(failure.name)
    remove([*pages, *figure_files(failure.name)])
    _write_where_free({json_file: to_json(failure)})


def read_published(name: str) -> Published:
    from bayesbrief.publish.stored import open_published  # which a run with nothing to do need not import

    return open_published(json.loads(report_files(name)[-1].read_bytes()))


def withdraw(name: str) -> None:
    """A report that nothing updates any more would go stale. Its history stays."""
    remove([*figure_files(name), *report_files(name)])
    with contextlib.suppress(OSError):  # it holds something else
        (REPORTS / "figures" / name).rmdir()


def remove(paths: Iterable[Path]) -> None:
    for path in list(filter(is_ours, paths)):  # all judged first, since one file can vouch for another
        path.unlink(missing_ok=True)


def _write_where_free(contents: Mapping[Path, bytes]) -> list[Path]:
    taken = [path for path in contents if not is_free(path)]
    for path, content in contents.items():
        if path not in taken:
            write_atomically(path, content)
    return taken
