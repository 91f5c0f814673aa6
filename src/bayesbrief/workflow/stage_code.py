"""The source files that a job runs, found by following its imports, so that editing any of them redoes it."""

import re
from functools import cache
from pathlib import Path

from bayesbrief.resources import PACKAGE, SHIPPED

FIT_SCRIPTS = ("fit.py", "sample.py")
REPORT_SCRIPTS = ("report.py", "decide.py", "index.py")
CALIBRATION_SCRIPTS = ("simulate.py",)
# By pattern, since parsing every module would slow a run that has nothing to do. A test holds it to the syntax tree.
_IMPORT = re.compile(r"from bayesbrief((?:\.\w+)*) import (\([^)]*\)|.*)")


def code_of(scripts: tuple[str, ...]) -> list[Path]:
    found, waiting = set(), [SHIPPED / "scripts" / script for script in scripts]
    while waiting:
        if (file := waiting.pop()) not in found:
            found.add(file)
            waiting += _imported_by(file)
    return sorted(found)


@cache
def _imported_by(file: Path) -> list[Path]:
    modules: set[str] = set()
    for source, names in _IMPORT.findall(file.read_text(encoding="utf-8")):
        parts = source.split(".")[1:]
        modules |= {"/".join(parts[:depth]) for depth in range(1, len(parts) + 1)}
        if "/".join([*parts, "__init__"]) in _sources():
            modules |= {"/".join([*parts, name]) for name in re.findall(r"\w+", names)}
    return [_sources()[key] for module in modules for key in (module, f"{module}/__init__") if key in _sources()]


@cache
def _sources() -> dict[str, Path]:
    """By their path in the package, without the suffix."""
    return {path.relative_to(PACKAGE).as_posix().removesuffix(".py"): path for path in PACKAGE.rglob("*.py")}
