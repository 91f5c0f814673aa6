import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions

from support import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]


def canonical(requirement):
    return re.match(r"[\w.-]*", requirement)[0].lower().replace("_", "-")


def imported(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


def test_every_import_is_declared():
    modules = {
        name for folder in ("src", "scripts") for path in (ROOT / folder).rglob("*.py") for name in imported(path)
    }
    modules -= {*sys.stdlib_module_names, "bayesbrief"}
    declared, providers = set(map(canonical, PROJECT["dependencies"])), packages_distributions()
    assert "pytensor" in modules
    assert [name for name in modules if not declared & set(map(canonical, providers[name]))] == []


def test_every_dependency_is_pinned():
    pinned = set(map(canonical, (ROOT / "requirements.txt").read_text().splitlines()))
    assert set(map(canonical, PROJECT["dependencies"])) <= pinned
